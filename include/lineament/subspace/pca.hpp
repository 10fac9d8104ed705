// Principal component analysis: the orthonormal directions that keep the most variance.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/algebra/moments.hpp>
#include <lineament/subspace/linear.hpp>

namespace lineament {

/// What `Pca` fits.
template <class Scalar>
class PcaModel : public LinearProjection<Scalar> {
 public:
  /// There is a variance for each component.
  PcaModel(LinearProjection<Scalar> projection, Vector<Scalar> variances, Scalar total_variance)
      : LinearProjection<Scalar>(std::move(projection)),
        variances_(std::move(variances)),
        total_variance_(total_variance) {
    detail::require(variances_.size() == this->dimension(), "expected a variance for each of ",
                    this->dimension(), " components, got ", variances_.size());
  }

  /// Of the training samples along each component, largest first.
  [[nodiscard]] const Vector<Scalar>& variances() const { return variances_; }

  /// Of the training samples in all directions, kept or not.
  [[nodiscard]] Scalar total_variance() const { return total_variance_; }

  /// mean + W y: the samples that these coordinates stand for.
  [[nodiscard]] Matrix<Scalar> reconstruct(const MatrixView<Scalar>& coordinates,
                                           const Execution& policy = {}) const {
    kernels::require_samples(coordinates, this->dimension());
    return kernels::product<Scalar>(this->basis(), coordinates, policy).colwise() + this->mean();
  }

  /// How far each sample is from its reconstruction: for faces, the distance from face space.
  [[nodiscard]] Vector<Scalar> distance_from_subspace(const MatrixView<Scalar>& samples,
                                                      const Execution& policy = {}) const {
    return (samples - reconstruct(this->project(samples, policy), policy)).colwise().norm();
  }

  void save(Writer& out) const {
    LinearProjection<Scalar>::save(out);
    out.write(variances_, total_variance_);
  }

  static PcaModel load(Reader& in) {
    return {in.read<LinearProjection<Scalar>>(), in.read<Vector<Scalar>>(), in.read<Scalar>()};
  }

 private:
  Vector<Scalar> variances_;
  Scalar total_variance_;
};

/// Set at most one of the options; with none, 95% of the variance is kept. No model has more components
/// than the data has rank.
struct Pca {
  std::optional<Index> components = std::nullopt;  ///< How many to keep.
  /// The share of the possible components to keep.
  std::optional<double> component_share = std::nullopt;
  std::optional<double> variance_share = std::nullopt;  ///< The share of the variance to keep.

  static std::string tag() { return "pca"; }

  template <class Scalar>
  [[nodiscard]] PcaModel<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    return fit(Centred<Scalar>(samples), policy);
  }

  template <class Scalar>
  [[nodiscard]] PcaModel<Scalar> fit(const Moments<Scalar>& stream, const Execution& policy = {}) const {
    return fit(stream.total(policy), policy);
  }

  template <HasMoments Samples, class Scalar = typename Samples::Scalar>
  [[nodiscard]] PcaModel<Scalar> fit(const Samples& samples, const Execution& policy = {}) const {
    Matrix<Scalar> moments = samples.moments(policy);
    const Scalar scatter = moments.trace();
    samples.require_variation(scatter, "PCA");
    auto [values, vectors] =
        principal_axes(samples, std::move(moments), wanted(samples.max_rank(), scatter), policy);
    const auto freedom = static_cast<Scalar>(samples.count() - 1);
    return {{samples.mean(), std::move(vectors)}, values / freedom, scatter / freedom};
  }

 private:
  [[nodiscard]] Wanted wanted(Index rank, double scatter) const {
    detail::require(
        int{components.has_value()} + int{component_share.has_value()} + int{variance_share.has_value()} <= 1,
        "expected at most one of components, component_share and variance_share");
    if (components) return {.count = std::min(detail::checked_components(*components), rank)};
    const double share = component_share.value_or(variance_share.value_or(0.95));
    detail::require(share > 0 && share <= 1, "expected a share above 0 and at most 1, got ", share);
    if (component_share) return {.count = std::max<Index>(1, std::lround(share * static_cast<double>(rank)))};
    return share < 1 ? Wanted{.count = rank, .sum = share * scatter} : Wanted{.count = rank};
  }
};

}  // namespace lineament
