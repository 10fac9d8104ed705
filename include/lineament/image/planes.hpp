// From images of any size to a batch of one size.
#pragma once

#include <algorithm>
#include <iterator>

#include <lineament/core/execution.hpp>
#include <lineament/image/grey.hpp>
#include <lineament/image/resize.hpp>

namespace lineament {

/// The images plane_at(0), ..., plane_at(count - 1), for a count above 0.
template <class Scalar>
Planes<Scalar> gather_planes(Index count, detail::FunctionRef<Plane<Scalar>(Index)> plane_at,
                             const Execution& policy = {}) {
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

/// The columns vector_at(0), ..., vector_at(count - 1), for a count above 0.
template <class Scalar>
Matrix<Scalar> gather_vectors(Index count, detail::FunctionRef<Vector<Scalar>(Index)> vector_at,
                              const Execution& policy = {}) {
  detail::require(count >= 1, "expected at least one image, got none");
  const Vector<Scalar> first = vector_at(0);
  Matrix<Scalar> vectors(first.size(), count);
  const auto keep = [&](Index i, const Vector<Scalar>& vector) {
    detail::require(vector.size() == first.size(), "expected descriptors of one length, got ", first.size(),
                    " and ", vector.size(), ": put a Resize first");
    std::copy_n(vector.data(), vector.size(), vectors.data() + i * vector.size());
  };
  keep(0, first);
  policy.run(count - 1, [&](Index i) { keep(i + 1, vector_at(i + 1)); });
  return vectors;
}

/// Each of a sequence of images or views, in grey and `resampled`.
template <class Scalar = float, class Images>
Planes<Scalar> to_planes(const Images& images, Size size, const Execution& policy = {}) {
  return gather_planes<Scalar>(
      std::ssize(images), [&](Index i) { return resampled(to_grey<Scalar>(detail::at(images, i)), size); },
      policy);
}

}  // namespace lineament
