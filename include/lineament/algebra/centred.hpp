// Training samples less their mean: the matrix Z, and the products of it that linear models are fitted from.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/kernels/quantised.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

enum class Precision { exact, eight_bit };

/// Summed in double, so that the mean of equal floats is that float. It checks the samples on the way.
template <class Scalar>
Vector<Scalar> mean_of(const MatrixView<Scalar>& samples) {
  kernels::require_some(samples);
  std::vector<double> sum(detail::to_size(samples.rows()));
  for (Index j = 0; j < samples.cols(); ++j) {
    kernels::require_finite(samples.col(j).data(), samples.rows());
    kernels::accumulate(sum.data(), samples.col(j).data(), samples.rows());
  }
  Vector<Scalar> mean(samples.rows());
  for (Index i = 0; i < mean.size(); ++i)
    mean[i] = static_cast<Scalar>(detail::at(sum, i) / static_cast<double>(samples.cols()));
  return mean;
}

/// A column for each group, none of which is empty.
template <class Scalar>
Matrix<Scalar> group_means(const Matrix<Scalar>& samples, const Groups& groups) {
  Matrix<Scalar> means(samples.rows(), std::ssize(groups));
  for (Index j = 0; j < means.cols(); ++j)
    std::copy_n(mean_of<Scalar>(select_columns(samples, detail::at(groups, j))).data(), means.rows(),
                &means(0, j));
  return means;
}

/// Samples less their mean, as the columns of Z: `Centred`, or the same in a kernel's space.
template <class Samples>
concept CentredSamples = requires(const Samples z, const Matrix<typename Samples::Scalar> weights,
                                  const Execution policy) {
  z.moments(policy);
  z.combine(weights, policy);
};

template <class Value>
class Centred {
 public:
  using Scalar = Value;

  /// With `eight_bit` and no more samples than values, Z is the rounded samples, as a quantised model will
  /// see them, and its Gram matrix comes from the integer kernels.
  explicit Centred(const MatrixView<Scalar>& samples, Precision precision = Precision::exact,
                   const Execution& policy = {})
      : count_(samples.cols()), mean_(mean_of(samples)) {
    if (precision == Precision::eight_bit && is_tall()) {
      rounded_.emplace(samples, mean_, policy);
    } else {
      exact_ = kernels::offsets(samples, mean_);
    }
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index length() const { return mean_.size(); }
  [[nodiscard]] Index max_rank() const { return std::min(length(), count() - 1); }
  [[nodiscard]] const Vector<Scalar>& mean() const { return mean_; }

  /// Z, if it is held exactly.
  [[nodiscard]] const Matrix<Scalar>& exact() const { return exact_; }

  /// Z in the integer format, if that is how it is held.
  [[nodiscard]] const auto& rounded() const { return rounded_; }

  /// Whether Z^T Z is the smaller of the two moment matrices.
  [[nodiscard]] bool is_tall() const { return count() <= length(); }

  /// The Gram matrix Z^T Z if `is_tall()`, and otherwise the scatter matrix Z Z^T. They share their trace
  /// and their non-zero eigenvalues.
  [[nodiscard]] Matrix<Scalar> moments(const Execution& policy) const {
    if (rounded_) return rounded_->gram(policy);
    if (is_tall()) return kernels::gram<Scalar>(exact_, policy);
    return kernels::gram<Scalar>(kernels::transposed(exact_), policy);
  }

  /// Z * weights.
  [[nodiscard]] Matrix<Scalar> combine(const Matrix<Scalar>& weights, const Execution& policy) const {
    if (!rounded_) return kernels::product<Scalar>(exact_, weights, policy);
    const auto& codes = rounded_->codes();
    Matrix<Scalar> scaled(weights.rows(), weights.cols());
    for (Index j = 0; j < weights.cols(); ++j) {
      for (Index i = 0; i < weights.rows(); ++i) scaled(i, j) = rounded_->scales()[i] * weights(i, j);
    }
    return kernels::product<Scalar, std::int8_t>({codes.data(), codes.rows()}, length(), scaled, policy);
  }

  /// A total scatter up to this is rounding error: the samples are all the same.
  [[nodiscard]] Scalar noise_floor() const {
    constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
    return std::max(16 * epsilon * epsilon * static_cast<Scalar>(count()) *
                        kernels::dot(mean_.data(), mean_.data(), length()),
                    std::sqrt(std::numeric_limits<Scalar>::min()));
  }

  void require_variation(Scalar scatter, const char* method) const {
    detail::require(scatter > noise_floor(), method, " needs at least two different samples, but the ",
                    count(), " given do not vary; lbph works from a single photo");
  }

 private:
  Index count_;
  Vector<Scalar> mean_;
  Matrix<Scalar> exact_;
  std::optional<kernels::QuantisedVectors<Scalar>> rounded_;
};

/// The wanted eigenpairs of Z Z^T, given `z.moments()`.
template <CentredSamples Samples, class Scalar>
Eigenpairs<Scalar> principal_axes(const Samples& z, Matrix<Scalar> moments, Wanted wanted,
                                  const Execution& policy) {
  Eigenpairs<Scalar> pairs = leading_eigenpairs(std::move(moments), wanted, policy);
  if (z.is_tall()) {  // if Z^T Z v = t v, then Z v / sqrt(t) is a unit eigenvector of Z Z^T
    kernels::scale_columns(pairs.vectors, [&](Index j) { return 1 / std::sqrt(pairs.values[j]); });
    pairs.vectors = z.combine(pairs.vectors, policy);
  }
  return pairs;
}

}  // namespace lineament
