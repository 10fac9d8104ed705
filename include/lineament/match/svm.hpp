// A linear support vector machine for each person, against the rest.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/algebra/centred.hpp>
#include <lineament/core/columns.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/match/metrics.hpp>
#include <lineament/match/svm_solver.hpp>
#include <lineament/match/template_labels.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

template <class Scalar>
class SvmStore;

/// Samples are centred and scaled to a mean squared norm of 1, and get a last value of 1 for the bias.
struct LinearSvm {
  /// The weight of the squared hinge loss, against |w|^2 / 2.
  double cost = 10;

  /// The plain margin classifies best, but rises for strangers as people leave, so a gallery cannot name by
  /// it. This scores by the cosine between the probe and w instead, without the bias, and with each value in
  /// units of its spread in training.
  bool standardise = false;

  static std::string tag() { return "linear-svm"; }

  template <class Scalar>
  [[nodiscard]] SvmStore<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                     const Execution& /*policy*/ = {}) const {
    count_classes(labels, samples.cols());
    const Centred<Scalar> centred(samples);
    const auto count = static_cast<Scalar>(samples.cols());
    Vector<Scalar> variances = kernels::squared_norms(kernels::transposed(centred.exact())) / count;
    centred.require_variation(variances.sum() * count, "An SVM");
    return {*this, centred.mean(), std::move(variances)};
  }

  void save(Writer& out) const { out.write(cost, standardise); }
  static LinearSvm load(Reader& in) { return {in.read<double>(), in.read<bool>()}; }
};

/// Keeps the templates, and after each change solves again those machines whose margin it touched. So the
/// machines are always those of the people enrolled now.
template <class Scalar>
class SvmStore : public Declares<MatcherTraits{.bounded = true, .may_drift = true, .revisable = true}> {
 public:
  /// With nobody in it, for samples with this mean and these variances.
  SvmStore(LinearSvm options, Vector<Scalar> mean, Vector<Scalar> variances)
      : options_(options),
        mean_(std::move(mean)),
        variances_(std::move(variances)),
        total_(variances_.sum()),
        templates_(mean_.size() + 1, 0),
        weights_(templates_),
        scorers_(mean_.size() + 1) {
    detail::require(options.cost >= 1e-6 && options.cost <= 1e6, "expected a cost from 1e-6 to 1e6, got ",
                    options.cost);
    detail::require(variances_.size() == mean_.size() && total_ > 0, "expected a variance for each of ",
                    mean_.size(), " values");
  }

  [[nodiscard]] Index people() const { return labels_.people(); }

  [[nodiscard]] bool calibratable() const { return options_.standardise; }

  [[nodiscard]] std::optional<double> perfect_score() const {
    return options_.standardise ? std::optional(Cosine::perfect_score()) : std::nullopt;
  }

  /// A column for each person, with the bias last.
  [[nodiscard]] const Matrix<Scalar>& weights() const { return weights_; }

  void enrol(const MatrixView<Scalar>& samples, Labels labels, const Execution& policy = {}) {
    const Matrix<Scalar> added = prepared(samples);
    TemplateLabels labels_after = labels_;
    labels_after.enrol(labels, samples.cols(), [] {});
    Matrix<Scalar> weights = joined_columns<Scalar>(
        weights_, Matrix<Scalar>::Zero(weights_.rows(), labels_after.people() - people()));
    const std::vector<Index> stale = touched(weights, added, labels, policy);
    commit(std::move(labels_after), joined_columns(templates_, added), std::move(weights), stale, policy);
  }

  void forget(Index person) { revise(labels_.without(person)); }

  void revise(const Revision& revision) {
    TemplateLabels labels_after = labels_;
    std::vector<Index> kept = detail::numbers_from(0, templates_.cols());
    std::vector<Index> gone;
    labels_after.revise(revision, [&](Index i) {
      gone.push_back(std::exchange(detail::at(kept, i), kept.back()));
      kept.pop_back();
    });
    std::vector<Index> staying = detail::numbers_from(0, people());
    if (labels_after.people() < people()) std::erase(staying, revision.person);
    Matrix<Scalar> weights = select_columns(weights_, staying);
    // Corrections are rare, so they solve every machine again.
    const std::vector<Index> stale =
        revision.heir || labels_after.people() == people()
            ? detail::numbers_from(0, labels_after.people())
            : touched(weights, select_columns(templates_, gone), std::vector<Index>(gone.size(), -1), {});
    commit(std::move(labels_after), select_columns(templates_, kept), std::move(weights), stale, {});
  }

  [[nodiscard]] Matrix<Scalar> score(const MatrixView<Scalar>& probes, const Execution& policy = {}) const {
    if (options_.standardise)
      return Cosine::scores<Scalar>(scorers_, directions(prepared(probes), false), policy);
    return kernels::all_pairs<kernels::ProductTerm, Scalar>(scorers_, prepared(probes), policy);
  }

  void save(Writer& out) const { out.write(options_, mean_, variances_, labels_, templates_, weights_); }

  static SvmStore load(Reader& in) {
    SvmStore store{in.read<LinearSvm>(), in.read<Vector<Scalar>>(), in.read<Vector<Scalar>>()};
    auto [labels_after, templates, weights] =
        in.read<std::tuple<TemplateLabels, Matrix<Scalar>, Matrix<Scalar>>>();
    Reader::expect(templates.rows() == store.templates_.rows() && weights.rows() == templates.rows() &&
                       templates.cols() == labels_after.templates() &&
                       weights.cols() == labels_after.people(),
                   "an owner for each template, and a machine for each person");
    store.commit(std::move(labels_after), std::move(templates), std::move(weights), {}, {});
    return store;
  }

 private:
  [[nodiscard]] Matrix<Scalar> prepared(const MatrixView<Scalar>& samples) const {
    const Index length = mean_.size();
    kernels::require_samples(samples, length);
    const Scalar gain = 1 / std::sqrt(total_);
    Matrix<Scalar> result(length + 1, samples.cols());
    for (Index j = 0; j < samples.cols(); ++j) {
      for (Index k = 0; k < length; ++k) result(k, j) = gain * (samples(k, j) - mean_[k]);
      result(length, j) = 1;
    }
    return result;
  }

  /// The machines on whose margin, or inside it, one of the samples lies. No other's optimum depends on them.
  static std::vector<Index> touched(const Matrix<Scalar>& weights, const Matrix<Scalar>& samples,
                                    Labels labels, const Execution& policy) {
    const Matrix<Scalar> outputs = kernels::inner_products<Scalar>(samples, weights, policy);
    std::vector<Index> machines;
    for (Index person = 0; person < weights.cols(); ++person) {
      Scalar least = 2;
      for (Index i = 0; i < samples.cols(); ++i)
        least = std::min(least, detail::at(labels, i) == person ? outputs(i, person) : -outputs(i, person));
      if (least < 1 + 10 * detail::SvmSolver<Scalar>::tolerance) machines.push_back(person);
    }
    return machines;
  }

  /// Everything that can throw comes before the first assignment.
  void commit(TemplateLabels labels_after, Matrix<Scalar> templates, Matrix<Scalar> weights,
              const std::vector<Index>& stale, const Execution& policy) {
    detail::solve_svms(templates, labels_after.labels(), stale, options_.cost, weights, policy);
    scorers_ = kernels::Panels<Scalar>(options_.standardise ? directions(weights, true) : weights);
    labels_ = std::move(labels_after);
    templates_ = std::move(templates);
    weights_ = std::move(weights);
  }

  /// Unit vectors without the bias. A probe is divided by the spreads and w multiplied, which keeps w.x.
  [[nodiscard]] Matrix<Scalar> directions(Matrix<Scalar> vectors, bool are_weights) const {
    const Index length = mean_.size();
    const Scalar least = total_ / static_cast<Scalar>(1000 * length);
    for (Index j = 0; j < vectors.cols(); ++j) {
      for (Index k = 0; k < length; ++k) {
        const Scalar spread = std::sqrt(std::max(variances_[k], least) / total_);
        vectors(k, j) *= are_weights ? spread : 1 / spread;
      }
      vectors(length, j) = 0;
      kernels::normalise(&vectors(0, j), length);
    }
    return vectors;
  }

  LinearSvm options_;
  Vector<Scalar> mean_;
  Vector<Scalar> variances_;
  Scalar total_;
  TemplateLabels labels_;
  Matrix<Scalar> templates_;
  Matrix<Scalar> weights_;
  kernels::Panels<Scalar> scorers_;
};

}  // namespace lineament
