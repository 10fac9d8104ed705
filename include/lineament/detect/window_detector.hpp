// Slides a cascade's window over an image at every scale.
#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/detect/cascade.hpp>
#include <lineament/detect/detection.hpp>
#include <lineament/detect/search.hpp>
#include <lineament/image/cutout.hpp>

namespace lineament {

/// A `Detector` with one cascade, and no landmarks.
class WindowDetector {
 public:
  /// A window has this many cells a side, and the face's box is the middle 24 pixels of them.
  static constexpr Index window = 14;
  static constexpr double face = 24;  ///< The side of a face in a window, in pixels.

  /// The most pixels that the first scale may have.
  static constexpr double max_pixels = 1 << 26;

  /// The cascade's side must be `window`.
  explicit WindowDetector(Cascade cascade) : cascade_(std::move(cascade)) {
    detail::require(cascade_.side() == window, "expected a window of ", window, " cells a side, got ",
                    cascade_.side());
  }

  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Detection> detect(const ImageView& image,
                                                                 const Execution& policy = {}) const;

  /// The best of each group of like windows. A box may reach over the edge of the image.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<Detection> candidates(const ImageView& image, Search search,
                                                                     const Execution& policy) const;

  /// Joins the vectors that visit(channels, the image's size at that scale) gives, for four scales an octave.
  template <class Visit>
  static auto at_every_scale(const ImageView& image, Search search, const Visit& visit,
                             const Execution& policy) -> std::invoke_result_t<Visit, Channels, Size> {
    const double zoom = face / search.smallest_in(image.size());
    detail::require(
        zoom * zoom * static_cast<double>(image.size().area()) <= max_pixels &&
            zoom * static_cast<double>(std::max(image.size().width, image.size().height)) <= max_image_side,
        "the ", image.size(), " image is too large to search for faces so small: raise the smallest size");
    const Plane<float> base = grey_at(image, zoomed(image.size(), zoom), policy);

    // Each of the four scales of the first octave is halved for as long as a face fits. Only one level of
    // each is held at a time, so the next reuses its memory.
    using Found = std::invoke_result_t<Visit, Channels, Size>;
    const std::vector<Found> parts = policy.collect(steps, [&](Index step) {
      Found found;
      Plane<float> own =
          step == 0 ? Plane<float>() : shrunk(base, std::exp2(-static_cast<double>(step) / steps));
      for (const Plane<float>* level = step == 0 ? &base : &own; fits(*level);
           level = &(own = shrunk(*level, 0.5))) {
        for (auto& one : visit(Channels(*level, margin), Size{level->cols(), level->rows()}))
          found.push_back(std::move(one));
      }
      return found;
    });
    Found all;
    for (const Found& part : parts) {
      for (const auto& one : part) all.push_back(one);
    }
    return all;
  }

  void save(Writer& out) const { out.write(cascade_); }
  static WindowDetector load(Reader& in) { return WindowDetector(in.read<Cascade>()); }

 private:
  static constexpr Index margin = 3;  // in cells, so that a face may touch the edge or cross it a little

  static constexpr Index steps = 4;

  static Plane<float> shrunk(const Plane<float>& plane, double factor) {
    return resampled(plane, zoomed({plane.cols(), plane.rows()}, factor));
  }
  static bool fits(const Plane<float>& plane) {
    return std::min(plane.cols(), plane.rows()) >= 2 * (window - 2 * margin);
  }

  Cascade cascade_;
};

#if LINEAMENT_DEFINITIONS
std::vector<Detection> WindowDetector::detect(const ImageView& image, const Execution& policy) const {
  std::vector<Detection> found = candidates(image, {}, policy);
  for (Detection& detection : found) detection.box = intersection(detection.box, bounds_of(image));
  return suppress(std::move(found), same_face);
}

std::vector<Detection> WindowDetector::candidates(const ImageView& image, Search search,
                                                  const Execution& policy) const {
  const auto scan = [&](const Channels& channels, Size level) {
    const double across = 2 * static_cast<double>(image.size().width) / static_cast<double>(level.width);
    const double down = 2 * static_cast<double>(image.size().height) / static_cast<double>(level.height);
    std::vector<Detection> found;
    for (const auto [x, y, sum] : cascade_.scan(channels)) {
      constexpr Index middle = window / 2 - margin;
      const Point centre{across * static_cast<double>(x + middle), down * static_cast<double>(y + middle)};
      found.push_back({box_of(Similarity::of(centre, face * (across + down) / 4)), static_cast<double>(sum)});
    }
    return found;
  };
  return suppress(at_every_scale(image, search, scan, policy),
                  [](Box a, Box b) { return overlap(a, b) > 0.4; });
}
#endif

}  // namespace lineament
