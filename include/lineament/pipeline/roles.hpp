// What each stage of a pipeline is, and the compile-time check that the stages fit together.
#pragma once

#include <tuple>

#include <lineament/core/diagnostics.hpp>

namespace lineament::detail {

/// In the order in which they may follow each other.
enum class Role { restorer, filter, descriptor, image_subspace, subspace, matcher, none };

template <class Stage, class Scalar>
consteval Role role_for() {
  if constexpr (Restorer<Stage, Scalar>)
    return Role::restorer;
  else if constexpr (ImageFilter<Stage, Scalar>)
    return Role::filter;
  else if constexpr (Descriptor<Stage, Scalar>)
    return Role::descriptor;
  else if constexpr (SubspaceModel<Stage, Scalar>)
    return Role::subspace;
  else if constexpr (SubspaceModel<Stage, Scalar, Planes<Scalar>>)
    return Role::image_subspace;
  else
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

/// For a type with no role: tells from the members that it has which concept was meant, and what that lacks.
template <class Stage, class Batch = BatchFor<Stage, float>>
consteval void explain_stage() {
  constexpr bool filters = requires(Stage stage, Plane<float> image) { stage.filter(image); };
  constexpr bool describes = requires(Stage stage, Plane<float> image) { stage.describe(image); };
  constexpr bool fits_if_mutable = requires(Stage stage, Batch x) { stage.fit(x, Execution()); }
  || requires(Stage stage, Batch x) { stage.fit(x, Labels(), Execution()); };
  static_assert(!filters, "lineament: an ImageFilter needs filter(plane) const, giving a Plane");
  static_assert(!describes, "lineament: a Descriptor needs describe(plane) const, giving a Vector");
  if constexpr (Fittable<Stage, Batch> && !Clusterer<Stage>) {
    using Model = ModelOf<Stage, Batch>;
    if constexpr (requires(Stage stage) { stage.high; }) {
      static_assert(bool{Restorer<Stage>},
                    "lineament: a Restorer's model needs restore(plane, policy) const, giving a Plane");
    } else if constexpr (has_enrol<Model, Batch> || has_forget<Model> || has_people<Model>) {
      check_matcher<Stage, float>();
    } else {
      check_subspace<Stage, float>();
    }
  } else if constexpr (!filters && !describes) {
    constexpr bool lacks_const = fits_if_mutable && !Clusterer<Stage>;
    static_assert(!lacks_const, "lineament: a stage's fit must be const");
    static_assert(
        lacks_const,
        "lineament: a stage must be an ImageFilter, a Descriptor, a SubspaceModel, a Matcher or a Restorer. "
        "It needs filter(plane), describe(plane), fit(samples, policy) or fit(samples, labels, policy)");
  }
}

/// Whether each stage has a role, and may follow the one before. If not, the compiler says why.
template <class Stage, class... Rest>
consteval bool check_stages() {
  constexpr Role own = role_of<Stage>();
  if constexpr (own == Role::none) {
    explain_stage<Stage>();
    return false;
  } else if constexpr (sizeof...(Rest) == 0) {
    return true;
  } else {
    constexpr Role next = role_of<std::tuple_element_t<0, std::tuple<Rest...>>>();
    constexpr bool after_matcher = own == Role::matcher;
    constexpr bool late_restorer = next == Role::restorer;
    constexpr bool images_after_vectors = own > Role::filter && !after_matcher && takes_images(next);
    static_assert(!after_matcher, "lineament: a Matcher must be the last stage of a pipeline");
    static_assert(!late_restorer, "lineament: a Restorer must be the first stage of a pipeline");
    static_assert(!images_after_vectors,
                  "lineament: a stage that needs images follows one that gives vectors");
    return !after_matcher && !late_restorer && !images_after_vectors && check_stages<Rest...>();
  }
}

}  // namespace lineament::detail
