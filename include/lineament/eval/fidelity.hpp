// How close an image is to the truth. Both are of one size, and run from 0 to 1.
#pragma once

#include <cmath>

#include <lineament/image/smooth.hpp>

namespace lineament {
namespace detail {

template <class Scalar>
void require_same_size(const Plane<Scalar>& a, const Plane<Scalar>& b) {
  require(a.size() > 0 && a.rows() == b.rows() && a.cols() == b.cols(),
          "expected two images of one size, got ", Size{a.cols(), a.rows()}, " and ",
          Size{b.cols(), b.rows()});
}

}  // namespace detail

/// The root of the mean squared error.
template <class Scalar>
double rmse(const Plane<Scalar>& image, const Plane<Scalar>& truth) {
  detail::require_same_size(image, truth);
  return static_cast<double>((image - truth).norm()) / std::sqrt(static_cast<double>(image.size()));
}

/// The peak signal-to-noise ratio in decibels; infinite for equal images.
template <class Scalar>
double psnr(const Plane<Scalar>& image, const Plane<Scalar>& truth) {
  return -20 * std::log10(rmse(image, truth));
}

/// The mean structural similarity (Wang, Bovik, Sheikh and Simoncelli 2004), over a Gaussian window of sigma
/// 1.5 at every pixel; 1 for equal images.
template <class Scalar>
double ssim(const Plane<Scalar>& image, const Plane<Scalar>& truth) {
  detail::require_same_size(image, truth);
  const auto local = [](const Plane<Scalar>& values) { return Smooth{1.5}.filter(values); };
  const Plane<Scalar> means_a = local(image);
  const Plane<Scalar> means_b = local(truth);
  const Plane<Scalar> squares = local(image.cwiseAbs2() + truth.cwiseAbs2());
  const Plane<Scalar> products = local(image.cwiseProduct(truth));
  constexpr double c1 = 0.01 * 0.01;
  constexpr double c2 = 0.03 * 0.03;
  double sum = 0;
  for (Index i = 0; i < image.size(); ++i) {
    const double a = means_a(i);
    const double b = means_b(i);
    sum += (2 * a * b + c1) / (a * a + b * b + c1) * (2 * (products(i) - a * b) + c2) /
           (squares(i) - a * a - b * b + c2);
  }
  return sum / static_cast<double>(image.size());
}

}  // namespace lineament
