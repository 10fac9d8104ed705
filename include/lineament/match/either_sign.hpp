// Matching a probe or its negative, whichever is closer.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/core/revision.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// What `EitherSign` fits.
template <class Store, class Scalar>
class EitherSignStore : public Declares<traits_of<Store>.without_shortcuts(/*passes_on_revise=*/true)> {
 public:
  /// Takes over the inner store.
  explicit EitherSignStore(Store store) : store_(std::move(store)) {}

  [[nodiscard]] Index people() const { return store_.people(); }
  [[nodiscard]] bool calibratable() const requires MayDrift<Store> { return lineament::calibratable(store_); }
  [[nodiscard]] std::optional<double> perfect_score() const requires Bounded<Store> {
    return lineament::perfect_score(store_);
  }
  [[nodiscard]] std::optional<ScoreAnchors> score_anchors() const requires Anchored<Store> {
    return lineament::score_anchors(store_);
  }

  void enrol(const Matrix<Scalar>& samples, Labels labels, const Execution& policy = {}) {
    store_.enrol(samples, labels, policy);
  }

  void forget(Index person) { store_.forget(person); }
  void revise(const Revision& revision) requires Revisable<Store> { store_.revise(revision); }

  [[nodiscard]] Matrix<Scalar> score(const Matrix<Scalar>& probes, const Execution& policy = {}) const {
    return store_.score(probes, policy).cwiseMax(store_.score(Matrix<Scalar>(-probes), policy));
  }

  void save(Writer& out) const { out.write(store_); }
  static EitherSignStore load(Reader& in) { return EitherSignStore(in.read<Store>()); }

 private:
  Store store_;
};

/// Wraps a `Matcher`, for features that change sign when an image is inverted.
template <class Inner>
struct EitherSign {
  Inner matcher{};  ///< Scores both signs.

  static std::string tag() { return "either-sign(" + std::string(Inner::tag()) + ")"; }

  template <class Scalar>
  requires Matcher<Inner, Scalar>
  [[nodiscard]] auto fit(const Matrix<Scalar>& samples, Labels labels, const Execution& policy = {}) const
      -> EitherSignStore<ModelOf<Inner, Matrix<Scalar>>, Scalar> {
    return EitherSignStore<ModelOf<Inner, Matrix<Scalar>>, Scalar>(matcher.fit(samples, labels, policy));
  }

  /// See `ReadsRuns`.
  [[nodiscard]] EitherSign with_runs(Index length) const requires ReadsRuns<Inner> {
    return {matcher.with_runs(length)};
  }
};

template <class Inner>
EitherSign(Inner) -> EitherSign<Inner>;

}  // namespace lineament
