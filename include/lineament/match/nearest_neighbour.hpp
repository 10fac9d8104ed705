// Nearest-neighbour matching: a person scores as well as their closest template.
#pragma once

#include <string>
#include <utility>

#include <lineament/core/archive.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/match/metrics.hpp>
#include <lineament/match/owners.hpp>

namespace lineament {

template <class Metric, class Scalar>
class Neighbours {
 public:
  static constexpr bool learns = false;

  /// For templates of `length` values.
  explicit Neighbours(Index length) : templates_(length) {
    detail::require(length >= 1, "expected templates of at least 1 value, got ", length);
  }

  [[nodiscard]] Index people() const { return owners_.people(); }
  static constexpr double perfect_score() { return Metric::perfect; }

  void enrol(const MatrixView<Scalar>& samples, Labels labels, const Execution& /*policy*/ = {}) {
    owners_.enrol(labels, samples.cols(), [&] { templates_.append(prepared(samples)); });
  }

  void forget(Index person) {
    owners_.forget(person, [&](const auto& is_theirs) { templates_.erase_if(is_theirs); });
  }

  [[nodiscard]] Matrix<Scalar> score(const MatrixView<Scalar>& probes, const Execution& policy = {}) const {
    Matrix<Scalar> sums =
        kernels::all_pairs<typename Metric::Term, Scalar>(templates_, prepared(probes), policy);
    Metric::to_scores(sums);
    return owners_.best(sums);
  }

  void save(Writer& out) const { out.write(owners_, templates_.columns()); }

  static Neighbours load(Reader& in) {
    auto owners = in.read<Owners>();
    const auto templates = in.read<Matrix<Scalar>>();
    Reader::expect(templates.cols() == owners.templates(), "an owner for each template");
    Neighbours result(templates.rows());
    result.owners_ = std::move(owners);
    result.templates_.append(templates);
    return result;
  }

 private:
  [[nodiscard]] Matrix<Scalar> prepared(const MatrixView<Scalar>& samples) const {
    kernels::require_samples(samples, templates_.depth());
    Matrix<Scalar> result = samples;
    Metric::prepare(result);
    return result;
  }

  Owners owners_;
  kernels::Panels<Scalar> templates_;
};

/// `Metric` is `Euclidean`, `Cosine` or `ChiSquare`.
template <class Metric = Euclidean>
struct NearestNeighbour {
  static std::string tag() { return "nearest(" + std::string(Metric::name) + ")"; }

  template <class Scalar>
  [[nodiscard]] Neighbours<Metric, Scalar> fit(const Matrix<Scalar>& samples, Labels labels,
                                               const Execution& /*policy*/ = {}) const {
    kernels::require_training_samples<Scalar>(samples);
    class_sizes(labels, samples.cols());
    return Neighbours<Metric, Scalar>(samples.rows());
  }
};

}  // namespace lineament
