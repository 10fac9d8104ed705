// The stages of a pipeline that learn, once fitted: its subspace models and its template store.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include <lineament/core/concepts.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament::detail {

/// Vectors travel between stages as images one pixel wide.
template <class Scalar>
Planes<Scalar> as_planes(Matrix<Scalar> vectors) {
  return {{1, vectors.rows()}, std::move(vectors)};
}

template <class Stage, class Scalar>
const auto& batch_for(const Planes<Scalar>& features) {
  if constexpr (SubspaceModel<Stage, Scalar>) {
    return features.pixels;
  } else {
    return features;
  }
}

template <class Scalar, class Subspaces, class Match>
class FittedStages;

template <class Scalar, class... Subspaces, class Match>
class FittedStages<Scalar, std::tuple<Subspaces...>, Match> {
 public:
  using Store = ModelOf<Match, Matrix<Scalar>>;
  using Models = std::tuple<ModelOf<Subspaces, decltype(batch_for<Subspaces>(Planes<Scalar>{}))>...>;

  /// Whether anything but the templates derives from the training samples.
  static constexpr bool learns = sizeof...(Subspaces) > 0 || Learning<Store>;

  /// Fits to all the features, and enrols the first `enrolled` of them.
  static FittedStages fit(const std::tuple<Subspaces...>& subspaces, const Match& matcher,
                          const Planes<Scalar>& features, Labels labels, Index enrolled,
                          const Execution& policy) {
    const Planes<Scalar>* current = &features;  // borrowed at first, so that the training data is not copied
    Planes<Scalar> projected;
    [[maybe_unused]] const auto fit_one = [&]<class Stage>(const Stage& stage) {
      auto fitted = lineament::fit_and_project(stage, batch_for<Stage>(*current), labels, policy);
      projected = as_planes<Scalar>(std::move(fitted.coordinates));
      current = &projected;
      return std::move(fitted.model);
    };
    Models models = std::apply([&](const auto&... stage) { return Models{fit_one(stage)...}; }, subspaces);
    const Matrix<Scalar>& vectors = current->pixels;
    Store store = matcher.fit(vectors, labels, policy);
    store.enrol(vectors.leftCols(enrolled), labels.first(to_size(enrolled)), policy);
    return {features.size, vectors.rows(), std::move(models), std::move(store)};
  }

  /// The length of the vectors that reach the matcher.
  [[nodiscard]] Index dimension() const { return dimension_; }
  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] Store& store() { return store_; }

  void require_shape(Size shape) const {
    if (shape_.width == 1 && shape.width == 1)
      require(shape == shape_, "expected samples of ", shape_.height, " values, got ", shape.height);
    require(shape == shape_, "expected ", shape_, " images, as in training, got ", shape);
  }

  [[nodiscard]] Matrix<Scalar> project(Planes<Scalar> features, const Execution& policy) const {
    require_shape(features.size);
    const auto pass = [&](const auto&... model) {
      ((features = as_planes<Scalar>(model.project(batch_for<Subspaces>(features), policy))), ...);
    };
    std::apply(pass, models_);
    require(features.size.area() == dimension_, "expected the stages to give ", dimension_, " values, got ",
            features.size.area());
    return std::move(features.pixels);
  }

  /// The shape is only ever compared, and a vector may be longer than a stored `Size`.
  void save(Writer& out) const { out.write(shape_.width, shape_.height, dimension_, models_, store_); }

  static FittedStages load(Reader& in) {
    return {{in.read<Index>(), in.read<Index>()}, in.read<Index>(), in.read<Models>(), in.read<Store>()};
  }

 private:
  FittedStages(Size shape, Index dimension, Models models, Store store)
      : shape_(shape), dimension_(dimension), models_(std::move(models)), store_(std::move(store)) {}

  Size shape_;
  Index dimension_;
  Models models_;
  Store store_;
};

}  // namespace lineament::detail
