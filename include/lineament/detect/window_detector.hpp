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

class WindowDetector {
 public:
  /// A window has this many cells a side, and the face's box is the middle 24 pixels of them.
  static constexpr Index window = 14;
  static constexpr double face = 24;

  /// The most pixels that the first scale may have.
  static constexpr double max_pixels = 1 << 26;

  explicit WindowDetector(Cascade cascade) : cascade_(std::move(cascade)) {
    detail::require(cascade_.side() == window, "expected a window of ", window, " cells a side, got ",
                    cascade_.side());
  }

  [[nodiscard]] std::vector<Detection> detect(const ImageView& image, const Execution& policy = {}) const {
    std::vector<Detection> found = candidates(image, {}, policy);
    for (Detection& detection : found) detection.box = intersection(detection.box, bounds_of(image));
    return suppress(std::move(found), same_face);
  }

  /// The best of each group of like windows. A box may reach over the edge of the image.
  [[nodiscard]] std::vector<Detection> candidates(const ImageView& image, Search search,
                                                  const Execution& policy) const {
    const auto scan = [&](const Channels& channels, Size level) {
      const double across = 2 * static_cast<double>(image.size().width) / static_cast<double>(level.width);
      const double down = 2 * static_cast<double>(image.size().height) / static_cast<double>(level.height);
      std::vector<Detection> found;
      for (const auto [x, y, sum] : cascade_.scan(channels)) {
        constexpr Index middle = window / 2 - margin;
        const Point centre{across * static_cast<double>(x + middle), down * static_cast<double>(y + middle)};
        found.push_back(
            {box_of(Similarity::of(centre, face * (across + down) / 4)), static_cast<double>(sum)});
      }
      return found;
    };
    return suppress(at_every_scale(image, search, scan, policy),
                    [](Box a, Box b) { return overlap(a, b) > 0.4; });
  }

  /// Joins the vectors that visit(channels, the image's size at that scale) gives, for four scales an octave.
  template <class Visit>
  static auto at_every_scale(const ImageView& image, Search search, const Visit& visit,
                             const Execution& policy) -> std::invoke_result_t<Visit, Channels, Size> {
    const double zoom = face / search.smallest_in(image.size());
    detail::require(
        zoom * zoom * static_cast<double>(image.size().area()) <= max_pixels &&
            zoom * static_cast<double>(std::max(image.size().width, image.size().height)) <= max_image_side,
        "the ", image.size(), " image is too large to search for faces so small: raise the smallest size");
    const Size largest = zoomed(image.size(), zoom);
    const std::vector<Plane<float>> levels = pyramid(grey_at(image, largest, policy), policy);

    const auto parts = policy.collect(std::ssize(levels), [&](Index i) {
      const Plane<float>& level = detail::at(levels, i);
      return visit(Channels(level, margin), Size{level.cols(), level.rows()});
    });

    std::invoke_result_t<Visit, Channels, Size> all;
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  void save(Writer& out) const { out.write(cascade_); }
  static WindowDetector load(Reader& in) { return WindowDetector(in.read<Cascade>()); }

 private:
  static constexpr Index margin = 3;  // in cells, so that a face may touch the edge or cross it a little

  /// Four scales of the first octave, each followed by its halvings for as long as a face fits.
  static std::vector<Plane<float>> pyramid(Plane<float> base, const Execution& policy) {
    constexpr Index steps = 4;
    const auto shrunk = [](const Plane<float>& plane, double factor) {
      return resampled(plane, zoomed({plane.cols(), plane.rows()}, factor));
    };
    const auto fits = [](const Plane<float>& plane) {
      return std::min(plane.cols(), plane.rows()) >= 2 * (window - 2 * margin);
    };
    if (!fits(base)) return {};
    auto chains = policy.collect(steps, [&](Index step) {
      std::vector<Plane<float>> chain;
      for (double factor = step == 0 ? 0.5 : std::exp2(-static_cast<double>(step) / steps);; factor = 0.5) {
        Plane<float> next = shrunk(chain.empty() ? base : chain.back(), factor);
        if (!fits(next)) return chain;
        chain.push_back(std::move(next));
      }
    });
    std::vector<Plane<float>> levels;
    levels.push_back(std::move(base));
    for (auto& chain : chains) std::ranges::move(chain, std::back_inserter(levels));
    return levels;
  }

  Cascade cascade_;
};

}  // namespace lineament
