// An ensemble once fitted, and how it is fitted.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/gallery/trainer.hpp>
#include <lineament/pipeline/ensemble.hpp>

namespace lineament {
namespace detail {

template <class Model>
struct FittedMember {
  Model model;
  ByCondition<double> weights;
  bool ignores_light;

  void save(Writer& out) const { out.write(model, weights, ignores_light); }
  static FittedMember load(Reader& in) {
    FittedMember member{in.read<Model>(), in.read<ByCondition<double>>(), in.read<bool>()};
    if (in.version() == 1) in.read<bool>();  // whether it was the witness of recipes/earlier_default.hpp
    return member;
  }
};

}  // namespace detail

template <Trainable Recipe, class Scalar, class... Models>
class FittedEnsemble {
 public:
  using Score = Scalar;
  using Batch = detail::ImageBatch;
  using Members = std::tuple<std::optional<detail::FittedMember<Models>>...>;

  static constexpr bool resamples = (Models::resamples && ...);
  static constexpr bool pairwise = (Models::pairwise && ...);

  explicit FittedEnsemble(Members members) : members_(std::move(members)) {
    ByCondition<double> totals;
    for_each(members_, [&](const auto& member) {
      detail::require(member.model.perfect_score() == 1 && member.model.calibratable() &&
                          member.model.people() == people(),
                      "expected members with a perfect score of 1, as Cosine has, and the same people");
      for (const Condition condition : conditions) {
        const double weight = member.weights[condition];
        detail::require(weight >= 0 && weight <= 16, "expected weights from 0 to 16, got ", weight);
        totals[condition] += weight;
      }
    });
    detail::require(
        std::ranges::min(totals.values) > 0,
        "expected a member with a weight above 0 in each condition, among those that so few people allow");
  }

  static ModelKind kind() { return detail::kind_of<Recipe, Scalar>(); }
  static bool learns() { return (Models::learns() || ...); }
  static bool calibratable() { return true; }
  static std::optional<double> perfect_score() { return 1; }
  static std::optional<ScoreAnchors> score_anchors() { return std::nullopt; }

  [[nodiscard]] const Members& members() const { return members_; }

  /// The total over the members.
  [[nodiscard]] Index dimension() const {
    Index total = 0;
    for_each(members_, [&](const auto& member) { total += member.model.dimension(); });
    return total;
  }

  [[nodiscard]] Index people() const {
    Index count = 0;
    for_each(members_, [&](const auto& member) { count = member.model.people(); });
    return count;
  }

  /// Every member has encoded the samples before any takes them.
  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    std::vector<Matrix<Scalar>> codes;
    for_each(members_, [&](const auto& member) { codes.push_back(member.model.encode(samples, policy)); });
    auto next = codes.begin();
    for_each(members_, [&](auto& member) { member.model.enrol_codes(*next++, labels, {}); });
  }

  void forget(Index person) {
    for_each(members_, [&](auto& member) { member.model.forget(person); });
  }

  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const {
    return fuse(policy.collect(probes.count(), [&](Index j) { return probes.condition(j); }), false,
                [&](const auto& model, const std::vector<Index>& chosen) {
                  return model.score(probes.select(chosen), policy);
                });
  }

  [[nodiscard]] Matrix<Scalar> score_settings(std::span<const Setting> settings,
                                              const Execution& policy) const {
    std::vector<Condition> seen;
    for (const Setting& setting : settings)
      seen.push_back(size_condition(std::min(setting.size.width, setting.size.height)));
    return fuse(seen, true, [&](const auto& model, const std::vector<Index>& chosen) {
      std::vector<Setting> some;
      for (const Index j : chosen) some.push_back(detail::at(settings, j));
      return model.score_settings(some, policy);
    });
  }

  void save(Writer& out) const { out.write(kind(), members_); }

  static FittedEnsemble load(Reader& in) {
    detail::read_kind(in, kind());
    return FittedEnsemble(in.read<Members>());
  }

 private:
  /// In a subspace of few dimensions a perfect score comes easily, and must not outvote the other members.
  static constexpr auto caution = static_cast<Scalar>(0.99);

  template <class Tuple, class Visit>
  static void for_each(Tuple& members, const Visit& visit) {
    std::apply([&](auto&... member) { ((member ? visit(*member) : void()), ...); }, members);
  }

  /// ask(model, chosen) gives a member's scores for the chosen probes.
  template <class Ask>
  [[nodiscard]] Matrix<Scalar> fuse(const std::vector<Condition>& seen, bool light_only,
                                    const Ask& ask) const {
    Matrix<Scalar> scores = Matrix<Scalar>::Zero(people(), std::ssize(seen));  // the log of the gap, at first
    for_each(members_, [&](const auto& member) {
      if (light_only && member.ignores_light) return;
      std::vector<Index> chosen;
      for (Index j = 0; j < scores.cols(); ++j) {
        if (member.weights[detail::at(seen, j)] > 0) chosen.push_back(j);
      }
      if (chosen.empty()) return;
      const Matrix<Scalar> own = ask(member.model, chosen);
      for (Index k = 0; k < own.cols(); ++k) {
        const Index j = detail::at(chosen, k);
        const auto weight = static_cast<Scalar>(member.weights[detail::at(seen, j)]);
        for (Index i = 0; i < own.rows(); ++i) scores(i, j) += weight * std::log(1 - caution * own(i, k));
      }
    });
    for (Index i = 0; i < scores.size(); ++i) scores(i) = 1 - std::exp(scores(i));
    return scores;
  }

  Members members_;
};

namespace detail {

template <Trainable Recipe, class Scalar, class... Recipes>
class Trainer<Recipe, Scalar, Ensemble<Recipes...>> {
  template <class Part>
  struct Seat {
    Voice voice;
    Trainer<Part, Scalar> trainer;
  };

 public:
  using Model = FittedEnsemble<Recipe, Scalar, typename Trainer<Recipes, Scalar>::Model...>;
  using Batch = ImageBatch;

  Trainer(const Recipe& recipe, const Cohort<Batch>& cohort, const Execution& policy)
      : seats_(std::apply(
            [&](const Member<Recipes>&... member) {
              return std::tuple{Seat<Recipes>{member.voice, {member.recipe, cohort, policy}}...};
            },
            recipe.pipeline().members())) {}

  [[nodiscard]] Model fit(const Selection& fitted, Index enrolled, const Execution& policy) const {
    const auto fit_one =
        [&]<class Part>(
            const Seat<Part>& seat) -> std::optional<FittedMember<typename Trainer<Part, Scalar>::Model>> {
      const Voice& voice = seat.voice;
      if (std::ssize(fitted.people) < voice.least_people) return std::nullopt;
      return {{seat.trainer.fit(fitted, enrolled, policy), voice.weights, voice.ignores_light}};
    };
    return Model(
        std::apply([&](const auto&... seat) { return typename Model::Members{fit_one(seat)...}; }, seats_));
  }

 private:
  std::tuple<Seat<Recipes>...> seats_;
};

}  // namespace detail
}  // namespace lineament
