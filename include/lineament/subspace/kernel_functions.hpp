// Kernels: inner products in a larger space, worked out from the original one.
#pragma once

#include <cmath>
#include <concepts>
#include <string>

#include <lineament/serial/archive.hpp>

namespace lineament {

/// Two samples a and b, each less the mean of the training samples.
template <class Scalar>
struct SamplePair {
  Scalar dot;               // a . b
  Scalar squared_distance;  // |a - b|^2
  Scalar variance;          // the mean |a|^2 in training, with which a kernel can ignore the data's units
};

/// Adding a constant to a kernel changes nothing, since the larger space is centred too.
template <class Function, class Scalar = float>
concept Kernel = requires(const Function kernel, SamplePair<Scalar> pair) {
  { kernel(pair) } -> std::convertible_to<Scalar>;
};

/// a . b, which gives the plain linear method.
struct LinearKernel {
  static std::string tag() { return "linear"; }

  /// The kernel's value.
  template <class Scalar>
  Scalar operator()(SamplePair<Scalar> pair) const {
    return pair.dot;
  }
};

/// (a . b / variance + offset)^degree. A negative offset makes it indefinite.
struct PolynomialKernel {
  Index degree = 2;   ///< From 1 to 16.
  double offset = 1;  ///< Is added before the power is taken.

  static std::string tag() { return "polynomial"; }

  /// The kernel's value.
  template <class Scalar>
  Scalar operator()(SamplePair<Scalar> pair) const {
    detail::require(degree >= 1 && degree <= 16, "expected a degree from 1 to 16, got ", degree);
    Scalar power = 1;
    for (Index i = 0; i < degree; ++i) power *= pair.dot / pair.variance + static_cast<Scalar>(offset);
    return power;
  }

  void save(Writer& out) const { out.write(degree, offset); }
  static PolynomialKernel load(Reader& in) { return {in.read<Index>(), in.read<double>()}; }
};

/// exp(-|a - b|^2 / (2 width^2 variance)), less 1 so that a wide kernel keeps its digits.
struct RbfKernel {
  double width = 4;  ///< In units of the samples' spread.

  static std::string tag() { return "rbf"; }

  /// The kernel's value.
  template <class Scalar>
  Scalar operator()(SamplePair<Scalar> pair) const {
    detail::require(width > 0, "expected a positive width, got ", width);
    return std::expm1(-pair.squared_distance / (static_cast<Scalar>(2 * width * width) * pair.variance));
  }

  void save(Writer& out) const { out.write(width); }
  static RbfKernel load(Reader& in) { return {in.read<double>()}; }
};

}  // namespace lineament
