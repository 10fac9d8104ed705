// The program's JSON: how it is printed, and the form of a face vector in it.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <lineament/face/vector.hpp>

#include "commands.hpp"

namespace program {

using Json = nlohmann::ordered_json;

/// A path need not be UTF-8.
inline std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline double rounded(double value, double steps) { return std::round(steps * value) / steps; }

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json as_json(const lm::Box& box) { return {box.x, box.y, box.width, box.height}; }

/// Four decimals lose nothing of 8-bit values.
inline Json as_json(const lm::FaceVector& vector) {
  const auto list = [](const std::vector<float>& values) {
    Json numbers = Json::array();
    for (const float value : values) numbers.push_back(rounded(static_cast<double>(value), 1e4));
    return numbers;
  };
  return {{"version", vector.version},
          {"embedding", list(vector.identity)},
          {"appearance", list(vector.appearance)},
          {"novelty", vector.novelty}};
}

inline lm::FaceVector vector_from(const Json& face) {
  return {face.at("version"), face.at("embedding"), face.at("appearance"), face.at("novelty")};
}

}  // namespace program
