// What a part must offer. A recipe holds settings only; its const `fit` returns a separate model.
// The checks in <lineament/testing/laws.hpp> test the behaviour that a concept cannot state.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/core/matcher_traits.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// Turns an image into another, with nothing to learn.
template <class Stage, class Scalar = float>
concept ImageFilter = requires(const Stage stage, const Plane<Scalar> image) {
  { stage.filter(image) } -> std::same_as<Plane<Scalar>>;
};

/// A filter that also gives other views of a training image, numbered from 1, for the fit alone.
template <class Stage, class Scalar = float>
concept Augmenter = ImageFilter<Stage, Scalar> &&
    requires(const Stage stage, const Plane<Scalar> image, Index number) {
  { stage.views_for(number) } -> std::convertible_to<Index>;
  { stage.filter(image, number) } -> std::same_as<Plane<Scalar>>;
};

/// Turns an image into a vector, with nothing to learn.
template <class Stage, class Scalar = float>
concept Descriptor = requires(const Stage stage, const Plane<Scalar> image) {
  { stage.describe(image) } -> std::same_as<Vector<Scalar>>;
};

/// A filter or model whose result for a weighted mean of inputs is that mean of their results, but for
/// rounding.
template <class Stage>
concept Affine = Stage::affine;

/// Groups samples. The model has one centre per column, and assigns any sample to one of them.
template <class Recipe, class Scalar = float>
concept Clusterer = requires(const Recipe recipe, const Matrix<Scalar> samples, const Execution policy) {
  { recipe.fit(samples, policy).centres() } -> std::convertible_to<Matrix<Scalar>>;
  { recipe.fit(samples, policy).assign(samples, policy) } -> std::same_as<std::vector<Index>>;
};

/// Learns a map from each column of the inputs to the same column of the targets.
template <class Recipe, class Scalar = float>
concept Regressor = requires(const Recipe recipe, const Matrix<Scalar> samples, const Execution policy) {
  { recipe.fit(samples, samples, policy).predict(samples, policy) } -> std::same_as<Matrix<Scalar>>;
};

/// The model that a `Regressor` fits.
template <class Recipe, class Scalar>
using MapOf = decltype(std::declval<const Recipe&>().fit(Matrix<Scalar>(), Matrix<Scalar>(), Execution()));

/// Learns from faces of the size `high` to restore the detail that a small one has lost.
template <class Recipe, class Scalar = float>
concept Restorer = requires(const Recipe recipe, const Planes<Scalar> faces, Labels labels,
                            const Plane<Scalar> face, const Execution policy) {
  { recipe.high } -> std::convertible_to<Size>;
  { recipe.fit(faces, labels, policy).restore(face, policy) } -> std::same_as<Plane<Scalar>>;
};

template <class Recipe, class Batch>
concept Supervised = requires(const Recipe recipe, const Batch batch, Labels labels, const Execution policy) {
  recipe.fit(batch, labels, policy);
};

template <class Recipe, class Batch>
concept Unsupervised = requires(const Recipe recipe, const Batch batch, const Execution policy) {
  recipe.fit(batch, policy);
};

/// Fits a recipe of either kind, giving it the labels if it takes them.
template <class Recipe, class Batch>
requires Supervised<Recipe, Batch>
auto fit(const Recipe& recipe, const Batch& batch, Labels labels, const Execution& policy = {})
    -> decltype(recipe.fit(batch, labels, policy)) {
  return recipe.fit(batch, labels, policy);
}

/// The same, for a recipe that takes no labels.
template <class Recipe, class Batch>
requires(!Supervised<Recipe, Batch>) auto fit(const Recipe& recipe, const Batch& batch, Labels /*labels*/,
                                              const Execution& policy = {})
    -> decltype(recipe.fit(batch, policy)) {
  return recipe.fit(batch, policy);
}

/// The model that a recipe fits to a batch.
template <class Recipe, class Batch>
using ModelOf = decltype(lineament::fit(std::declval<Recipe>(), std::declval<Batch>(), Labels{}));

/// Learns to map samples, seen or not, to `dimension()` coordinates. `Batch` is Planes<Scalar> for a
/// recipe that needs the rows and columns of an image.
template <class Recipe, class Scalar = float, class Batch = Matrix<Scalar>>
concept SubspaceModel = requires(const ModelOf<Recipe, Batch> model, const Batch batch,
                                 const Execution policy) {
  { model.dimension() } -> std::convertible_to<Index>;
  { model.project(batch, policy) } -> std::same_as<Matrix<Scalar>>;
};

/// A model, and the coordinates of the samples that it was fitted to.
template <class Model, class Scalar>
struct Projected {
  Model model;                 ///< As `fit` gives it.
  Matrix<Scalar> coordinates;  ///< A column for each sample.
};

/// `fit`, then `project`. A recipe that learns the coordinates on its way may offer this as a member.
template <class Recipe, class Batch>
auto fit_and_project(const Recipe& recipe, const Batch& batch, Labels labels, const Execution& policy = {}) {
  if constexpr (requires { recipe.fit_and_project(batch, labels, policy); }) {
    return recipe.fit_and_project(batch, labels, policy);
  } else {
    auto model = lineament::fit(recipe, batch, labels, policy);
    auto coordinates = model.project(batch, policy);
    return Projected<decltype(model), typename decltype(coordinates)::Scalar>{std::move(model),
                                                                              std::move(coordinates)};
  }
}

/// The templates of people numbered from 0: the one kind of model that changes.
///  - `enrol` adds each sample to the person of its label. The next free numbers add new people.
///  - `forget` erases a person, and those after move down by one.
///  - `score` has a row per person and a column per probe. Larger means more alike.
///  - A call that throws changes nothing.
template <class Store, class Scalar = float, class Batch = Matrix<Scalar>>
concept TemplateStore = std::copyable<Store> &&
    requires(Store store, const Store frozen, const Batch samples, Labels labels, const Execution policy) {
  store.enrol(samples, labels, policy);
  store.forget(Index{});
  { frozen.people() } -> std::convertible_to<Index>;
  { frozen.score(samples, policy) } -> std::same_as<Matrix<Scalar>>;
};

/// Learns from labelled samples how to compare. The result is a store with nobody in it yet.
/// `Batch` is `Planes<Scalar>` for a pipeline over images.
template <class Recipe, class Scalar = float, class Batch = Matrix<Scalar>>
concept Matcher = Supervised<Recipe, Batch> && TemplateStore<ModelOf<Recipe, Batch>, Scalar, Batch>;

namespace detail {

/// What a model file records of several parts.
template <class... Parts>
std::string tags_of(std::string_view separator) {
  static_assert((requires { Parts::tag(); } && ...),
                "lineament: to be saved or loaded, every stage needs a static tag()");
  std::string joined;
  (joined.append(joined.empty() ? "" : separator).append(Parts::tag()), ...);
  return joined;
}

}  // namespace detail
/// A fitted stage whose vectors are made of equal runs of values, such as the columns of a matrix.
template <class Model>
concept GivesRuns = requires(const Model model) {
  { model.run_length() } -> std::same_as<Index>;
};

/// A matcher that compares run by run. A pipeline tells it their length, if the stage before `GivesRuns`.
template <class Part>
concept ReadsRuns = requires(const Part part) {
  { part.with_runs(Index{}) } -> std::same_as<Part>;
};

}  // namespace lineament
