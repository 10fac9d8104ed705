// Face super-resolution over any Regressor. What it draws is an estimate, not evidence of a face.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/concepts.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/image/jitter.hpp>
#include <lineament/image/planes.hpp>
#include <lineament/superres/camera.hpp>

namespace lineament {

/// What `SuperResolution` fits.
template <class Scalar, class Map>
class SuperResolutionModel {
 public:
  /// The map takes images of the low size to those of the high one.
  SuperResolutionModel(Size low, Size high, Map map) : low_(low), high_(high), map_(std::move(map)) {
    require_image_size(low);
    require_image_size(high);
  }

  /// A face of any size, at the high size. One of another size than the map takes is resampled for it, and
  /// the estimate is then corrected to agree with the pixels that the face really has (back-projection).
  [[nodiscard]] Plane<Scalar> restore(const Plane<Scalar>& face, const Execution& policy = {}) const {
    kernels::require_finite(face.data(), face.size());
    if (face.cols() >= high_.width && face.rows() >= high_.height) return resampled(face, high_);
    const Plane<Scalar> shrunk = resampled(face, low_);
    const Planes<Scalar> outputs{
        high_, map_.predict(Matrix<Scalar>(Eigen::Map<const Matrix<Scalar>>(shrunk.data(), shrunk.size(), 1)),
                            policy)};
    kernels::require_length<Scalar>(outputs.pixels, high_.area());
    Plane<Scalar> estimate = outputs[0];

    const Size seen{face.cols(), face.rows()};
    for (int round = 0; round < 2 && seen != low_; ++round)
      estimate += resampled<Scalar>(face - resampled(estimate, seen), high_);
    return estimate;
  }

  void save(Writer& out) const { out.write(low_, high_, map_); }
  static SuperResolutionModel load(Reader& in) { return {in.read<Size>(), in.read<Size>(), in.read<Map>()}; }

 private:
  Size low_;
  Size high_;
  Map map_;
};

/// Learns the map from what the `camera` sees of a face to the face at the `high` size. It is a `Restorer`,
/// so it can stand first in any pipeline over images.
template <class Regress>
struct SuperResolution {
  Regress regressor{};  ///< Learns the map.
  Camera camera{};      ///< Makes the small partner of each face.
  Size high{48, 64};    ///< The size of the result.

  /// Each face gives a pair for each view, or for as many as keep the pairs within `most_pairs`.
  std::vector<Jitter> views = jitters();
  Index most_pairs = 4000;  ///< The most to train on.

  /// For the camera's noise.
  std::uint64_t seed = 0;

  static std::string tag() { return detail::text("super-resolution(", Regress::tag(), ')'); }

  /// The labels, which may be left empty, go to a regressor that takes them.
  template <class Scalar>
  requires Regressor<Regress, Scalar>
  [[nodiscard]] SuperResolutionModel<Scalar, MapOf<Regress, Scalar>> fit(const Planes<Scalar>& faces,
                                                                         Labels labels = {},
                                                                         const Execution& policy = {}) const {
    detail::require(!views.empty() && most_pairs >= 1, "expected at least 1 view and 1 pair, got ",
                    views.size(), " and ", most_pairs);
    kernels::require_some<Scalar>(faces.pixels);
    kernels::require_images(faces, faces.size);
    const Index each = std::clamp<Index>(most_pairs / faces.count(), 1, std::ssize(views));

    // A face has the first view, and takes its others in turn, so that all are used.
    const auto view = [&](Index pair) {
      const Index turn = pair % each == 0 ? 0 : 1 + (pair - pair / each - 1) % (std::ssize(views) - 1);
      return detail::at(views, turn).filter(resampled(faces[pair / each], high));
    };
    const Planes<Scalar> targets = gather_planes<Scalar>(each * faces.count(), view, policy);
    const auto capture = [&](Index pair) {
      Random random = Random::numbered(seed, pair);
      return camera.capture(targets[pair], random);
    };
    const Matrix<Scalar> inputs = gather_planes<Scalar>(targets.count(), capture, policy).pixels;

    if constexpr (requires { regressor.fit(inputs, inputs, labels, policy); }) {
      if (!labels.empty()) {
        count_classes(labels, faces.count());
        std::vector<Index> repeated;
        for (const Index label : labels) repeated.insert(repeated.end(), detail::to_size(each), label);
        return {camera.size, high, regressor.fit(inputs, targets.pixels, repeated, policy)};
      }
    }
    return {camera.size, high, regressor.fit(inputs, targets.pixels, policy)};
  }
};

template <class Regress, class... Options>
SuperResolution(Regress, Options...) -> SuperResolution<Regress>;

}  // namespace lineament
