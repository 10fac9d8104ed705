// A principal subspace that also says how unlike the training samples a new one is, by its distances within
// and from the subspace (Moghaddam and Pentland 1997).
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <utility>

#include <lineament/subspace/pca.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// What `NoveltyPca` fits.
template <class Scalar>
class NoveltyModel {
 public:
  static constexpr bool affine = true;

  /// What `examine` gives.
  struct Examined {
    Matrix<Scalar> coordinates;  ///< As `project` gives them.

    /// The log of each sample's squared Mahalanobis distance, as a z-score among the training samples.
    Vector<Scalar> novelty;
  };

  /// `precisions` has 1 over the variance of each component, and then that of the directions left out.
  NoveltyModel(QuantisedProjection<Scalar> projection, Vector<Scalar> precisions, Scalar centre,
               Scalar spread)
      : projection_(std::move(projection)),
        precisions_(std::move(precisions)),
        centre_(centre),
        spread_(spread) {
    detail::require(precisions_.size() == dimension() + 1 &&
                        *std::min_element(precisions_.data(), precisions_.data() + precisions_.size()) > 0 &&
                        spread > 0,
                    "expected ", dimension() + 1, " precisions and a spread, all above 0");
  }

  [[nodiscard]] Index dimension() const { return projection_.dimension(); }

  [[nodiscard]] Matrix<Scalar> project(const MatrixView<Scalar>& samples,
                                       const Execution& policy = {}) const {
    return projection_.project(samples, policy);
  }

  /// The coordinates of each sample, and how unlike the training samples it is.
  [[nodiscard]] Examined examine(const MatrixView<Scalar>& samples, const Execution& policy = {}) const {
    Examined result{project(samples, policy),
                    kernels::squared_norms(kernels::offsets(samples, projection_.mean()))};
    Vector<Scalar> weighted(dimension());
    for (Index j = 0; j < samples.cols(); ++j) {
      const Scalar* const y = &result.coordinates(0, j);
      std::transform(y, y + dimension(), precisions_.data(), weighted.data(), std::multiplies{});
      const Scalar outside = std::max<Scalar>(result.novelty[j] - kernels::dot(y, y, dimension()), 0);
      const Scalar distance =
          kernels::dot(y, weighted.data(), dimension()) + outside * precisions_[dimension()];
      result.novelty[j] = (std::log1p(distance) - centre_) / spread_;
    }
    return result;
  }

  void save(Writer& out) const { out.write(projection_, precisions_, centre_, spread_); }

  static NoveltyModel load(Reader& in) {
    return {in.read<QuantisedProjection<Scalar>>(), in.read<Vector<Scalar>>(), in.read<Scalar>(),
            in.read<Scalar>()};
  }

 private:
  QuantisedProjection<Scalar> projection_;
  Vector<Scalar> precisions_;
  Scalar centre_;
  Scalar spread_;
};

/// The projection is kept in 8 bits.
struct NoveltyPca {
  Pca pca{};  ///< Chooses the subspace.

  static std::string tag() { return "novelty-pca"; }

  template <class Scalar>
  [[nodiscard]] NoveltyModel<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    const PcaModel<Scalar> exact = pca.fit(samples, policy);
    const Scalar least = exact.total_variance() / static_cast<Scalar>(1000 * samples.rows());
    Vector<Scalar> variances(exact.dimension() + 1);
    variances << exact.variances(),
        (exact.total_variance() - exact.variances().sum()) /
            static_cast<Scalar>(std::max<Index>(samples.rows() - exact.dimension(), 1));
    const Vector<Scalar> precisions = variances.cwiseMax(least).cwiseInverse();
    const QuantisedProjection<Scalar> projection(exact, policy);

    Vector<Scalar> logs = NoveltyModel<Scalar>(projection, precisions, 0, 1).examine(samples, policy).novelty;
    const Scalar centre = logs.mean();
    kernels::shift(logs.data(), -centre, logs.size());
    const Scalar spread =
        kernels::norm(logs.data(), logs.size()) / std::sqrt(static_cast<Scalar>(logs.size()));
    return {projection, precisions, centre, std::max(spread, static_cast<Scalar>(1e-3))};
  }
};

}  // namespace lineament
