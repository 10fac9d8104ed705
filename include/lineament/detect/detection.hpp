// What a detector gives, and what it must offer.
#pragma once

#include <algorithm>
#include <concepts>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/image/geometry.hpp>

namespace lineament {

/// A face that was found.
struct Detection {
  Box box;           ///< From the brow to the chin.
  double score = 0;  // larger is surer
  Shape points{};    // empty if the detector finds none

  friend bool operator==(const Detection&, const Detection&) = default;
};

/// Finds faces. Their boxes lie inside the image, in the order of `comes_before`.
template <class Model>
concept Detector = requires(const Model model, const ImageView image, const Execution policy) {
  { model.detect(image, policy) } -> std::same_as<std::vector<Detection>>;
};

/// The surest first, and then in reading order.
inline bool comes_before(const Detection& a, const Detection& b) {
  return std::tie(b.score, a.box.y, a.box.x, a.box.width) < std::tie(a.score, b.box.y, b.box.x, b.box.width);
}

/// Sorts the detections, and drops each box for which rivals(a surer one that stays, it) holds. Only boxes
/// that meet can be rivals.
template <class Rivals>
std::vector<Detection> suppress(std::vector<Detection> detections, const Rivals& rivals) {
  std::sort(detections.begin(), detections.end(), comes_before);
  std::vector<Detection> kept;
  std::multimap<Index, Box> by_left;
  Index widest = 0;
  for (Detection& next : detections) {
    if (std::any_of(by_left.lower_bound(next.box.x - widest),
                    by_left.upper_bound(next.box.x + next.box.width),
                    [&](const auto& surer) { return rivals(surer.second, next.box); })) {
      continue;
    }
    by_left.emplace(next.box.x, next.box);
    widest = std::max(widest, next.box.width);
    kept.push_back(std::move(next));
  }
  return kept;
}

/// Whether half of the smaller box lies in the other, as when one face is found twice, or a part of it is.
inline bool same_face(Box a, Box b) { return 2 * intersection(a, b).area() > std::min(a.area(), b.area()); }

}  // namespace lineament
