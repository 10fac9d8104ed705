// The same model on the processor and on the FPGA core, here simulated. On a board, only the device differs:
//   auto device = lm::fpga::open_device();  // <lineament/fpga/linux.hpp>
#include <iostream>
#include <vector>

#include <lineament/fpga/offload.hpp>
#include <lineament/fpga/simulation.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "LineamentCore.h"
#include "tutorial.hpp"

namespace {

void lesson(const tutorial::Data& data) {
  lm::fpga::Simulated<LineamentCore> device;
  const std::vector<lm::Image>& probes = data.probes.samples;
  for (const char* method : {"eigenfaces", "fisherfaces"}) {
    const lm::AnyRecogniser gallery = lm::train_method(method, data.training);
    const lm::FpgaOffload offload{device};
    if (gallery.identify(probes, offload) != gallery.identify(probes)) throw lm::Error("the answers differ");
    std::cout << method << ": the same " << probes.size() << " answers, at "
              << offload.report().cycles() / std::ssize(probes) << " cycles each\n  " << offload.report()
              << '\n';
  }
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
