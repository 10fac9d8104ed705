// The Gaussian density of the difference between two samples, in the form of Moghaddam and Pentland (1997):
// principal components with their own variances, and one variance for all other directions.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// A Gaussian density over differences.
template <class Scalar>
class DifferenceDensity {
 public:
  /// For differences with the covariance 2 Z Z^T / freedom. The residual variance is the mean of the other
  /// eigenvalues, so at most half of the degrees of freedom go to components.
  template <HasMoments Samples>
  static DifferenceDensity fit(const Samples& z, Index freedom, Index components, const Execution& policy) {
    Matrix<Scalar> moments = z.moments(policy);
    const Scalar trace = moments.trace();
    const Wanted wanted{.count = std::min({components, freedom / 2, z.length() - 1})};
    auto [values, axes] = principal_axes(z, std::move(moments), wanted, policy);
    Scalar rest = trace;
    for (Index k = 0; k < values.size(); ++k) rest -= values[k];
    rest = std::max(rest, least_residual_share * trace) / static_cast<Scalar>(z.length() - values.size());

    const Scalar to_variance = 2 / static_cast<Scalar>(freedom);
    for (Index k = 0; k < values.size(); ++k) values[k] = to_variance * std::max(values[k], rest);
    return {axes, std::move(values), to_variance * rest};
  }

  /// With one variance in all directions.
  static DifferenceDensity isotropic(Index length, Scalar variance) {
    return {Matrix<Scalar>(length, 0), {}, variance};
  }

  /// Of a sample.
  [[nodiscard]] Index length() const { return down_.depth(); }

  /// The log density of no difference.
  [[nodiscard]] double log_peak() const {
    const auto log_of = [](Scalar variance) {
      return std::log(2 * std::numbers::pi * static_cast<double>(variance));
    };
    double sum = static_cast<double>(length() - variances_.size()) * log_of(residual_);
    for (Index k = 0; k < variances_.size(); ++k) sum += log_of(variances_[k]);
    return -sum / 2;
  }

  /// T x, where the log density of a - b is log_peak() - |T a - T b|^2 / 2.
  [[nodiscard]] Matrix<Scalar> whiten(const Matrix<Scalar>& samples, const Execution& policy) const {
    using kernels::ProductTerm;
    Matrix<Scalar> result =
        variances_.size() == 0
            ? Matrix<Scalar>::Zero(length(), samples.cols())
            : kernels::all_pairs<ProductTerm, Scalar>(
                  up_, kernels::all_pairs<ProductTerm, Scalar>(down_, samples, policy), policy);
    kernels::add_scaled(result.data(), 1 / std::sqrt(residual_), samples.data(), samples.size());
    return result;
  }

  void save(Writer& out) const { out.write(down_.columns(), variances_, residual_); }

  static DifferenceDensity load(Reader& in) {
    return {in.read<Matrix<Scalar>>(), in.read<Vector<Scalar>>(), in.read<Scalar>()};
  }

 private:
  static constexpr auto least_residual_share = static_cast<Scalar>(1e-4);

  /// T = I / sqrt(residual) + U (1 / sqrt(variances) - 1 / sqrt(residual)) U^T.
  DifferenceDensity(const Matrix<Scalar>& axes, Vector<Scalar> variances, Scalar residual)
      : down_(axes), variances_(std::move(variances)), residual_(residual) {
    detail::require(residual_ > 0 && variances_.size() == axes.cols() &&
                        std::all_of(variances_.data(), variances_.data() + axes.cols(),
                                    [](Scalar variance) { return variance > 0; }),
                    "expected a positive variance for each of ", axes.cols(),
                    " components, and for the rest");
    Matrix<Scalar> scaled = axes;
    kernels::scale_columns(scaled,
                           [&](Index k) { return 1 / std::sqrt(variances_[k]) - 1 / std::sqrt(residual_); });
    if (axes.cols() > 0) up_ = kernels::Panels<Scalar>(kernels::transposed(scaled));
  }

  kernels::Panels<Scalar> down_;
  kernels::Panels<Scalar> up_;
  Vector<Scalar> variances_;
  Scalar residual_;
};

}  // namespace lineament
