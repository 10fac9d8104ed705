// A chain of stages, checked at compile time:  Restorer?  ImageFilter*  Descriptor?  SubspaceModel*  Matcher?
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/diagnostics.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/pipeline/fitter.hpp>
#include <lineament/pipeline/roles.hpp>
#include <lineament/serial/model_kind.hpp>

namespace lineament {

namespace detail {

template <std::size_t First, class Tuple, std::size_t... I>
std::tuple<std::tuple_element_t<First + I, Tuple>...> slice([[maybe_unused]] const Tuple& tuple,
                                                            std::index_sequence<I...> /*places*/) {
  return {std::get<First + I>(tuple)...};
}

template <std::size_t First, std::size_t End, class Tuple>
using Slice = decltype(slice<First>(std::declval<Tuple>(), std::make_index_sequence<End - First>{}));

}  // namespace detail

/// A part like any other: a `Matcher` if its last stage is one, and otherwise a `SubspaceModel`. Make one
/// with `pipeline`.
template <class... Stages>
class Pipeline {
  static_assert(detail::check_stages<Stages...>());

  using All = std::tuple<Stages...>;

  template <detail::Role Last>
  static constexpr std::size_t up_to = (std::size_t{detail::role_of<Stages>() <= Last} + ...);
  static constexpr std::size_t restorers_end = up_to<detail::Role::restorer>;
  static constexpr std::size_t fixed_end = up_to<detail::Role::descriptor>;
  static constexpr std::size_t subspaces_end = up_to<detail::Role::subspace>;

 public:
  /// The restorer, or none.
  using Restorers = detail::Slice<0, restorers_end, All>;
  /// The stages that have nothing to learn.
  using Fixed = detail::Slice<restorers_end, fixed_end, All>;
  /// The subspace models.
  using Subspaces = detail::Slice<fixed_end, subspaces_end, All>;
  /// The last stage.
  using Last = std::tuple_element_t<sizeof...(Stages) - 1, All>;
  /// What `train` fits it with.
  template <class Scalar>
  using Fitter = detail::PipelineFitter<Scalar, Pipeline>;

  static constexpr std::string_view name = "custom";
  /// Otherwise the pipeline takes vectors, such as a neural network's embeddings.
  static constexpr bool takes_images = up_to<detail::Role::image_subspace> > 0;
  /// Whether the fixed stages give images, and not vectors.
  static constexpr bool has_image_features = takes_images && fixed_end == up_to<detail::Role::filter>;
  /// Whether the last stage is a `Matcher`.
  static constexpr bool has_matcher = subspaces_end < sizeof...(Stages);
  /// Whether the first stage, a restorer aside, is a `Resize`.
  static constexpr bool resizes =
      std::same_as<std::tuple_element_t<restorers_end, std::tuple<Stages..., void>>, Resize>;

  /// Of the stages in order.
  explicit Pipeline(Stages... stages) : stages_(std::move(stages)...) {}

  /// Itself, so that it is `Trainable`.
  [[nodiscard]] const Pipeline& pipeline() const { return *this; }
  /// A copy of the restorer, if there is one.
  [[nodiscard]] Restorers restorers() const { return part<0, restorers_end>(); }
  /// A copy of the stages that have nothing to learn.
  [[nodiscard]] Fixed fixed_stages() const { return part<restorers_end, fixed_end>(); }
  /// A copy of the subspace models' recipes.
  [[nodiscard]] Subspaces subspaces() const { return part<fixed_end, subspaces_end>(); }
  /// The last stage.
  [[nodiscard]] const Last& last() const { return std::get<sizeof...(Stages) - 1>(stages_); }

  /// Fits each stage in turn. The labels may be empty if no stage needs them.
  template <class Scalar>
  requires(!takes_images) [[nodiscard]] typename Fitter<Scalar>::Model
      fit(const Matrix<Scalar>& vectors, Labels labels, const Execution& policy = {}) const {
    return fit_all<Scalar>(vectors, vectors.cols(), labels, policy);
  }

  /// The same, for images of one size.
  template <class Scalar>
  requires takes_images [[nodiscard]] typename Fitter<Scalar>::Model fit(const Planes<Scalar>& images,
                                                                         Labels labels,
                                                                         const Execution& policy = {}) const {
    detail::require(images.pixels.rows() == images.size.area(), "expected ", images.size, " images, got ",
                    images.pixels.rows(), " pixels each");
    return fit_all<Scalar>(images, images.count(), labels, policy);
  }

  /// The same, for images of any sizes.
  template <class Scalar = float>
  requires takes_images [[nodiscard]] typename Fitter<Scalar>::Model fit(const ImageBatch& images,
                                                                         Labels labels,
                                                                         const Execution& policy = {}) const {
    return fit_all<Scalar>(images, images.count(), labels, policy);
  }

  /// The same, with no labels.
  template <class Batch>
  requires(!has_matcher) [[nodiscard]] auto fit(const Batch& samples, const Execution& policy = {}) const
      -> decltype(this->fit(samples, Labels{}, policy)) {
    return fit(samples, Labels{}, policy);
  }

  /// What a model file records of the stages, such as "resize > pca > nearest(cosine)".
  static std::string tag() { return detail::tags_of<Stages...>(" > "); }

 private:
  template <std::size_t First, std::size_t End>
  [[nodiscard]] auto part() const {
    return detail::slice<First>(stages_, std::make_index_sequence<End - First>{});
  }

  template <class Scalar, class Batch>
  [[nodiscard]] auto fit_all(const Batch& samples, Index count, Labels labels,
                             const Execution& policy) const {
    if (!labels.empty()) count_classes(labels, count);
    const std::vector<Index> all = detail::numbers_from(0, count);
    return Fitter<Scalar>(*this, samples, all, policy).fit(all, labels, 0, policy);
  }

  All stages_;
};

/// Chains the stages. Those that do not fit together fail to compile, with a message that begins
/// "lineament:".
template <class Stage, class... Rest>
auto pipeline([[maybe_unused]] Stage first, [[maybe_unused]] Rest... rest) {
  if constexpr (detail::check_stages<Stage, Rest...>())
    return Pipeline<Stage, Rest...>(std::move(first), std::move(rest)...);
}

/// The pipeline or ensemble that a recipe makes.
template <class Recipe>
using PipelineOf = std::remove_cvref_t<decltype(std::declval<const Recipe&>().pipeline())>;

/// Something to `train`: a pipeline, an ensemble, or a named set of options.
template <class Recipe>
concept Trainable = std::convertible_to<decltype(Recipe::name), std::string_view>;

/// What a model file says of a recipe that has a `pipeline()`.
template <Trainable Recipe, class Scalar>
ModelKind kind_of() {
  return ModelKind::of<Scalar>(Recipe::name, PipelineOf<Recipe>::tag());
}

}  // namespace lineament
