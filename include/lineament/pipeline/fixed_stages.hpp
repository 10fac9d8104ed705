// The leading stages of a pipeline, which have nothing to learn: filters, and at most one descriptor.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/image/batch.hpp>
#include <lineament/image/planes.hpp>

namespace lineament::detail {

template <class Scalar>
Plane<Scalar> grey_of(const ImageBatch& images, Index i) {
  return to_grey<Scalar>(images[i]);
}

template <class Scalar>
Plane<Scalar> grey_of(const Planes<Scalar>& images, Index i) {
  return images[i];
}

/// Runs one image through the stages from the Ith on, while it is in cache. It gives a vector if the last is
/// a descriptor. View 0 is the image itself.
// NOLINTBEGIN(performance-unnecessary-value-param): whether the image is moved depends on the stage
template <std::size_t I = 0, class Scalar, class... Fixed>
auto run_fixed([[maybe_unused]] const std::tuple<Fixed...>& stages, Plane<Scalar> image,
               [[maybe_unused]] Index view = 0) {
  if constexpr (I == sizeof...(Fixed)) {
    return image;
  } else {
    using Stage = std::tuple_element_t<I, std::tuple<Fixed...>>;
    const Stage& stage = std::get<I>(stages);
    if constexpr (Augmenter<Stage, Scalar>) {
      return run_fixed<I + 1>(stages, stage.filter(std::move(image), view), view);
    } else if constexpr (std::same_as<Stage, Resize>) {
      const bool fits = image.cols() == stage.width && image.rows() == stage.height;  // which spares a copy
      return run_fixed<I + 1>(stages, fits ? std::move(image) : stage.filter(image), view);
    } else if constexpr (ImageFilter<Stage, Scalar>) {
      return run_fixed<I + 1>(stages, stage.filter(std::move(image)), view);
    } else {
      return stage.describe(image);
    }
  }
}
// NOLINTEND(performance-unnecessary-value-param)

/// How many views of each of so many training images the stages ask for, the image itself among them.
template <class Scalar, class... Fixed>
Index count_views(const std::tuple<Fixed...>& stages, [[maybe_unused]] Index images) {
  Index views = 1;
  [[maybe_unused]] const auto ask = [&]<class Stage>(const Stage& stage) {
    if constexpr (Augmenter<Stage, Scalar>) views = std::max<Index>(views, stage.views_for(images));
  };
  std::apply([&](const auto&... stage) { (ask(stage), ...); }, stages);
  return views;
}

/// feature_at(0), ..., feature_at(count - 1) as one batch: images as planes, and vectors as a matrix.
template <class Scalar, class FeatureAt>
auto gather_features(Index count, const FeatureAt& feature_at, const Execution& policy) {
  if constexpr (std::same_as<decltype(feature_at(0)), Plane<Scalar>>) {
    return gather_planes<Scalar>(count, feature_at, policy);
  } else {
    return gather_vectors<Scalar>(count, feature_at, policy);
  }
}

}  // namespace lineament::detail
