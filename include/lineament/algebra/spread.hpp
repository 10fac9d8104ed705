// What linear models are fitted from: how samples spread about their mean.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <lineament/algebra/eigenpairs.hpp>

namespace lineament {

/// The count and the mean of some samples, and what follows from them alone.
template <class Value>
class Spread {
 public:
  /// The type of a sample's values.
  using Scalar = Value;

  /// For so many samples, with this mean.
  Spread(Index count, Vector<Scalar> mean) : count_(count), mean_(std::move(mean)) {}

  /// How many samples there are.
  [[nodiscard]] Index count() const { return count_; }
  /// Of a sample.
  [[nodiscard]] Index length() const { return mean_.size(); }
  /// The highest rank that their scatter can have.
  [[nodiscard]] Index max_rank() const { return std::min(length(), count() - 1); }
  /// Of the samples.
  [[nodiscard]] const Vector<Scalar>& mean() const { return mean_; }

  /// A total scatter up to this is rounding error: the samples are all the same.
  [[nodiscard]] Scalar noise_floor() const {
    constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
    return std::max(16 * epsilon * epsilon * static_cast<Scalar>(count()) *
                        kernels::dot(mean_.data(), mean_.data(), length()),
                    std::sqrt(std::numeric_limits<Scalar>::min()));
  }

  /// Throws `InputError`, naming the method, unless the scatter is above the `noise_floor`.
  void require_variation(Scalar scatter, const char* method) const {
    detail::require(scatter > noise_floor(), method, " needs at least two different samples, but the ",
                    count(), " given do not vary");
  }

 private:
  Index count_;
  Vector<Scalar> mean_;
};

/// Samples less their mean, Z, of which only Z Z^T is left.
template <class Scalar>
class Scatter : public Spread<Scalar> {
 public:
  /// The matrix is Z Z^T.
  Scatter(Spread<Scalar> spread, Matrix<Scalar> matrix)
      : Spread<Scalar>(std::move(spread)), matrix_(std::move(matrix)) {}

  /// Z Z^T.
  [[nodiscard]] const Matrix<Scalar>& moments(const Execution& /*policy*/) const { return matrix_; }

 private:
  Matrix<Scalar> matrix_;
};

/// A `Scatter`, or `CentredSamples`.
template <class Samples>
concept HasMoments = requires(const Samples z, const Execution policy) {
  z.moments(policy);
};

/// Z itself, as columns: `Centred`, or the same in a kernel's space.
template <class Samples>
concept CentredSamples = HasMoments<Samples> &&
    requires(const Samples z, const Matrix<typename Samples::Scalar> weights, const Execution policy) {
  z.combine(weights, policy);
};

/// The wanted eigenpairs of Z Z^T, given `z.moments()`.
template <HasMoments Samples, class Scalar>
Eigenpairs<Scalar> principal_axes(const Samples& z, Matrix<Scalar> moments, Wanted wanted,
                                  const Execution& policy) {
  Eigenpairs<Scalar> pairs = leading_eigenpairs(std::move(moments), wanted, policy);
  if constexpr (CentredSamples<Samples>) {
    if (z.is_tall()) {  // if Z^T Z v = t v, then Z v / sqrt(t) is a unit eigenvector of Z Z^T
      kernels::scale_columns(pairs.vectors, [&](Index j) { return 1 / std::sqrt(pairs.values[j]); });
      pairs.vectors = z.combine(pairs.vectors, policy);
    }
  }
  return pairs;
}

}  // namespace lineament
