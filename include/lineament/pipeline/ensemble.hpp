// Several pipelines that score together, each counting for most where it is best.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <lineament/image/condition.hpp>
#include <lineament/pipeline/pipeline.hpp>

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

template <Trainable Recipe>
struct Member {
  Recipe recipe;
  Voice voice{};

  static std::string tag() { return PipelineOf<Recipe>::tag(); }
};

template <class Recipe, class... Options>
Member(Recipe, Options...) -> Member<Recipe>;

/// The score is 1 - the product of (1 - 0.99 x a member's score)^weight. Members take images, and have a
/// perfect score of 1, as with `Cosine`.
template <Trainable... Recipes>
class Ensemble {
 public:
  static constexpr std::string_view name = "custom";
  static constexpr bool takes_images = true;
  static_assert((PipelineOf<Recipes>::takes_images && ...),
                "lineament: the members of an Ensemble must take images");

  explicit Ensemble(Member<Recipes>... members) : members_(std::move(members)...) {}

  [[nodiscard]] const Ensemble& pipeline() const { return *this; }
  [[nodiscard]] const std::tuple<Member<Recipes>...>& members() const { return members_; }

  static std::string tag() { return detail::tags_of<Member<Recipes>...>(" | "); }

 private:
  std::tuple<Member<Recipes>...> members_;
};

}  // namespace lineament
