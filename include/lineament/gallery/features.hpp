// From callers' samples to the input of the first stage that learns.
#pragma once

#include <algorithm>
#include <tuple>
#include <utility>

#include <lineament/gallery/batches.hpp>
#include <lineament/image/planes.hpp>
#include <lineament/pipeline/projections.hpp>

namespace lineament::detail {

/// Runs one image through stages that have nothing to learn, while it is in cache. View 0 is the image
/// itself.
template <class Scalar, class... Fixed>
Plane<Scalar> run_fixed(const std::tuple<Fixed...>& stages, Plane<Scalar> image,
                        [[maybe_unused]] Index view = 0) {
  [[maybe_unused]] const auto run = [&]<class Stage>(const Stage& stage) {
    if constexpr (Augmenter<Stage, Scalar>) {
      image = stage.filter(std::move(image), view);
    } else if constexpr (ImageFilter<Stage, Scalar>) {
      if constexpr (std::same_as<Stage, Resize>) {
        if (image.cols() == stage.width && image.rows() == stage.height) return;  // spares a copy
      }
      image = stage.filter(std::move(image));
    } else {
      image = stage.describe(image);
    }
  };
  std::apply([&](const auto&... stage) { (run(stage), ...); }, stages);
  return image;
}

/// Of all the images, and then of all again for each further view that an `Augmenter` asks for.
template <class Scalar, class Fixed>
Planes<Scalar> training_features(const Fixed& stages, const ImageBatch& images, const Execution& policy) {
  const Index count = images.count();
  Index views = 1;
  [[maybe_unused]] const auto ask = [&]<class Stage>(const Stage& stage) {
    if constexpr (Augmenter<Stage, Scalar>) views = std::max<Index>(views, stage.views_for(count));
  };
  std::apply([&](const auto&... stage) { (ask(stage), ...); }, stages);
  return gather_planes<Scalar>(
      views * count,
      [&](Index i) { return run_fixed(stages, to_grey<Scalar>(images[i % count]), i / count); }, policy);
}

template <class Scalar>
Planes<Scalar> training_features(std::tuple<> /*stages*/, const VectorBatch<Scalar>& batch,
                                 const Execution& /*policy*/) {
  kernels::require_training_samples<Scalar>(batch.vectors());
  return as_planes<Scalar>(batch.vectors());
}

}  // namespace lineament::detail
