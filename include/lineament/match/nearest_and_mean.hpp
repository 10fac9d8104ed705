// The matcher that goes by both a person's nearest template and their mean one.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/match/nearest_neighbour.hpp>

namespace lineament {

/// What `NearestAndMean` fits.
template <class Scalar>
class NearestAndMeanStore
    : public Declares<MatcherTraits{
          .pairwise = true, .learns = false, .bounded = true, .finds_top_k = true, .revisable = true}> {
 public:
  /// `sums` has the sum of each person's unit templates.
  NearestAndMeanStore(Neighbours<Cosine, Scalar> nearest, Matrix<Scalar> sums)
      : nearest_(std::move(nearest)) {
    detail::require(sums.cols() == people() && sums.rows() == nearest_.length(), "expected a mean of ",
                    nearest_.length(), " values for each of ", people(), " people");
    commit(std::move(sums), [] {});
  }

  [[nodiscard]] Index people() const { return nearest_.people(); }
  [[nodiscard]] std::optional<double> perfect_score() const { return Cosine::perfect_score(); }

  void enrol(const MatrixView<Scalar>& samples, Labels labels, const Execution& policy = {}) {
    kernels::require_samples(samples, sums_.rows());
    const Index newcomers = count_classes(labels, samples.cols(), people()) - people();
    Matrix<Scalar> sums = joined_columns<Scalar>(sums_, Matrix<Scalar>::Zero(sums_.rows(), newcomers));
    const Matrix<Scalar> units = directions(samples);
    for (Index j = 0; j < units.cols(); ++j)
      kernels::add_scaled<Scalar>(&sums(0, detail::at(labels, j)), 1, &units(0, j), units.rows());
    commit(std::move(sums), [&] { nearest_.enrol(samples, labels, policy); });
  }

  void forget(Index person) { revise(Revision::of_all(person, nearest_.templates_of(person).cols())); }

  void revise(const Revision& revision) {
    const Matrix<Scalar> own = nearest_.templates_of(revision.person);
    revision.require_valid(people(), own.cols());
    Matrix<Scalar> sums = sums_;
    std::fill_n(&sums(0, revision.person), sums.rows(), 0);
    for (Index j = 0; j < own.cols(); ++j) {
      if (!revision.erases(j))
        kernels::add_scaled<Scalar>(&sums(0, revision.heir.value_or(revision.person)), 1, &own(0, j),
                                    own.rows());
    }
    std::vector<Index> staying = detail::numbers_from(0, people());
    if (revision.removes_person(own.cols())) std::erase(staying, revision.person);
    commit(select_columns(sums, staying), [&] { nearest_.revise(revision); });
  }

  [[nodiscard]] Matrix<Scalar> score(const MatrixView<Scalar>& probes, const Execution& policy = {}) const {
    kernels::require_length(probes, sums_.rows());
    const Matrix<Scalar> nearest = nearest_.score(probes, policy);
    return (nearest + Cosine::scores<Scalar>(means_, directions(probes), policy)) *
           Scalar{0.5};  // ARMv7 divides roughly
  }

  /// Exactly the best of `score`. The nearest templates are searched for a few more people than are wanted,
  /// and that settles it if nobody else could make up the gap with their mean.
  [[nodiscard]] std::vector<TopK> top_k(const MatrixView<Scalar>& probes, Index top,
                                        const Execution& policy = {}) const {
    const Index listed = 4 * std::min(top, people());
    if (!nearest_.prefilters(probes.cols(), listed, policy)) return top_k_in(score(probes, policy), top);
    std::vector<TopK> found = nearest_.top_k(probes, listed, policy);
    Matrix<Scalar> means = Cosine::scores<Scalar>(means_, directions(probes), policy);
    for (Index j = 0; j < means.cols(); ++j) {
      TopK& best = detail::at(found, j);
      const auto last_nearest = static_cast<Scalar>(best.back().score);
      for (auto& [person, value] : best)
        value = static_cast<double>((static_cast<Scalar>(value) + std::exchange(means(person, j), -8)) / 2);
      keep_best(best, top);
      if (best.back().score <= static_cast<double>((last_nearest + means.col(j).maxCoeff()) / 2))
        best.clear();
    }
    fill_gaps(found, [&](const std::vector<Index>& open) {
      return top_k_in(score(select_columns<Scalar>(probes, open), policy), top);
    });
    return found;
  }

  void save(Writer& out) const { out.write(nearest_, sums_); }
  static NearestAndMeanStore load(Reader& in) {
    return {in.read<Neighbours<Cosine, Scalar>>(), in.read<Matrix<Scalar>>()};
  }

 private:
  static Matrix<Scalar> directions(Matrix<Scalar> vectors) {
    Cosine::prepare(vectors, {});
    return vectors;
  }

  /// Everything that can throw comes before the first assignment.
  template <class Change>
  void commit(Matrix<Scalar> sums, const Change& change_nearest) {
    kernels::Panels<Scalar> means(directions(sums));
    change_nearest();
    sums_ = std::move(sums);
    means_ = std::move(means);
  }

  Neighbours<Cosine, Scalar> nearest_;
  Matrix<Scalar> sums_;  // of each person's unit templates
  kernels::Panels<Scalar> means_;
};

/// The mean of two cosines. The nearest template follows a change of pose, and the mean one is less noisy.
struct NearestAndMean {
  static std::string tag() { return "nearest-and-mean"; }

  template <class Scalar>
  [[nodiscard]] NearestAndMeanStore<Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                                const Execution& policy = {}) const {
    return {NearestNeighbour<Cosine>{}.fit(samples, labels, policy), Matrix<Scalar>(samples.rows(), 0)};
  }
};

}  // namespace lineament
