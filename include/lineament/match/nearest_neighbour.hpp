// The matcher that gives each person the score of their nearest template.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include <lineament/core/archive.hpp>
#include <lineament/core/concepts.hpp>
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
    owners_.enrol(labels, samples.cols(), [&] { templates_.append(prepared(samples, policy)); });
  }

  void forget(Index person) {
    owners_.forget(person, [&](const auto& is_theirs) { templates_.erase_if(is_theirs); });
  }

  [[nodiscard]] Matrix<Scalar> score(const MatrixView<Scalar>& probes, const Execution& policy = {}) const {
    const Matrix<Scalar> ready = prepared(probes, policy);
    return owners_.best<Scalar>(metric_.scores(templates_, MatrixView<Scalar>(ready), policy));
  }

  void save(Writer& out) const { out.write(length_, metric_, owners_, templates_.columns()); }

  static Neighbours load(Reader& in) {
    Neighbours result{in.read<Index>(), in.read<Metric>()};
    result.owners_ = in.read<Owners>();
    const auto templates = in.read<Matrix<Scalar>>();
    Reader::expect(
        templates.cols() == result.owners_.templates() && templates.rows() == result.templates_.depth(),
        "templates of the metric's length, and an owner for each");
    result.templates_.append(templates);
    return result;
  }

 private:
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
