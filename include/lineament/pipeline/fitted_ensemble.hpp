// An ensemble once fitted.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/pipeline/pipeline.hpp>

namespace lineament {
namespace detail {

template <class Scalar, class Recipe>
struct FittedMember {
  using Model = FittedPipeline<Scalar, PipelineOf<Recipe>>;

  Model model;
  ByCondition<double> weights;
  bool ignores_light;

  void save(Writer& out) const { out.write(kind_of<Recipe, Scalar>(), model, weights, ignores_light); }

  static FittedMember load(Reader& in) {
    kind_of<Recipe, Scalar>().require_next(in);
    FittedMember member{in.read<Model>(), in.read<ByCondition<double>>(), in.read<bool>()};
    if (in.version() == 1) in.read<bool>();  // whether it was the referee of recipes/earlier_default.hpp
    return member;
  }
};

template <class... Models>
inline constexpr MatcherTraits ensemble_traits{.pairwise = (Pairwise<Models> && ...),
                                               .learns = (Learning<Models> || ...),
                                               .bounded = true,
                                               .revisable = (Revisable<Models> && ...)};

}  // namespace detail

/// A `TemplateStore` over an `ImageBatch`, which fuses the scores of its members.
template <class Scalar, class... Recipes>
class FittedEnsemble
    : public Declares<detail::ensemble_traits<FittedPipeline<Scalar, PipelineOf<Recipes>>...>> {
  using Batch = ImageBatch;

 public:
  /// Each is missing if training had too few people for it.
  using Members = std::tuple<std::optional<detail::FittedMember<Scalar, Recipes>>...>;

  /// Never.
  static constexpr bool restores = false;
  /// Whether it is meant for images of any size.
  static constexpr bool resamples = (FittedPipeline<Scalar, PipelineOf<Recipes>>::resamples && ...);

  /// Throws `InputError` unless the members have a perfect score of 1, the same people, and a weight in each
  /// condition.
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

  static double perfect_score() { return 1; }

  /// In order.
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
    for_each(members_,
             [&](const auto& member) { codes.push_back(member.model.encoder().project(samples, policy)); });
    auto next = codes.begin();
    for_each(members_, [&](auto& member) { member.model.store().enrol(*next++, labels, {}); });
  }

  void forget(Index person) {
    change_stores([&](auto& store) { store.forget(person); });
  }

  void revise(const Revision& revision) requires(
      Revisable<FittedPipeline<Scalar, PipelineOf<Recipes>>>&&...) {
    change_stores([&](auto& store) { store.revise(revision); });
  }

  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const {
    return fuse(policy.collect(probes.count(), [&](Index j) { return probes.condition(j); }), false,
                [&](const auto& model, const std::vector<Index>& chosen) {
                  return model.score(probes.select(chosen), policy);
                });
  }

  /// As `score`, for control images, and without the members that ignore the light.
  [[nodiscard]] Matrix<Scalar> score_controls(std::span<const ControlImage> controls,
                                              const Execution& policy) const {
    std::vector<Condition> seen;
    for (const ControlImage& control : controls)
      seen.push_back(size_condition(std::min(control.size.width, control.size.height)));
    return fuse(seen, true, [&](const auto& model, const std::vector<Index>& chosen) {
      std::vector<ControlImage> some;
      for (const Index j : chosen) some.push_back(detail::at(controls, j));
      return model.score_controls(some, policy);
    });
  }

  void save(Writer& out) const { out.write(members_); }

  static FittedEnsemble load(Reader& in) { return FittedEnsemble(in.read<Members>()); }

 private:
  /// In a subspace of few dimensions a perfect score comes easily, and must not outvote the other members.
  static constexpr auto caution = static_cast<Scalar>(0.99);

  template <class Tuple, class Visit>
  static void for_each(Tuple& members, const Visit& visit) {
    std::apply([&](auto&... member) { ((member ? visit(*member) : void()), ...); }, members);
  }

  /// All members change, or none.
  template <class Change>
  void change_stores(const Change& change) {
    Members changed = members_;
    for_each(changed, [&](auto& member) { change(member.model.store()); });
    members_ = std::move(changed);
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

}  // namespace lineament
