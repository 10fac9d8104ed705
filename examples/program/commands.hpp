// The program's commands, each a thin shell over the headers. One returns its exit status, or throws.
#pragma once

#include <cstdint>
#include <filesystem>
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
  std::vector<std::string> command_line;
  std::filesystem::path model;
  std::filesystem::path source;
  std::filesystem::path strangers;
  std::string method = "default";
  std::vector<std::string> methods;
  std::filesystem::path test;
  std::filesystem::path output;
  std::string format = "png";
  std::string device = "cpu";
  std::string person;
  std::string other_person;
  /// With each folder replaced by its images.
  std::vector<std::filesystem::path> images;
  /// For each image, its path within the folder that was given, or else its name.
  std::vector<std::filesystem::path> image_names;
  std::filesystem::path vectors;
  std::vector<lm::Index> photo_numbers;
  std::optional<lm::Index> face;
  /// In place of the model's own.
  std::optional<double> rate;
  lm::Index least_faces = 2;
  double patience = 1;
  double timeout = 10;
  bool keep_all = false;
  double false_accept = lm::default_false_accept;
  std::uint64_t seed = 0;
  lm::Index top = lm::Top{}.count;
  lm::Index folds = 3;
  lm::Index threads = 1;
  std::optional<lm::Index> smallest;
  bool skin = false;
  bool crops = false;
  bool json = false;
};

Status detect(const Arguments& arguments, const lm::Execution& policy);
Status train(const Arguments& arguments, const lm::Execution& policy);
Status enrol(const Arguments& arguments, const lm::Execution& policy);
Status forget(const Arguments& arguments, const lm::Execution& policy);
Status rename(const Arguments& arguments, const lm::Execution& policy);
Status merge(const Arguments& arguments, const lm::Execution& policy);
Status embed(const Arguments& arguments, const lm::Execution& policy);
Status compare(const Arguments& arguments, const lm::Execution& policy);
Status group(const Arguments& arguments, const lm::Execution& policy);
Status watch(const Arguments& arguments, const lm::Execution& policy);
Status identify(const Arguments& arguments, const lm::Execution& policy);
Status verify(const Arguments& arguments, const lm::Execution& policy);
Status upscale(const Arguments& arguments, const lm::Execution& policy);
Status evaluate(const Arguments& arguments, const lm::Execution& policy);
Status info(const Arguments& arguments, const lm::Execution& policy);

std::vector<std::string> method_names();

}  // namespace program
