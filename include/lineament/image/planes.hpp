// From images of any size to a batch of one size.
#pragma once

#include <algorithm>
#include <iterator>

#include <lineament/core/execution.hpp>
#include <lineament/image/grey.hpp>
#include <lineament/image/resize.hpp>

namespace lineament {

/// The images plane_at(0), ..., plane_at(count - 1), for a count above 0.
template <class Scalar, class PlaneAt>
Planes<Scalar> gather_planes(Index count, const PlaneAt& plane_at, const Execution& policy = {}) {
  detail::require(count >= 1, "expected at least one image, got none");
  const Plane<Scalar> first = plane_at(0);
  Planes<Scalar> planes{{first.cols(), first.rows()}, Matrix<Scalar>(first.size(), count)};
  const auto keep = [&](Index i, const Plane<Scalar>& image) {
    const Size size{image.cols(), image.rows()};
    detail::require(size == planes.size, "expected images of one size, got ", planes.size, " and ", size,
                    ": put a Resize first");
    std::copy_n(image.data(), image.size(), planes.pixels.col(i).data());
  };
  keep(0, first);
  policy.run(count - 1, [&](Index i) { keep(i + 1, plane_at(i + 1)); });
  return planes;
}

/// Each of a sequence of images or views, in grey and `resampled`.
template <class Scalar = float, class Images>
Planes<Scalar> to_planes(const Images& images, Size size, const Execution& policy = {}) {
  return gather_planes<Scalar>(
      std::ssize(images), [&](Index i) { return resampled(to_grey<Scalar>(detail::at(images, i)), size); },
      policy);
}

}  // namespace lineament
