// The "two orthogonal matrices" of a face, U and V in U S V^T (Agarwal, Mishra and Agarwal).
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// The leading terms of U S V^T. Terms that are lost in rounding are zero throughout.
template <class Scalar>
struct ImageFactors {
  Matrix<Scalar> u;  ///< The left vectors, as columns.
  Vector<Scalar> s;  ///< The singular values, largest first.
  Matrix<Scalar> v;  ///< The right vectors, as columns.

  /// U S^alpha V^T.
  [[nodiscard]] Plane<Scalar> compose(double alpha = 1) const {
    detail::require(u.cols() == s.size() && v.cols() == s.size(), "expected factors of one rank, got ",
                    u.cols(), ", ", s.size(), " and ", v.cols());
    Plane<Scalar> image = Plane<Scalar>::Zero(u.rows(), v.rows());
    for (Index k = 0; k < s.size(); ++k) {
      const Scalar weight = std::pow(s[k], static_cast<Scalar>(alpha));
      for (Index y = 0; y < u.rows(); ++y)
        kernels::add_scaled(&image(y, 0), weight * u(y, k), &v(0, k), v.rows());
    }
    return image;
  }
};

/// Through the eigenpairs of X^T X, which is enough for the leading terms. Signs are arbitrary.
template <class Scalar>
ImageFactors<Scalar> factorise(const Plane<Scalar>& image, Index rank) {
  detail::require(rank >= 1 && image.size() > 0, "expected an image, and a rank of at least 1, got ", rank);
  kernels::require_finite(image.data(), image.size());
  const Index terms = std::min({rank, image.rows(), image.cols()});
  Matrix<Scalar> x(image.rows(), image.cols());
  kernels::transpose(image.data(), image.cols(), image.rows(), image.cols(), x.data(), x.rows());
  const auto pairs = leading_eigenpairs(kernels::gram<Scalar>(x, {}), {.count = terms});

  ImageFactors<Scalar> factors{{}, Vector<Scalar>::Zero(terms), Matrix<Scalar>::Zero(image.cols(), terms)};
  std::copy_n(pairs.vectors.data(), pairs.vectors.size(), factors.v.data());
  for (Index k = 0; k < pairs.values.size(); ++k) factors.s[k] = std::sqrt(pairs.values[k]);
  factors.u = kernels::product<Scalar>(x, factors.v, {});
  kernels::scale_columns(factors.u, [&s = factors.s](Index k) { return s[k] > 0 ? 1 / s[k] : 0; });
  return factors;
}

/// U S^alpha V^T over the leading terms, of the image less its mean grey. Unlike U or V alone it has no
/// arbitrary signs, and leaves out the late terms, which are noise. Inverting the image negates it.
struct OrthogonalFactors {
  Index rank = 8;  ///< How many terms are kept.

  /// From 0, for the orthogonal factors alone, to 1, for the image's best approximation of that rank.
  double alpha = 0.5;

  /// The paper's form: U itself, of the image as it is.
  bool left_factor_only = false;

  static std::string tag() { return "orthogonal-factors"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(Plane<Scalar> image) const {
    detail::require(alpha >= 0 && alpha <= 1, "expected an alpha from 0 to 1, got ", alpha);
    if (left_factor_only) return factorise(image, rank).u;
    kernels::remove_mean(image.data(), image.size());
    return factorise(image, rank).compose(alpha);
  }

  void save(Writer& out) const { out.write(rank, alpha, left_factor_only); }
  static OrthogonalFactors load(Reader& in) { return {in.read<Index>(), in.read<double>(), in.read<bool>()}; }
};

}  // namespace lineament
