// What a matcher's store may promise beyond its concept. Calibration and search rely on these promises, so
// they are declared in one place, where the compiler checks their spelling.
#pragma once

#include <optional>

namespace lineament {

/// A store that declares nothing promises nothing.
struct MatcherTraits {
  /// A person's score depends on their own templates alone.
  bool pairwise = false;
  /// The store keeps more of the training samples than their templates.
  bool learns = true;
  /// It has `perfect_score()`, which no probe can pass. Calibration is much tighter with that.
  bool bounded = false;
  /// Its scale moves from fit to fit, so it has `score_anchors()`, which lets calibration compare fits.
  bool anchored = false;
  /// Strangers' scores may move as people come and go. It has `calibratable()`, which is false if they do.
  bool may_drift = false;
  /// It has `top_k(probes, k, policy)`, which finds the best people of `score` sooner.
  bool finds_top_k = false;
  /// It has `score_of(person, probes, policy)`, which finds one row of `score` sooner.
  bool scores_one = false;
  /// It has `revise(Revision)`, so a gallery can erase single templates and merge people.
  bool revisable = false;

  /// For a store that wraps another and changes its scores, so that the other's shortcuts no longer hold.
  [[nodiscard]] constexpr MatcherTraits without_shortcuts(bool passes_on_revise = false) const {
    return {pairwise, learns, bounded, anchored, may_drift, false, false, revisable && passes_on_revise};
  }
};

/// The base class by which a store declares its traits:
/// `class Means : public Declares<MatcherTraits{.pairwise = true}>`.
template <MatcherTraits Traits>
struct Declares {};

/// Two points that fix the scale of a store's scores.
struct ScoreAnchors {
  double identical = 0;  ///< Between a sample and itself.
  double typical = 0;    ///< The mean between different training samples.
};

namespace detail {

template <MatcherTraits Traits>
consteval MatcherTraits declared_by(const Declares<Traits>* /*store*/) {
  return Traits;
}

/// A trait that a store shows as a member would be ignored, and the store calibrated wrongly.
template <class Store>
consteval MatcherTraits checked_traits() {
  constexpr bool has_members = requires { Store::pairwise; }
  || requires { Store::learns; };
  static_assert(!has_members,
                "lineament: declare `pairwise` and `learns` by deriving from Declares<MatcherTraits{...}>");
  if constexpr (requires(const Store* store) { detail::declared_by(store); })
    return declared_by(static_cast<const Store*>(nullptr));
  return {};
}

}  // namespace detail

/// What a store declares, or the defaults.
template <class Store>
inline constexpr MatcherTraits traits_of = detail::checked_traits<Store>();

/// A store that declares `pairwise`.
template <class Store>
concept Pairwise = traits_of<Store>
.pairwise;

/// A store that does not deny `learns`.
template <class Store>
concept Learning = traits_of<Store>
.learns;

/// A store that declares `bounded`.
template <class Store>
concept Bounded = traits_of<Store>
.bounded;

/// A store that declares `anchored`.
template <class Store>
concept Anchored = traits_of<Store>
.anchored;

/// A store that declares `may_drift`.
template <class Store>
concept MayDrift = traits_of<Store>
.may_drift;

/// A store that declares `finds_top_k`.
template <class Store>
concept FindsTopK = traits_of<Store>
.finds_top_k;

/// A store that declares `scores_one`.
template <class Store>
concept ScoresOne = traits_of<Store>
.scores_one;

/// A store that declares `revisable`.
template <class Store>
concept Revisable = traits_of<Store>
.revisable;

/// The score that no probe can pass, if the store has one.
template <class Store>
std::optional<double> perfect_score([[maybe_unused]] const Store& store) {
  constexpr bool has_member = requires { store.perfect_score(); };
  static_assert(has_member || !Bounded<Store>,
                "lineament: a store that declares .bounded needs perfect_score() const");
  static_assert(
      !has_member || Bounded<Store>,
      "lineament: a store with perfect_score() must derive from Declares<MatcherTraits{.bounded = true}>");
  if constexpr (has_member) return store.perfect_score();
  return std::nullopt;
}

/// The store's anchors, if it has any.
template <class Store>
std::optional<ScoreAnchors> score_anchors([[maybe_unused]] const Store& store) {
  constexpr bool has_member = requires { store.score_anchors(); };
  static_assert(has_member || !Anchored<Store>,
                "lineament: a store that declares .anchored needs score_anchors() const");
  static_assert(
      !has_member || Anchored<Store>,
      "lineament: a store with score_anchors() must derive from Declares<MatcherTraits{.anchored = true}>");
  if constexpr (has_member) return store.score_anchors();
  return std::nullopt;
}

/// False if the store's scores for strangers move as people come and go, so that no threshold holds.
template <class Store>
bool calibratable([[maybe_unused]] const Store& store) {
  constexpr bool has_member = requires { store.calibratable(); };
  static_assert(has_member || !MayDrift<Store>,
                "lineament: a store that declares .may_drift needs calibratable() const");
  static_assert(
      !has_member || MayDrift<Store>,
      "lineament: a store with calibratable() must derive from Declares<MatcherTraits{.may_drift = true}>");
  if constexpr (has_member) return store.calibratable();
  return true;
}

}  // namespace lineament
