// Training-time augmentation.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <lineament/image/jitter.hpp>

namespace lineament {

/// The stages that learn also see these views of each training image, and so learn to discount such changes.
/// Templates and probes pass through as they are.
struct Augment {
  /// In the order in which they are used.
  std::vector<Jitter> views{{.mirror = true},
                            {.turn = 0.06},
                            {.turn = -0.06},
                            {.right = 0.025, .down = 0.025, .zoom = 1.05, .blur = 0.02, .degrade = true},
                            {.right = -0.025, .down = -0.025, .zoom = 0.95, .mirror = true, .degrade = true},
                            {.right = 0.05, .down = -0.03, .turn = 0.1},
                            {.right = -0.05, .down = 0.03, .turn = -0.1}};

  /// Only the first views are used if all would make more samples than this. Up to six, the image among
  /// them, may make twice as many.
  Index most_samples = 1300;

  /// Fewer views, for a recogniser of coarse shapes.
  static Augment coarse() { return {{{.blur = 0.05}, {.turn = 0.06}, {.turn = -0.06}}}; }

  static constexpr bool affine = true;
  static std::string tag() { return "augment"; }

  /// The image itself counts.
  [[nodiscard]] Index views_for(Index images) const {
    return std::clamp<Index>(std::max(most_samples / images, std::min<Index>(6, 2 * most_samples / images)),
                             1, 1 + std::ssize(views));
  }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(Plane<Scalar> image, Index view = 0) const {
    if (view == 0) return image;
    detail::require(view > 0 && view <= std::ssize(views), "expected one of ", views.size(),
                    " views, got number ", view);
    return detail::at(views, view - 1).filter(image);
  }

  /// A fitted pipeline has no use for the options.
  void save(Writer& /*out*/) const {}
  static Augment load(Reader& /*in*/) { return {}; }
};

}  // namespace lineament
