// The matcher that gives each person the score of their nearest template.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/archive.hpp>
#include <lineament/core/concepts.hpp>
#include <lineament/kernels/coded_rows.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/match/metrics.hpp>
#include <lineament/match/owners.hpp>

namespace lineament {

/// The store of any matcher whose metric compares two samples at a time.
template <class Metric, class Scalar>
class Neighbours {
 public:
  static constexpr bool pairwise = true;
  static constexpr bool learns = requires { requires Metric::learns; };

  /// For samples of `length` values.
  explicit Neighbours(Index length, Metric metric = {}) : length_(length), metric_(std::move(metric)) {
    detail::require(length >= 1, "expected templates of at least 1 value, got ", length);
    templates_ = kernels::Panels<Scalar>(prepared(Matrix<Scalar>(length, 0), {}).rows());
  }

  [[nodiscard]] Index people() const { return owners_.people(); }
  [[nodiscard]] std::optional<double> perfect_score() const { return lineament::perfect_score(metric_); }
  [[nodiscard]] std::optional<ScoreAnchors> score_anchors() const {
    return lineament::score_anchors(metric_);
  }

  void enrol(const MatrixView<Scalar>& samples, Labels labels, const Execution& policy = {}) {
    owners_.enrol(labels, samples.cols(), [&] { append(prepared(samples, policy)); });
  }

  void forget(Index person) {
    owners_.forget(person, [&](const auto& is_theirs) {
      templates_.erase_if(is_theirs);
      codes_.erase_if(is_theirs);
    });
  }

  [[nodiscard]] Matrix<Scalar> score(const MatrixView<Scalar>& probes, const Execution& policy = {}) const {
    return score_all(prepared(probes, policy), policy);
  }

  /// Whether `leaders` goes by the codes. On the host, a few templates are scored sooner than they are
  /// sifted.
  [[nodiscard]] bool sifts(const Execution& policy) const {
    return coded() && owners_.templates() >= (policy.searches() ? 1 : 2048);
  }

  /// Exactly the best of `score`.
  [[nodiscard]] std::vector<Leaders> leaders(const MatrixView<Scalar>& probes, Index top,
                                             const Execution& policy = {}) const {
    const Matrix<Scalar> ready = prepared(probes, policy);
    if constexpr (bounded) {
      if (sifts(policy)) return sift(ready, std::min(top, people()), policy);
    }
    return leaders_in(score_all(ready, policy), top);
  }

  void save(Writer& out) const { out.write(length_, metric_, owners_, templates_.columns()); }

  static Neighbours load(Reader& in) {
    Neighbours result{in.read<Index>(), in.read<Metric>()};
    result.owners_ = in.read<Owners>();
    const auto templates = in.read<Matrix<Scalar>>();
    Reader::expect(
        templates.cols() == result.owners_.templates() && templates.rows() == result.templates_.depth(),
        "templates of the metric's length, and an owner for each");
    result.append(templates);
    return result;
  }

 private:
  static constexpr bool bounded = requires { Metric::best_beyond(0.0); };

  [[nodiscard]] bool coded() const {
    return bounded && templates_.depth() <= kernels::CodedRows<Scalar>::max_depth;
  }

  void append(const Matrix<Scalar>& ready) {
    templates_.append(ready);
    try {
      if (coded()) codes_.follow(templates_);
    } catch (...) {
      templates_.erase_if([kept = templates_.rows() - ready.cols()](Index i) { return i >= kept; });
      throw;
    }
  }

  [[nodiscard]] Matrix<Scalar> score_all(const MatrixView<Scalar>& ready, const Execution& policy) const {
    return owners_.best<Scalar>(metric_.scores(templates_, ready, policy));
  }

  /// A shortlist, then a longer one for the probes that it does not settle, and at last every template.
  [[nodiscard]] std::vector<Leaders> sift(const Matrix<Scalar>& ready, Index top,
                                          const Execution& policy) const {
    std::vector<Leaders> found(detail::to_size(ready.cols()));
    std::vector<Index> open = detail::numbers_from(0, ready.cols());
    // More templates leave more within the rounding. A device is quickest with the short list that it can
    // rank.
    const Index spare = 11 + (policy.searches() ? 0 : std::lround(std::cbrt(owners_.templates())));
    const Index first_length = top * detail::ceil_div(owners_.templates(), people()) + spare;
    for (const Index length : {first_length, 16 * first_length}) {
      if (open.empty()) break;
      const auto lists =
          codes_.nearest(select_columns(ready, open), std::min(length, owners_.templates()), policy);
      for (std::size_t i = 0; i < open.size(); ++i)
        detail::at(found, open[i]) = settled(lists[i], ready.col(open[i]), top, policy);
      std::erase_if(open, [&](Index probe) { return !detail::at(found, probe).empty(); });
    }
    for (const Index probe : open)
      detail::at(found, probe) = leaders_in(score_all(ready.col(probe), policy), top).front();
    return found;
  }

  /// Nobody, unless the last of the leaders beats whatever a template off the list can score.
  [[nodiscard]] Leaders settled(const kernels::Shortlist& list, const MatrixView<Scalar>& probe, Index top,
                                const Execution& policy) const {
    const Leaders best =
        owners_.leaders(list.rows, metric_.scores(templates_.select(list.rows), probe, policy), top);
    const double rest = Metric::best_beyond(list.beyond);
    const double rounding = 4 * static_cast<double>(templates_.depth() + 4) *
                            static_cast<double>(std::numeric_limits<Scalar>::epsilon());
    const bool beats =
        std::ssize(best) == top &&
        best.back().score > rest + rounding * std::max(std::abs(rest), Metric::perfect_score());
    return beats || std::ssize(list.rows) == owners_.templates() ? best : Leaders();
  }

  [[nodiscard]] Matrix<Scalar> prepared(const MatrixView<Scalar>& samples, const Execution& policy) const {
    kernels::require_samples(samples, length_);
    Matrix<Scalar> result = samples;
    if constexpr (requires { metric_.prepare(result, policy); }) metric_.prepare(result, policy);
    return result;
  }

  Index length_;
  Metric metric_;
  Owners owners_;
  kernels::Panels<Scalar> templates_;
  kernels::CodedRows<Scalar> codes_;  // of the same, if `coded()`
};

/// `Metric` is `Euclidean`, `SummedEuclidean`, `Cosine`, `WaryCosine` or `ChiSquare`.
template <class Metric = Euclidean>
struct NearestNeighbour {
  Metric metric{};

  static std::string tag() { return "nearest(" + std::string(Metric::name) + ")"; }

  template <class Scalar>
  [[nodiscard]] Neighbours<Metric, Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                               const Execution& /*policy*/ = {}) const {
    kernels::require_training_samples<Scalar>(samples);
    class_sizes(labels, samples.cols());
    return Neighbours<Metric, Scalar>(samples.rows(), metric);
  }
};

}  // namespace lineament
