// Runs a command over the images, and prints and draws the answers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <lineament/detect/detection.hpp>

#include "commands.hpp"
#include "json.hpp"

namespace program {

/// What a command says of one face.
struct Face {
  lm::Box box;
  /// Its members follow the box. Only the form that was asked for need be made.
  std::function<Json()> json;
  /// It ends the face's line, and may add more.
  std::function<std::string()> text;
  /// For `--draw`.
  std::string label{};
  bool known = true;
};

struct Outcome {
  std::filesystem::path path;
  std::filesystem::path drawing{};
  std::vector<Face> faces{};
  std::optional<std::string> error{};
  std::optional<std::int64_t> device_cycles{};
};

/// Prints it, and tells of its error.
Status print(const Outcome& outcome, const Arguments& arguments);

/// The faces of each of a few images.
using Examine =
    std::function<std::vector<std::vector<Face>>(std::span<const lm::Image>, const lm::Execution&)>;

/// `together` images are examined at once. One that fails gets an error of its own, and the rest go on.
Status answer_each(const Arguments& arguments, lm::Index together, const Examine& examine,
                   const lm::Execution& policy);

/// The same, one image at a time.
Status answer_each(const Arguments& arguments,
                   const std::function<std::vector<Face>(const lm::Image&, const lm::Execution&)>& examine,
                   const lm::Execution& policy);

}  // namespace program
