// The RTL and the driver, under Verilator.
#include <functional>

#include <lineament/detect/given.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/face/portraits.hpp>
#include <lineament/fpga/offload.hpp>
#include <lineament/fpga/simulation.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "Core16.h"
#include "Core8.h"
#include "LineamentCore.h"
#include "cases.hpp"
#include "support/checks.hpp"
#include "support/faces.hpp"

namespace fpga_core_test {

namespace fpga = lineament::fpga;
using fpga::Word;

TEST_SUITE_BEGIN("fpga");

namespace {

using Board = fpga::Board<Core16>;

/// Changes the value that is read or written at an offset. The DMA's offsets begin at `dma`.
using Tamper = std::function<Word(Word offset, Word value)>;
constexpr Word dma = 0x100;

struct FaultyPort {
  Board::Port port;
  const Tamper* tamper;

  [[nodiscard]] Word read(Word offset) const { return changed(offset, port.read(offset)); }
  void write(Word offset, Word value) const { port.write(offset, changed(offset, value)); }
  static void pause() {}
  [[nodiscard]] Word changed(Word offset, Word value) const {
    return *tamper ? (*tamper)(offset + (port.is_dma ? dma : 0), value) : value;
  }
};

Tamper adding(Word where, int change) {
  return [=](Word offset, Word value) { return offset == where ? value + static_cast<Word>(change) : value; };
}

}  // namespace

TEST_CASE_TEMPLATE("the core is bit-exact with the host's kernels", Core, Core8, Core16, LineamentCore) {
  fpga::Simulated<Core> stalling({.stalls = 0.3});
  CHECK(cases::first_fault(stalling, 10'000) == "");
  fpga::Simulated<Core> cramped({.buffer_bytes = 256});
  CHECK(cases::first_fault(cramped, 200) == "");
}

TEST_CASE("64 lanes keep to their cycles, and weights stay between calls") {
  fpga::Simulated<LineamentCore> device;
  lm::Random random(0);
  cases::Job map(3072, 64, 1, true, random);
  cases::Job projection(100, 4096, 1, false, random);
  cases::Job gallery(1000, 128, 1, true, random);
  CHECK(map.multiplies_exactly(device));
  CHECK(projection.multiplies_exactly(device));
  CHECK(gallery.searches_exactly(device, 16));
  CHECK(map.cycles.running <= 3200);
  CHECK(projection.cycles.running <= 7100);
  CHECK(gallery.cycles.running <= 2100);

  CHECK(gallery.cycles.loading >= 1000 * 128 / 8);
  CHECK(gallery.searches_exactly(device, 16));
  CHECK(gallery.cycles.loading == 0);

  // Eight probes ride on one pass of a gallery that does not fit.
  cases::Job streamed(10'000, 128, 8, false, random);
  CHECK(streamed.searches_exactly(device, 5));
  CHECK(streamed.cycles.total() < 1.05 * 10'000 * 128 / 8);
}

TEST_CASE("a fault is a clear error, and the next job works") {
  Board board;
  Tamper tamper;
  const auto open = [&] {
    return fpga::Device<FaultyPort, Board::Memory>({{&board, false}, &tamper}, {{&board, true}, &tamper},
                                                   {&board}, {.timeout = std::chrono::milliseconds(200)});
  };
  tamper = adding(fpga::core::identity, 1);
  CHECK_FAILS(DeviceError, "got 0x4c4d0002", open());
  tamper = adding(fpga::core::geometry, 1);
  CHECK_FAILS(DeviceError, "geometry", open());
  tamper = adding(dma + fpga::dma::control, fpga::dma::reset);
  CHECK_FAILS(DeviceError, "in vain for the DMA", open());
  tamper = {};

  auto device = open();
  lm::Random random(0);
  cases::Job job(40, 48, 2, false, random);
  const std::vector<std::pair<Tamper, const char*>> faults{
      {adding(fpga::core::rows, -1), "expected a packet of 320 bytes from the core, got 312"},
      {adding(fpga::core::rows, 1), "the DMA from the core failed"},
      {adding(dma + fpga::dma::high_address, 1), "the DMA to the core failed"},
      {adding(fpga::core::words, 1), "in vain for the core's results"},
      {adding(fpga::core::words, -1), "longer packet"},
      {adding(fpga::core::probes, 100), "refused"},
      {adding(fpga::core::base, 1000), "past the core's memory"},
      {[&](Word offset, Word value) {
         return offset == fpga::core::command ? board.press_reset(), value : value;
       },
       "failed"}};
  for (const auto& fault : faults) {
    CHECK(job.multiplies_exactly(device));
    tamper = fault.first;
    CHECK_FAILS(DeviceError, fault.second, job.multiplies_exactly(device));
    tamper = {};
  }
  CHECK(job.multiplies_exactly(device));
  board.press_reset();
  CHECK(job.multiplies_exactly(device));
  CHECK(job.cycles.loading > 0);
  device.reset();
  CHECK(job.multiplies_exactly(device));
  CHECK(job.cycles.loading > 0);

  CHECK_FAILS(DeviceError, "DMA buffer of at least", fpga::Simulated<Core8>({.buffer_bytes = 100}));
  CHECK_FAILS(InputError, "multiple of 4", device.multiply({{nullptr, 1, 3}, {}, {}}));
}

TEST_CASE("a gallery gives the same answers on the device, from any number of threads") {
  fpga::Simulated<LineamentCore> device;
  lm::ThreadPool pool(3);
  std::vector<lm::Image> probes = faces::probes().samples;
  probes[0] = faces::reduced(faces::probes(), 8).samples[0];
  for (const char* method : {"eigenfaces", "fisherfaces", "alsr", "default"}) {
    INFO(std::string(method));
    auto gallery = lm::train_method(method, faces::staff(), {}, {.calibrate = false});
    const lm::FpgaOffload offload{device, lm::Threads(pool)};
    CHECK((gallery.identify(probes, offload) == gallery.identify(probes)));
    CHECK(offload.report().products.cycles.running > 0);
    CHECK(offload.report().searches.calls > 0);
    CHECK(offload.report().host.terms > 0);

    gallery.forget("synthetic-1");
    gallery.enrol("Ada", faces::probes().samples[2]);
    CHECK((gallery.identify(probes, lm::Top{1}, offload) == gallery.identify(probes, lm::Top{1})));
    if (gallery.model().can_upscale())
      CHECK(gallery.model().upscale(probes[0], offload) == gallery.model().upscale(probes[0]));
  }
}

TEST_CASE("the default's projections and search give the same answers on the device") {
  fpga::Simulated<LineamentCore> device;
  auto gallery = lm::empty_gallery();
  gallery.enrol(lm::portraits(lm::testing::DrawnFaces{.people = 20, .photos = 1}.draw(), {}, lm::InCrop{}));
  const std::vector probes{lm::portrait(lm::testing::draw_face(3, 9)),
                           lm::portrait(lm::testing::draw_face(50, 9))};
  for (const char* leaving : {"synthetic-19", "synthetic-0"}) {
    const lm::FpgaOffload offload{device};
    const std::vector<lm::Identification> answers = gallery.identify(probes, offload);
    CHECK((answers == gallery.identify(probes)));
    CHECK(answers[0].person == "synthetic-3");
    CHECK(offload.report().products.terms > 2 * 256 * 1728);
    CHECK(offload.report().searches.calls == 1);
    gallery.forget(leaving);
    gallery.enrol("Ada", probes[1]);
  }
}

TEST_CASE("the core ranks the embeddings of a gallery that it cannot hold") {
  lm::Labelled<lm::Matrix<float>> people{lm::Random(0).normal(130, 5000)};
  for (int i = 0; i < 5000; ++i) people.people.push_back(std::to_string(i));
  const auto gallery =
      lm::train(lm::pipeline(lm::NearestNeighbour<lm::Cosine>{}), people, {.calibrate = false});
  const lm::Matrix<float> probes = people.samples.rightCols(9) + lm::Random(1).normal(130, 9) / 2;
  fpga::Simulated<LineamentCore> device;
  CHECK((gallery.identify(probes, lm::FpgaOffload{device}) == gallery.identify(probes)));
}

TEST_SUITE_END();

}  // namespace fpga_core_test
