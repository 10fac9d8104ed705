// Several pipelines that score together, each counting for most where it is best.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/pipeline/fitted_ensemble.hpp>

namespace lineament {

/// How a member takes part.
struct Voice {
  /// By the condition of the probe. A member is not run where its weight is 0.
  ByCondition<double> weights{{1, 1, 1, 1, 1, 1}};

  /// Spares it the check of whether a match rests on the light alone.
  bool ignores_light = false;

  /// It is left out when there are fewer people to train on.
  Index least_people = 1;
};

/// One pipeline of an `Ensemble`.
template <Trainable Recipe>
struct Member {
  Recipe recipe;  ///< A pipeline over images, with a matcher.
  Voice voice{};  ///< How it takes part.

  static std::string tag() { return PipelineOf<Recipe>::tag(); }
};

template <class Recipe, class... Options>
Member(Recipe, Options...) -> Member<Recipe>;

namespace detail {

template <class Scalar, class... Recipes>
class EnsembleFitter {
  template <class Recipe>
  struct MemberFitter {
    Voice voice;
    PipelineFitter<Scalar, PipelineOf<Recipe>> fitter;
  };

 public:
  using Input = ImageBatch;
  using Model = FittedEnsemble<Scalar, Recipes...>;

  template <class Whole>
  EnsembleFitter(const Whole& ensemble, const ImageBatch& images, const std::vector<Index>& chosen,
                 const Execution& policy)
      : members_(std::apply(
            [&](const Member<Recipes>&... member) {
              return std::tuple{
                  MemberFitter<Recipes>{member.voice, {member.recipe.pipeline(), images, chosen, policy}}...};
            },
            ensemble.members())) {}

  [[nodiscard]] Model fit(const std::vector<Index>& samples, Labels labels, Index enrolled,
                          const Execution& policy) const {
    const Index people = count_classes(labels, std::ssize(samples));
    const auto fit_one =
        [&]<class Recipe>(const MemberFitter<Recipe>& member) -> std::optional<FittedMember<Scalar, Recipe>> {
      const Voice& voice = member.voice;
      if (people < voice.least_people) return std::nullopt;
      return {{member.fitter.fit(samples, labels, enrolled, policy), voice.weights, voice.ignores_light}};
    };
    return Model(std::apply(
        [&](const auto&... member) { return typename Model::Members{fit_one(member)...}; }, members_));
  }

 private:
  std::tuple<MemberFitter<Recipes>...> members_;
};

}  // namespace detail

/// The score is 1 - the product of (1 - 0.99 x a member's score)^weight. Members take images, and have a
/// perfect score of 1, as with `Cosine`.
template <Trainable... Recipes>
class Ensemble {
 public:
  static constexpr std::string_view name = "custom";
  /// Always.
  static constexpr bool has_matcher = true;
  static_assert(((PipelineOf<Recipes>::takes_images && PipelineOf<Recipes>::has_matcher) && ...),
                "lineament: the members of an Ensemble must take images, and end with a Matcher");

  /// What `train` fits it with.
  template <class Scalar>
  using Fitter = detail::EnsembleFitter<Scalar, Recipes...>;

  /// Of these members.
  explicit Ensemble(Member<Recipes>... members) : members_(std::move(members)...) {}

  [[nodiscard]] const Ensemble& pipeline() const { return *this; }
  /// In order.
  [[nodiscard]] const std::tuple<Member<Recipes>...>& members() const { return members_; }

  static std::string tag() { return detail::tags_of<Member<Recipes>...>(" | "); }

 private:
  std::tuple<Member<Recipes>...> members_;
};

}  // namespace lineament
