// A chain of stages, checked at compile time:  Restorer?  ImageFilter*  Descriptor?  SubspaceModel*  Matcher.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <lineament/core/concepts.hpp>

namespace lineament {
namespace detail {

/// In the order in which they may follow each other.
enum class Role { restorer, filter, descriptor, image_subspace, subspace, matcher, none };

template <class Stage, class Scalar>
consteval Role role_for() {
  if (Restorer<Stage, Scalar>) return Role::restorer;
  if (ImageFilter<Stage, Scalar>) return Role::filter;
  if (Descriptor<Stage, Scalar>) return Role::descriptor;
  if (SubspaceModel<Stage, Scalar>) return Role::subspace;
  if (SubspaceModel<Stage, Scalar, Planes<Scalar>>) return Role::image_subspace;
  return Matcher<Stage, Scalar> ? Role::matcher : Role::none;
}

template <class Stage>
consteval Role role_of() {
  if constexpr (role_for<Stage, float>() != Role::none) {
    return role_for<Stage, float>();
  } else {
    return role_for<Stage, double>();
  }
}

constexpr bool takes_images(Role role) { return role < Role::subspace; }

/// A class of its own, so that the compiler's message names the stage at fault.
template <class Stage, class Next>
struct Link {
  static constexpr Role from = role_of<Stage>();
  static constexpr Role to = role_of<Next>();
  static_assert(from != Role::matcher, "lineament: a Matcher must be the last stage of a pipeline");
  static_assert(to != Role::restorer, "lineament: a Restorer must be the first stage of a pipeline");
  static_assert(from <= Role::filter || from >= Role::matcher || !takes_images(to),
                "lineament: a stage that needs images follows one that gives vectors");
};

template <class Stage, class... Rest>
consteval void check_stages() {
  static_assert(
      role_of<Stage>() != Role::none,
      "lineament: a stage must be an ImageFilter, a Descriptor, a SubspaceModel, a Matcher or a Restorer");
  if constexpr (sizeof...(Rest) == 0) {
    static_assert(role_of<Stage>() >= Role::matcher, "lineament: a pipeline must end with a Matcher");
  } else {
    [[maybe_unused]] const Link<Stage, std::tuple_element_t<0, std::tuple<Rest...>>> link;
    check_stages<Rest...>();
  }
}

template <std::size_t First, std::size_t End, class Tuple>
auto slice(const Tuple& tuple) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return std::tuple{std::get<First + I>(tuple)...};
  }
  (std::make_index_sequence<End - First>{});
}

}  // namespace detail

template <class... Stages>
class Pipeline {
  static_assert((detail::check_stages<Stages...>(), true));
  static constexpr std::array roles{detail::role_of<Stages>()...};
  static constexpr std::size_t first_fixed = roles.front() == detail::Role::restorer ? 1 : 0;
  static constexpr std::size_t fixed_end =
      (std::size_t{detail::role_of<Stages>() <= detail::Role::descriptor} + ...);
  static constexpr std::size_t last = sizeof...(Stages) - 1;

 public:
  static constexpr std::string_view name = "custom";

  /// Otherwise the pipeline takes vectors, such as a neural network's embeddings.
  static constexpr bool takes_images = detail::takes_images(roles.front());

  /// A restorer aside.
  template <class Stage>
  static constexpr bool begins_with =
      std::same_as<std::tuple_element_t<first_fixed, std::tuple<Stages...>>, Stage>;

  explicit Pipeline(Stages... stages) : stages_(std::move(stages)...) {}

  [[nodiscard]] const Pipeline& pipeline() const { return *this; }

  [[nodiscard]] auto restorers() const { return detail::slice<0, first_fixed>(stages_); }

  /// The leading stages that have nothing to learn.
  [[nodiscard]] auto fixed_stages() const { return detail::slice<first_fixed, fixed_end>(stages_); }
  [[nodiscard]] auto subspaces() const { return detail::slice<fixed_end, last>(stages_); }
  [[nodiscard]] auto matcher() const { return std::get<last>(stages_); }

  /// What a model file records of the stages, such as "resize > pca > nearest(cosine)".
  static std::string tag() { return detail::tags_of<Stages...>(" > "); }

 private:
  std::tuple<Stages...> stages_;
};

template <class Stage, class... Rest>
Pipeline<Stage, Rest...> pipeline(Stage first, Rest... rest) {
  return Pipeline<Stage, Rest...>(std::move(first), std::move(rest)...);
}

/// Something to train: a pipeline, or a named set of options that makes one.
template <class Recipe>
concept Trainable = requires(const Recipe recipe) {
  { Recipe::name } -> std::convertible_to<std::string_view>;
  recipe.pipeline().takes_images;
};

template <Trainable Recipe>
using PipelineOf = std::remove_cvref_t<decltype(std::declval<const Recipe&>().pipeline())>;

}  // namespace lineament
