// The matcher that gives each person the score of their nearest template.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/kernels/coded_rows.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/match/metrics.hpp>
#include <lineament/match/template_labels.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// The store of any matcher whose metric compares two samples at a time.
template <class Metric, class Scalar>
class Neighbours : public Declares<MatcherTraits{.pairwise = true,
                                                 .learns = Metric::fitted,
                                                 .bounded = true,
                                                 .anchored = Metric::fitted,
                                                 .finds_top_k = true,
                                                 .scores_one = true,
                                                 .revisable = true}> {
 public:
  /// For samples of `length` values.
  explicit Neighbours(Index length, Metric metric = {}) : length_(length), metric_(std::move(metric)) {
    detail::require(length >= 1, "expected templates of at least 1 value, got ", length);
    templates_ = kernels::Panels<Scalar>(prepared(Matrix<Scalar>(length, 0), {}).rows());
  }

  /// Of a sample.
  [[nodiscard]] Index length() const { return length_; }
  [[nodiscard]] Index people() const { return labels_.people(); }
  [[nodiscard]] std::optional<double> perfect_score() const { return metric_.perfect_score(); }
  [[nodiscard]] std::optional<ScoreAnchors> score_anchors() const requires(Metric::fitted) {
    return metric_.score_anchors();
  }

  void enrol(const MatrixView<Scalar>& samples, Labels labels, const Execution& policy = {}) {
    labels_.enrol(labels, samples.cols(), [&] { append(samples, policy); });
  }

  void forget(Index person) { revise(labels_.without(person)); }

  void revise(const Revision& revision) {
    labels_.revise(revision, [&](Index i) {
      templates_.erase(i);
      if (coded()) codes_.erase(i);
    });
  }

  /// The person's templates as the metric has prepared them, in the order of their enrolment.
  [[nodiscard]] Matrix<Scalar> templates_of(Index person) const {
    return templates_.select(labels_.templates_of(person)).columns();
  }

  [[nodiscard]] Matrix<Scalar> score(const MatrixView<Scalar>& probes, const Execution& policy = {}) const {
    return score_all(prepared(probes, policy), policy);
  }

  /// One row of `score`.
  [[nodiscard]] Matrix<Scalar> score_of(Index person, const MatrixView<Scalar>& probes,
                                        const Execution& policy = {}) const {
    const auto own = templates_.select(labels_.templates_of(person));
    return compare(own, prepared(probes, policy), policy).colwise().maxCoeff();
  }

  /// Whether `top_k` goes by the codes.
  [[nodiscard]] bool prefilters(Index probes, Index top, const Execution& policy) const {
    return coded() && people() > 0 && pays(list_length(top, policy), probes, policy);
  }

  /// Exactly the best of `score`.
  [[nodiscard]] std::vector<TopK> top_k(const MatrixView<Scalar>& probes, Index top,
                                        const Execution& policy = {}) const {
    const Matrix<Scalar> ready = prepared(probes, policy);
    if constexpr (has_bound) {
      if (prefilters(ready.cols(), top, policy)) return prefiltered(ready, std::min(top, people()), policy);
    }
    return top_k_in(score_all(ready, policy), top);
  }

  void save(Writer& out) const { out.write(length_, metric_, labels_, templates_); }

  static Neighbours load(Reader& in) {
    Neighbours result{in.read<Index>(), in.read<Metric>()};
    result.labels_ = in.read<TemplateLabels>();
    const Index depth = result.templates_.depth();
    result.templates_ = in.read<kernels::Panels<Scalar>>();
    Reader::expect(
        result.templates_.rows() == result.labels_.templates() && result.templates_.depth() == depth,
        "templates of the metric's length, and an owner for each");
    if (result.coded()) result.codes_.follow(result.templates_);
    return result;
  }

 private:
  static constexpr bool has_bound = requires { Metric::best_beyond(0.0); };

  [[nodiscard]] bool coded() const {
    return has_bound && templates_.depth() <= kernels::CodedRows<Scalar>::max_depth;
  }

  /// A stretch at a time, so that there is never a second copy of them all.
  void append(const MatrixView<Scalar>& samples, const Execution& policy) {
    kernels::require_length(samples, length_);
    const Index kept = templates_.rows();
    templates_.reserve(kept + samples.cols());
    try {
      Execution().run_blocks(samples.cols(), 1024, [&](Index first, Index count) {
        templates_.append(prepared(samples.middleCols(first, count), policy));
      });
      if (coded()) codes_.follow(templates_);
    } catch (...) {
      while (templates_.rows() > kept) templates_.erase(templates_.rows() - 1);
      throw;
    }
  }

  [[nodiscard]] Matrix<Scalar> score_all(const MatrixView<Scalar>& ready, const Execution& policy) const {
    return labels_.best<Scalar>(compare(templates_, ready, policy));
  }

  /// A metric is never given an empty matrix, whose rows it might take at offsets from null.
  [[nodiscard]] Matrix<Scalar> compare(const kernels::Panels<Scalar>& templates,
                                       const MatrixView<Scalar>& ready, const Execution& policy) const {
    return ready.cols() == 0 ? Matrix<Scalar>(templates.rows(), 0) : metric_.scores(templates, ready, policy);
  }

  /// More templates leave more within the rounding. A device is quickest with the short list that it can
  /// rank.
  [[nodiscard]] Index list_length(Index top, const Execution& policy) const {
    const Index spare = 11 + (policy.searches() ? 0 : std::lround(std::cbrt(labels_.templates())));
    return std::min(top, people()) * detail::ceil_div(labels_.templates(), people()) + spare;
  }

  /// On the host, picking out one template costs as much as scoring many in a row, and a batch scores more.
  [[nodiscard]] bool pays(Index length, Index probes, const Execution& policy) const {
    return policy.searches() || length <= labels_.templates() / (probes < 4 ? 32 : 128);
  }

  /// A shortlist, then a longer one for the probes that it does not settle, and at last every template.
  [[nodiscard]] std::vector<TopK> prefiltered(const Matrix<Scalar>& ready, Index top,
                                              const Execution& policy) const {
    std::vector<TopK> found(detail::to_size(ready.cols()));
    for (const Index length : {list_length(top, policy), 16 * list_length(top, policy)}) {
      fill_gaps(found, [&](const std::vector<Index>& open) {
        std::vector<TopK> more(open.size());
        if (!pays(length, std::ssize(open), policy)) return more;
        const auto lists =
            codes_.nearest(select_columns(ready, open), std::min(length, labels_.templates()), policy);
        for (std::size_t i = 0; i < open.size(); ++i)
          more[i] = settled(lists[i], ready.col(open[i]), top, policy);
        return more;
      });
    }
    fill_gaps(found, [&](const std::vector<Index>& open) {
      return top_k_in(score_all(select_columns(ready, open), policy), top);
    });
    return found;
  }

  /// Scores ever more of the list, until the last of the candidates beats whatever the rest can score.
  /// Failing that, it gives nobody.
  [[nodiscard]] TopK settled(const kernels::Shortlist& list, const MatrixView<Scalar>& probe, Index top,
                             const Execution& policy) const {
    const double rounding = 4 * static_cast<double>(templates_.depth() + 4) *
                            static_cast<double>(std::numeric_limits<Scalar>::epsilon());
    TopK best;
    for (Index done = 0; done < std::ssize(list.rows);) {
      const Index count = std::min(std::max<Index>(done, 16), std::ssize(list.rows) - done);
      const std::vector<Index> rows(list.rows.begin() + done, list.rows.begin() + done + count);
      labels_.update(best, rows, metric_.scores(templates_.select(rows), probe, policy), top);
      done += count;
      const double rest = Metric::best_beyond(detail::at(list.beyond, done - 1));
      const double threshold = rest + rounding * std::max(std::abs(rest), Metric::perfect_score());
      if (done == labels_.templates() || (std::ssize(best) == top && best.back().score > threshold))
        return best;
    }
    return {};
  }

  [[nodiscard]] Matrix<Scalar> prepared(const MatrixView<Scalar>& samples, const Execution& policy) const {
    kernels::require_samples(samples, length_);
    Matrix<Scalar> result = samples;
    if constexpr (requires { metric_.prepare(result, policy); }) metric_.prepare(result, policy);
    return result;
  }

  Index length_;
  Metric metric_;
  TemplateLabels labels_;
  kernels::Panels<Scalar> templates_;
  kernels::CodedRows<Scalar> codes_;  // of the same, if `coded()`
};

/// `Metric` is `Euclidean`, `SummedEuclidean`, `Cosine`, `WaryCosine` or `ChiSquare`.
template <class Metric = Euclidean>
struct NearestNeighbour {
  Metric metric{};  ///< Compares two samples.

  static std::string tag() { return "nearest(" + std::string(Metric::name) + ")"; }

  template <class Scalar>
  [[nodiscard]] Neighbours<Metric, Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                               const Execution& /*policy*/ = {}) const {
    kernels::require_training_samples<Scalar>(samples);
    count_classes(labels, samples.cols());
    return Neighbours<Metric, Scalar>(samples.rows(), metric);
  }

  /// See `ReadsRuns`.
  [[nodiscard]] NearestNeighbour with_runs(Index length) const requires ReadsRuns<Metric> {
    return {metric.with_runs(length)};
  }
};

}  // namespace lineament
