// A pipeline's subspace models, once fitted. Their input, the features, is a batch of images or of vectors.
#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/diagnostics.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament::detail {

/// A column for each sample.
template <class Features>
auto& vectors_of(Features& features) {
  if constexpr (requires { features.pixels; }) {
    return features.pixels;
  } else {
    return features;
  }
}

template <class Scalar>
Matrix<Scalar> select_features(const Matrix<Scalar>& features, const std::vector<Index>& chosen,
                               const Execution& policy) {
  return select_columns(features, chosen, policy);
}

template <class Scalar>
Planes<Scalar> select_features(const Planes<Scalar>& features, const std::vector<Index>& chosen,
                               const Execution& policy) {
  return {features.size, select_columns(features.pixels, chosen, policy)};
}

/// The size of the images in training, or the length of the vectors.
class FeatureShape {
 public:
  template <class Scalar>
  explicit FeatureShape(const Planes<Scalar>& images)
      : width_(images.size.width), length_(images.size.height) {}

  template <class Scalar>
  explicit FeatureShape(const Matrix<Scalar>& vectors) : width_(1), length_(vectors.rows()) {}

  template <class Scalar>
  void require_of(const Planes<Scalar>& images) const {
    const Size size{width_, length_};
    require(images.size == size, "expected ", size, " images, as in training, got ", images.size);
  }

  template <class Scalar>
  void require_of(const Matrix<Scalar>& vectors) const {
    require(vectors.rows() == length_, "expected samples of ", length_, " values, got ", vectors.rows());
  }

  /// It is only ever compared, so it needs no limit.
  void save(Writer& out) const { out.write(width_, length_); }
  static FeatureShape load(Reader& in) { return {in.read<Index>(), in.read<Index>()}; }

 private:
  FeatureShape(Index width, Index length) : width_(width), length_(length) {}

  Index width_;
  Index length_;
};

template <class Scalar, class Recipes>
class Projections;

template <class Scalar, class... Recipes>
class Projections<Scalar, std::tuple<Recipes...>> {
  using Models = std::tuple<ModelOf<Recipes, BatchFor<Recipes, Scalar>>...>;

 public:
  static constexpr bool empty = sizeof...(Recipes) == 0;
  static constexpr bool affine = (Affine<ModelOf<Recipes, BatchFor<Recipes, Scalar>>> && ...);

  /// Fits each recipe to the coordinates of the one before, and leaves the last in `coordinates`. With no
  /// recipe it leaves them alone, so that the features are not copied.
  template <class Features>
  static Projections fit(const std::tuple<Recipes...>& recipes, const Features& features, Labels labels,
                         Matrix<Scalar>& coordinates, const Execution& policy) {
    const Matrix<Scalar>* vectors = &vectors_of(features);
    [[maybe_unused]] const auto fit_next = [&]<class Recipe>(const Recipe& recipe) {
      auto fitted = lineament::fit_and_project(recipe, input_of<Recipe>(features, *vectors), labels, policy);
      vectors = &(coordinates = std::move(fitted.coordinates));
      return std::move(fitted.model);
    };
    Models models = std::apply([&](const auto&... recipe) { return Models{fit_next(recipe)...}; }, recipes);
    return {FeatureShape(features), vectors->rows(), std::move(models)};
  }

  [[nodiscard]] Index dimension() const { return dimension_; }
  [[nodiscard]] const FeatureShape& shape() const { return shape_; }

  /// The matcher, told of the last stage's runs if it reads any.
  template <class Part>
  [[nodiscard]] Part adapted(const Part& matcher) const {
    if constexpr (ReadsRuns<Part> && !empty) {
      const auto& last = std::get<sizeof...(Recipes) - 1>(models_);
      if constexpr (GivesRuns<std::remove_cvref_t<decltype(last)>>)
        return matcher.with_runs(last.run_length());
    }
    return matcher;
  }

  template <class Features>
  [[nodiscard]] Matrix<Scalar> project(Features features, const Execution& policy) const {
    shape_.require_of(features);
    Matrix<Scalar>& vectors = vectors_of(features);
    std::apply(
        [&](const auto&... model) {
          ((vectors = model.project(input_of<Recipes>(features, vectors), policy)), ...);
        },
        models_);
    require(vectors.rows() == dimension_, "expected the stages to give ", dimension_, " values, got ",
            vectors.rows());
    return std::move(vectors);
  }

  void save(Writer& out) const { out.write(shape_, dimension_, models_); }
  static Projections load(Reader& in) {
    return {in.read<FeatureShape>(), in.read<Index>(), in.read<Models>()};
  }

 private:
  Projections(FeatureShape shape, Index dimension, Models models)
      : shape_(shape), dimension_(dimension), models_(std::move(models)) {}

  /// Only the first model can need the rows and columns of images.
  template <class Recipe, class Features>
  static const auto& input_of([[maybe_unused]] const Features& features,
                              [[maybe_unused]] const Matrix<Scalar>& vectors) {
    if constexpr (SubspaceModel<Recipe, Scalar>) {
      return vectors;
    } else {
      return features;
    }
  }

  FeatureShape shape_;
  Index dimension_;
  Models models_;
};

}  // namespace lineament::detail
