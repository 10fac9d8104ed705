// Runs `detect` or `identify` over the images, and prints and draws the answers.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <lineament/detect/detection.hpp>

#include "commands.hpp"

namespace program {

struct Face {
  lm::Detection place;
  std::optional<lm::Identification> identity{};
};

/// The faces of each of a few images.
using Examine =
    std::function<std::vector<std::vector<Face>>(std::span<const lm::Image>, const lm::Execution&)>;

/// `together` images are examined at once. One that fails gets an error of its own, and the rest go on.
Status answer_each(const Arguments& arguments, lm::Index together, const Examine& examine,
                   const lm::Execution& policy);

}  // namespace program
