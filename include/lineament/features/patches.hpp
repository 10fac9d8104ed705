// Overlapping square patches of an image.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <lineament/image/view.hpp>
#include <lineament/kernels/transpose.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// How an image is cut into patches.
struct Patches {
  Index side = 6;    ///< In pixels.
  Index stride = 2;  ///< From one patch to the next, in pixels.

  /// Takes off each patch's mean and divides by sqrt(variance + contrast_floor^2), so that lighting counts
  /// for little and noise on flat skin is not blown up.
  bool normalise = true;
  double contrast_floor = 0.05;  ///< The least contrast to divide by.

  /// How many fit across and down.
  [[nodiscard]] Size places(Size image) const {
    require_image_size(image);
    detail::require(side >= 1 && side <= std::min(image.width, image.height),
                    "expected a patch that fits in the ", image, " image, got ", Size{side, side});
    detail::require(stride >= 1 && contrast_floor >= 1e-6,
                    "expected a stride of at least 1 and a contrast floor of at least 1e-6, got ", stride,
                    " and ", contrast_floor);
    return {(image.width - side) / stride + 1, (image.height - side) / stride + 1};
  }

  /// A column for each patch, row by row.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> cut(const Plane<Scalar>& image) const {
    const auto [across, down] = places({image.cols(), image.rows()});
    Matrix<Scalar> columns(side * side, across * down);
    for (Index y = 0; y < down; ++y) {
      for (Index x = 0; x < across; ++x) copy(image.data(), image.cols(), x, y, &columns(0, y * across + x));
    }
    return normalised(std::move(columns));
  }

  /// The raw patch at one place, from an image of that width.
  template <class Scalar>
  void copy(const Scalar* image, Index width, Index x, Index y, Scalar* patch) const {
    const Scalar* const corner = image + (y * width + x) * stride;
    for (Index row = 0; row < side; ++row) {
      for (Index column = 0; column < side; ++column)
        patch[row * side + column] = corner[row * width + column];
    }
  }

  /// The patches with their contrast normalised, if the options ask for that.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> normalised(Matrix<Scalar> raw) const {
    if (!normalise) return raw;
    const auto area = static_cast<Scalar>(raw.rows());
    const auto floor = static_cast<Scalar>(contrast_floor * contrast_floor);
    for (auto patch : raw.colwise()) {
      patch.array() -= patch.sum() / area;
      patch *= 1 / std::sqrt(patch.squaredNorm() / area + floor);
    }
    return raw;
  }

  void save(Writer& out) const { out.write(side, stride, normalise, contrast_floor); }
  static Patches load(Reader& in) {
    return {in.read<Index>(), in.read<Index>(), in.read<bool>(), in.read<double>()};
  }
};

}  // namespace lineament
