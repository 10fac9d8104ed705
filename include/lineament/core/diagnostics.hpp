// Says which member keeps a part from meeting its concept. Each check is true if the concept holds.
#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include <lineament/core/concepts.hpp>

namespace lineament::detail {

template <class Recipe, class Batch>
concept Fittable = Supervised<Recipe, Batch> || Unsupervised<Recipe, Batch>;

/// Planes only for a recipe that takes nothing else.
template <class Recipe, class Scalar>
using BatchFor = std::conditional_t<!Fittable<Recipe, Matrix<Scalar>> && Fittable<Recipe, Planes<Scalar>>,
                                    Planes<Scalar>, Matrix<Scalar>>;

// Flags, not concepts, so that a failed assertion is not followed by pages of notes.
// clang-format off
template <class Model, class Scalar>
inline constexpr bool has_centres = requires(const Model model) { { model.centres() } -> std::convertible_to<Matrix<Scalar>>; };
template <class Model, class Batch>
inline constexpr bool has_assign = requires(const Model model, Batch x) { { model.assign(x, Execution()) } -> std::same_as<std::vector<Index>>; };
template <class Model, class Batch>
inline constexpr bool has_predict = requires(const Model model, Batch x) { { model.predict(x, Execution()) } -> std::same_as<Batch>; };
template <class Model>
inline constexpr bool has_dimension = requires(const Model model) { { model.dimension() } -> std::convertible_to<Index>; };
template <class Model, class Scalar, class Batch>
inline constexpr bool has_project = requires(const Model model, Batch x) { { model.project(x, Execution()) } -> std::same_as<Matrix<Scalar>>; };
template <class Store, class Batch>
inline constexpr bool has_enrol = requires(Store store, Batch x) { store.enrol(x, Labels(), Execution()); };
template <class Store>
inline constexpr bool has_forget = requires(Store store) { store.forget(Index()); };
template <class Store>
inline constexpr bool has_people = requires(const Store store) { { store.people() } -> std::convertible_to<Index>; };
template <class Store, class Scalar, class Batch>
inline constexpr bool has_score = requires(const Store store, Batch x) { { store.score(x, Execution()) } -> std::same_as<Matrix<Scalar>>; };
// clang-format on

template <class Recipe, class Scalar>
consteval bool check_clusterer() {
  constexpr bool fits = Unsupervised<Recipe, Matrix<Scalar>>;
  static_assert(fits, "lineament: a Clusterer needs fit(samples, policy) const");
  if constexpr (fits) {
    using Model = ModelOf<Recipe, Matrix<Scalar>>;
    static_assert(has_centres<Model, Scalar>, "lineament: a Clusterer's model needs centres() const");
    static_assert(
        has_assign<Model, Matrix<Scalar>>,
        "lineament: a Clusterer's model needs assign(samples, policy) const, giving a std::vector<Index>");
  }
  return Clusterer<Recipe, Scalar>;
}

template <class Recipe, class Scalar>
consteval bool check_regressor() {
  constexpr bool fits = requires { typename MapOf<Recipe, Scalar>; };
  static_assert(fits, "lineament: a Regressor needs fit(inputs, targets, policy) const");
  if constexpr (fits) {
    static_assert(has_predict<MapOf<Recipe, Scalar>, Matrix<Scalar>>,
                  "lineament: a Regressor's model needs predict(inputs, policy) const, giving a Matrix");
  }
  return Regressor<Recipe, Scalar>;
}

template <class Recipe, class Scalar, class Batch = BatchFor<Recipe, Scalar>>
consteval bool check_subspace() {
  constexpr bool fits = Fittable<Recipe, Batch>;
  static_assert(
      fits,
      "lineament: a SubspaceModel needs fit(samples, policy) const, or fit(samples, labels, policy) const");
  if constexpr (fits) {
    using Model = ModelOf<Recipe, Batch>;
    static_assert(has_dimension<Model>, "lineament: a SubspaceModel's model needs dimension() const");
    static_assert(has_project<Model, Scalar, Batch>,
                  "lineament: a SubspaceModel's model needs project(samples, policy) const, giving a Matrix");
  }
  return SubspaceModel<Recipe, Scalar, Batch>;
}

template <class Recipe, class Scalar>
consteval bool check_matcher() {
  constexpr bool fits = Supervised<Recipe, Matrix<Scalar>>;
  static_assert(fits, "lineament: a Matcher needs fit(samples, labels, policy) const");
  if constexpr (fits) {
    using Store = ModelOf<Recipe, Matrix<Scalar>>;
    static_assert(bool{std::copyable<Store>}, "lineament: a Matcher's store must be copyable and assignable");
    static_assert(has_enrol<Store, Matrix<Scalar>>,
                  "lineament: a Matcher's store needs enrol(samples, labels, policy)");
    static_assert(has_forget<Store>, "lineament: a Matcher's store needs forget(person)");
    static_assert(has_people<Store>, "lineament: a Matcher's store needs people() const");
    static_assert(has_score<Store, Scalar, Matrix<Scalar>>,
                  "lineament: a Matcher's store needs score(probes, policy) const, giving a Matrix");
  }
  return Matcher<Recipe, Scalar>;
}

}  // namespace lineament::detail
