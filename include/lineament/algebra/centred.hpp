// Training samples less their mean: the matrix Z, and the products of it that linear models are fitted from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/algebra/spread.hpp>
#include <lineament/core/columns.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/kernels/quantised.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// Whether samples may be rounded to 8 bits.
enum class Precision { exact, eight_bit };

/// Summed in double, so that the mean of equal floats is that float. It checks the samples on the way.
template <class Scalar>
Vector<Scalar> mean_of(const MatrixView<Scalar>& samples, const Execution& policy = {}) {
  kernels::require_some(samples);
  std::vector<double> sum(detail::to_size(samples.rows()));
  policy.run_blocks(samples.rows(), 1024, [&](Index first, Index length) {
    for (Index j = 0; j < samples.cols(); ++j) {
      kernels::require_finite(samples.col(j).data() + first, length);
      kernels::accumulate(sum.data() + first, samples.col(j).data() + first, length);
    }
  });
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

/// The samples Z, less their mean.
template <class Scalar>
class Centred : public Spread<Scalar> {
 public:
  /// With `eight_bit` and no more samples than values, Z is the rounded samples, as a quantised model will
  /// see them, and its Gram matrix comes from the integer kernels.
  explicit Centred(const MatrixView<Scalar>& samples, Precision precision = Precision::exact,
                   const Execution& policy = {})
      : Spread<Scalar>(samples.cols(), mean_of(samples, policy)) {
    if (precision == Precision::eight_bit && is_tall()) {
      rounded_.emplace(samples, this->mean(), policy);
    } else {
      exact_ = kernels::offsets(samples, this->mean());
    }
  }

  /// Z, if it is held exactly.
  [[nodiscard]] const Matrix<Scalar>& exact() const { return exact_; }

  /// Z in the integer format, if that is how it is held.
  [[nodiscard]] const auto& rounded() const { return rounded_; }

  /// Whether Z^T Z is the smaller of the two moment matrices.
  [[nodiscard]] bool is_tall() const { return this->count() <= this->length(); }

  /// The Gram matrix Z^T Z if `is_tall()`, and otherwise the scatter matrix Z Z^T. They share their trace
  /// and their non-zero eigenvalues.
  [[nodiscard]] Matrix<Scalar> moments(const Execution& policy) const {
    if (rounded_) return rounded_->gram(policy);
    if (is_tall()) return kernels::gram<Scalar>(exact_, policy);
    return kernels::scatter<Scalar>(exact_, policy);
  }

  /// Z * weights.
  [[nodiscard]] Matrix<Scalar> combine(const Matrix<Scalar>& weights, const Execution& policy) const {
    if (!rounded_) return kernels::product<Scalar>(exact_, weights, policy);
    const auto& codes = rounded_->codes();
    Matrix<Scalar> scaled(weights.rows(), weights.cols());
    for (Index j = 0; j < weights.cols(); ++j) {
      for (Index i = 0; i < weights.rows(); ++i) scaled(i, j) = rounded_->scales()[i] * weights(i, j);
    }
    return kernels::product<Scalar, std::int8_t>({codes.data(), codes.rows()}, this->length(), scaled,
                                                 policy);
  }

 private:
  Matrix<Scalar> exact_;
  std::optional<kernels::QuantisedVectors<Scalar>> rounded_;
};

}  // namespace lineament
