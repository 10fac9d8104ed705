// The program's commands, each a thin shell over the headers. One returns its exit status, or throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/gallery/results.hpp>

namespace program {

namespace lm = lineament;

enum Status { done = 0, no_match = 1, failed = 2 };

struct Arguments {
  std::string model;
  std::string source;
  std::string strangers;
  std::string method = "default";
  std::vector<std::string> methods;
  std::string test;
  std::string output;
  std::string format = "png";
  std::string device = "cpu";
  std::string person;
  std::vector<std::string> images;
  double false_accept = lm::default_false_accept;
  std::uint64_t seed = 0;
  lm::Index top = lm::Top{}.count;
  lm::Index folds = 3;
  std::optional<lm::Index> smallest;
  bool skin = false;
  bool crops = false;
  bool json = false;
};

Status detect(const Arguments& arguments, const lm::Execution& policy);
Status train(const Arguments& arguments, const lm::Execution& policy);
Status enrol(const Arguments& arguments, const lm::Execution& policy);
Status forget(const Arguments& arguments, const lm::Execution& policy);
Status identify(const Arguments& arguments, const lm::Execution& policy);
Status verify(const Arguments& arguments, const lm::Execution& policy);
Status upscale(const Arguments& arguments, const lm::Execution& policy);
Status evaluate(const Arguments& arguments, const lm::Execution& policy);
Status info(const Arguments& arguments, const lm::Execution& policy);

std::vector<std::string> method_names();

}  // namespace program
