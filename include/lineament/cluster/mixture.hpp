// A mixture of Gaussians with full covariances, by expectation-maximisation from k-means.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <lineament/algebra/solve.hpp>
#include <lineament/cluster/kmeans.hpp>

namespace lineament {

/// What `GaussianMixture` fits.
template <class Scalar>
class Mixture {
 public:
  /// For each component, a W with W W^T = covariance^-1, and the log of its weight times its density's peak.
  Mixture(Matrix<Scalar> centres, std::vector<Matrix<Scalar>> whiteners, Vector<Scalar> log_peaks)
      : centres_(std::move(centres)), whiteners_(std::move(whiteners)), log_peaks_(std::move(log_peaks)) {
    const auto square = [&](const Matrix<Scalar>& w) {
      return w.rows() == centres_.rows() && w.cols() == w.rows();
    };
    detail::require(centres_.size() > 0 && std::ssize(whiteners_) == centres_.cols() &&
                        log_peaks_.size() == centres_.cols() && std::ranges::all_of(whiteners_, square),
                    "expected a centre, a covariance and a weight for each component");
  }

  [[nodiscard]] const Matrix<Scalar>& centres() const { return centres_; }

  /// The likeliest component of each sample.
  [[nodiscard]] std::vector<Index> assign(const MatrixView<Scalar>& samples,
                                          const Execution& policy = {}) const {
    const Matrix<Scalar> logs = log_joint(samples, policy);
    std::vector<Index> owners(detail::to_size(samples.cols()));
    for (Index j = 0; j < samples.cols(); ++j) logs.col(j).maxCoeff(&detail::at(owners, j));
    return owners;
  }

  /// Of each sample, under the whole mixture.
  [[nodiscard]] Vector<Scalar> log_density(const MatrixView<Scalar>& samples,
                                           const Execution& policy = {}) const {
    Matrix<Scalar> logs = log_joint(samples, policy);
    return normalise(logs);
  }

  /// The chance of each component, in a column for each sample.
  [[nodiscard]] Matrix<Scalar> shares(const MatrixView<Scalar>& samples, const Execution& policy = {}) const {
    Matrix<Scalar> logs = log_joint(samples, policy);
    normalise(logs);
    return logs;
  }

  void save(Writer& out) const { out.write(centres_, whiteners_, log_peaks_); }
  static Mixture load(Reader& in) {
    return {in.read<Matrix<Scalar>>(), in.read<std::vector<Matrix<Scalar>>>(), in.read<Vector<Scalar>>()};
  }

 private:
  [[nodiscard]] Matrix<Scalar> log_joint(const MatrixView<Scalar>& samples, const Execution& policy) const {
    kernels::require_samples(samples, centres_.rows());
    Matrix<Scalar> logs(centres_.cols(), samples.cols());
    for (Index k = 0; k < logs.rows(); ++k) {
      const Matrix<Scalar> white = kernels::inner_products<Scalar>(
          detail::at(whiteners_, k), kernels::offsets<Scalar>(samples, centres_.col(k)), policy);
      for (Index j = 0; j < logs.cols(); ++j) logs(k, j) = log_peaks_[k] - white.col(j).squaredNorm() / 2;
    }
    return logs;
  }

  /// Turns each column of logs into shares, and returns the log of its total.
  static Vector<Scalar> normalise(Matrix<Scalar>& logs) {
    Vector<Scalar> totals(logs.cols());
    for (Index j = 0; j < logs.cols(); ++j) {
      const Scalar top = logs.col(j).maxCoeff();
      Scalar sum = 0;
      for (Scalar& value : logs.col(j)) sum += value = std::exp(value - top);
      logs.col(j) /= sum;
      totals[j] = top + std::log(sum);
    }
    return totals;
  }

  Matrix<Scalar> centres_;
  std::vector<Matrix<Scalar>> whiteners_;
  Vector<Scalar> log_peaks_;
};

/// A `Clusterer`: a mixture of Gaussians, fitted by expectation maximisation.
struct GaussianMixture {
  KMeans start{.clusters = 4};  ///< Gives the first clusters, and so their number.
  Index iterations = 30;        ///< Of expectation maximisation.

  /// Added to each variance, as a share of the samples' mean variance, so that no component collapses.
  double shrinkage = 0.001;

  static std::string tag() { return "gaussian-mixture"; }

  template <class Scalar>
  [[nodiscard]] Mixture<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    detail::require(iterations >= 0 && shrinkage > 0 && std::isfinite(shrinkage),
                    "expected at least 0 iterations and a shrinkage above 0, got ", iterations, " and ",
                    shrinkage);
    const Centres<Scalar> first = start.fit(samples, policy);
    Matrix<Scalar> shares = Matrix<Scalar>::Zero(first.centres().cols(), samples.cols());
    Index sample = 0;
    for (const Index owner : first.assign(samples, policy)) shares(owner, sample++) = 1;

    const Scalar variance = kernels::offsets<Scalar>(samples, samples.rowwise().mean()).squaredNorm() /
                            static_cast<Scalar>(samples.size());
    const Scalar shift = static_cast<Scalar>(shrinkage) * (variance > 0 ? variance : 1);
    for (Index i = 0; i < iterations; ++i)
      shares = maximise(samples, shares, shift, policy).shares(samples, policy);
    return maximise(samples, shares, shift, policy);
  }

 private:
  template <class Scalar>
  static Mixture<Scalar> maximise(const Matrix<Scalar>& samples, const Matrix<Scalar>& shares, Scalar shift,
                                  const Execution& policy) {
    const Index length = samples.rows();
    const Vector<Scalar> sizes = shares.rowwise().sum().array() + static_cast<Scalar>(1e-10);
    Matrix<Scalar> centres = kernels::product<Scalar>(samples, kernels::transposed(shares), policy);
    kernels::scale_columns(centres, [&](Index k) { return 1 / sizes[k]; });
    std::vector<Matrix<Scalar>> whiteners;
    Vector<Scalar> log_peaks(sizes.size());
    for (Index k = 0; k < sizes.size(); ++k) {
      Matrix<Scalar> offsets = kernels::offsets<Scalar>(samples, centres.col(k));
      kernels::scale_columns(offsets, [&](Index j) { return std::sqrt(shares(k, j) / sizes[k]); });
      const Cholesky<Scalar> root(kernels::gram<Scalar>(kernels::transposed(offsets), policy), shift, policy);
      const Matrix<Scalar>& whitener =
          whiteners.emplace_back(root.solve_right_upper(Matrix<Scalar>::Identity(length, length), policy));
      log_peaks[k] = std::log(sizes[k] / static_cast<Scalar>(samples.cols()));
      for (Index i = 0; i < length; ++i)
        log_peaks[k] += std::log(whitener(i, i) / std::sqrt(2 * std::numbers::pi_v<Scalar>));
    }
    return {std::move(centres), std::move(whiteners), std::move(log_peaks)};
  }
};

}  // namespace lineament
