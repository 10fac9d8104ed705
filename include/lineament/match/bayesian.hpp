// The Bayesian matcher of Moghaddam, Wahid and Pentland (1998), or probabilistic subspace analysis (PSA).
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/algebra/moments.hpp>
#include <lineament/match/difference_density.hpp>
#include <lineament/match/nearest_neighbour.hpp>

namespace lineament {

/// Samples are whitened once under each density, so that a comparison is one squared distance for each.
template <class Scalar>
class BayesianMetric {
  using Density = DifferenceDensity<Scalar>;

 public:
  static constexpr bool fitted = true;

  /// `densities` holds the intrapersonal one, and for the posterior the extrapersonal one too.
  BayesianMetric(Vector<Scalar> mean, std::vector<Density> densities, ScoreAnchors anchors)
      : mean_(std::move(mean)), densities_(std::move(densities)), anchors_(anchors) {
    detail::require((densities_.size() == 1 || densities_.size() == 2) &&
                        densities_.front().length() == mean_.size() &&
                        densities_.back().length() == mean_.size(),
                    "expected one or two densities over ", mean_.size(), " values");
  }

  /// The likelihood is added, and the extrapersonal one taken off.
  static Scalar sign_of(Index density) { return density == 0 ? 1 : -1; }

  [[nodiscard]] ScoreAnchors score_anchors() const { return anchors_; }

  [[nodiscard]] std::optional<double> perfect_score() const {
    return densities_.size() == 1 ? std::optional<double>(static_cast<Scalar>(anchors_.identical))
                                  : std::nullopt;
  }

  void prepare(Matrix<Scalar>& samples, const Execution& policy) const {
    kernels::require_length<Scalar>(samples, mean_.size());
    const Matrix<Scalar> centred = kernels::offsets<Scalar>(samples, mean_);
    samples.resize(std::ssize(densities_) * mean_.size(), centred.cols());
    for (Index i = 0; i < std::ssize(densities_); ++i) {
      const Matrix<Scalar> white = detail::at(densities_, i).whiten(centred, policy);
      for (Index j = 0; j < white.cols(); ++j)
        std::copy_n(&white(0, j), white.rows(), &samples(i * white.rows(), j));
    }
  }

  [[nodiscard]] Matrix<Scalar> scores(const kernels::Panels<Scalar>& templates,
                                      const MatrixView<Scalar>& probes, const Execution& policy) const {
    Matrix<Scalar> result =
        Matrix<Scalar>::Constant(templates.rows(), probes.cols(), static_cast<Scalar>(anchors_.identical));
    for (Index i = 0; i < std::ssize(densities_); ++i) {
      const auto squares = kernels::all_pairs<kernels::SquaredDifferenceTerm, Scalar>(
          templates, probes.middleRows(i * mean_.size(), mean_.size()), policy, i * mean_.size());
      kernels::add_scaled(result.data(), -sign_of(i) / 2, squares.data(), result.size());
    }
    return result;
  }

  void save(Writer& out) const { out.write(mean_, densities_, anchors_.identical, anchors_.typical); }

  static BayesianMetric load(Reader& in) {
    return {
        in.read<Vector<Scalar>>(), in.read<std::vector<Density>>(), {in.read<double>(), in.read<double>()}};
  }

 private:
  Vector<Scalar> mean_;
  std::vector<Density> densities_;
  ScoreAnchors anchors_;
};

/// What the Bayesian matcher scores by.
enum class BayesianScore {
  likelihood,  // log P(difference | same person)
  posterior,   // the log odds of the same person, given the difference: above 0 if that is the likelier
};

/// Intrapersonal differences have twice the pooled covariance within people, and extrapersonal ones twice
/// the total covariance. With one sample a person, both are taken as isotropic, so ranks are Euclidean.
struct Bayesian {
  Index components = 20;  ///< The principal components of each density.
  BayesianScore score = BayesianScore::likelihood;

  /// For the posterior: the chance beforehand that two samples show the same person.
  double prior = 0.5;

  static std::string tag() { return "bayesian"; }

  template <class Scalar>
  [[nodiscard]] Neighbours<BayesianMetric<Scalar>, Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                                               const Execution& policy = {}) const {
    const Centred<Scalar> all(samples);
    const Matrix<Scalar> means = group_means(all.exact(), classes_of(labels, all.count()));
    Matrix<Scalar> within = all.exact();
    for (Index i = 0; i < all.count(); ++i)
      kernels::add_scaled<Scalar>(&within(0, i), -1, &means(0, detail::at(labels, i)), all.length());
    return fit_to(all, Centred<Scalar>(within), means.cols(), policy);
  }

  template <class Scalar>
  [[nodiscard]] Neighbours<BayesianMetric<Scalar>, Scalar> fit(const Moments<Scalar>& stream,
                                                               const Execution& policy = {}) const {
    return fit_to(stream.total(policy), Scatter<Scalar>(stream.spread(), stream.within()), stream.classes(),
                  policy);
  }

 private:
  template <class Samples, class Scalar = typename Samples::Scalar>
  [[nodiscard]] Neighbours<BayesianMetric<Scalar>, Scalar> fit_to(const Samples& all, const Samples& within,
                                                                  Index classes,
                                                                  const Execution& policy) const {
    using Density = DifferenceDensity<Scalar>;
    detail::checked_components(components);
    detail::require(prior > 0 && prior < 1, "expected a prior between 0 and 1, got ", prior);
    const auto as_it_is = [](const Matrix<Scalar>& values) -> const Matrix<Scalar>& { return values; };
    const Scalar scatter = scatter_after(as_it_is, all);
    all.require_variation(scatter, "The Bayesian matcher");
    const bool varies = scatter_after(as_it_is, within) > std::numeric_limits<Scalar>::epsilon() * scatter;
    const Scalar variance = 2 * scatter / static_cast<Scalar>(all.length()) /
                            static_cast<Scalar>(all.count());  // of a difference

    std::vector densities{varies ? Density::fit(within, all.count() - classes, components, policy)
                                 : Density::isotropic(all.length(), variance / 4)};
    double peak = densities[0].log_peak();
    if (score == BayesianScore::posterior) {
      densities.push_back(varies ? Density::fit(all, all.count() - 1, components, policy)
                                 : Density::isotropic(all.length(), variance));
      peak += std::log(prior / (1 - prior)) - densities[1].log_peak();
    }

    // Over pairs of samples, the mean of |T a - T b|^2 / 2 is the variance of T x.
    ScoreAnchors anchors{peak, peak};
    for (Index i = 0; i < std::ssize(densities); ++i) {
      const auto whiten = [&](const Matrix<Scalar>& values) {
        return detail::at(densities, i).whiten(values, policy);
      };
      anchors.typical -=
          static_cast<double>(BayesianMetric<Scalar>::sign_of(i) * scatter_after(whiten, all)) /
          static_cast<double>(all.count() - 1);
    }
    return Neighbours<BayesianMetric<Scalar>, Scalar>(all.length(),
                                                      {all.mean(), std::move(densities), anchors});
  }

  /// The trace of T Z Z^T T^T, for the linear map T.
  template <class Map, class Scalar>
  static Scalar scatter_after(const Map& map, const Centred<Scalar>& z) {
    const Vector<Scalar> norms = kernels::squared_norms(map(z.exact()));
    return static_cast<Scalar>(std::accumulate(norms.data(), norms.data() + norms.size(), 0.0));
  }

  template <class Map, class Scalar>
  static Scalar scatter_after(const Map& map, const Scatter<Scalar>& z) {
    return map(kernels::transposed(map(z.moments({})))).trace();
  }
};

}  // namespace lineament
