#include "accelerator.hpp"

#include <mutex>

#include <lineament/fpga/offload.hpp>
#include <lineament/fpga/simulation.hpp>

#include "messages.hpp"

#if defined(LINEAMENT_SIMULATOR)
#include "LineamentCore.h"

namespace program {
namespace {

class Simulator final : public Accelerator {
 public:
  std::optional<std::int64_t> run(const Work& work, const lm::Execution& /*host*/) override {
    const std::scoped_lock lock(mutex_);
    const std::int64_t before = offload_.report().cycles();
    work(offload_);
    return offload_.report().cycles() - before;
  }

  void summarise() override { say(offload_.report()); }

 private:
  std::mutex mutex_;
  lm::fpga::Simulated<LineamentCore> device_;
  lm::FpgaOffload<decltype(device_)> offload_{device_};
};

}  // namespace
}  // namespace program
#endif

std::unique_ptr<program::Accelerator> program::Accelerator::chosen_by(const Arguments& arguments) {
  if (arguments.device == "cpu") return std::make_unique<Accelerator>();
#if defined(LINEAMENT_SIMULATOR)
  return std::make_unique<Simulator>();
#else
  throw lm::InputError(text("this build has no simulator: install Verilator, and build again"));
#endif
}
