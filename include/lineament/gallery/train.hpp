// From a recipe and labelled samples to a calibrated gallery.
#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/calibration/held_out.hpp>
#include <lineament/core/memory.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/gallery/gallery.hpp>
#include <lineament/gallery/trainer.hpp>
#include <lineament/gallery/training_set.hpp>

namespace lineament {

struct TrainOptions {
  /// The share of strangers' probes that may get a name.
  double false_accept = default_false_accept;

  /// Without calibration there is one fit in place of six or more; candidates are listed, and nobody is
  /// named.
  bool calibrate = true;

  /// Beyond this many samples, the stages are fitted to a `balanced_subset`. All are enrolled.
  Index most_fitted = 10'000;
  std::uint64_t seed = 0;

  OnProgress progress{};

  OnNote notify{};

  /// Training throws `Cancelled` soon after a stop is requested.
  std::stop_token stop{};
};

namespace detail {

template <class Model>
struct Trained {
  Model model;
  Calibration calibration;
};

/// A fit and its held-out calibration. A recipe that is trained in another way specialises this.
template <class Recipe, class Scalar>
struct Training {
  using Model = typename Trainer<Recipe, Scalar>::Model;

  /// A fit would learn the hair and background of a loose portrait.
  static Intake intake(const std::optional<Framing>& given) {
    return {given == Framing::loose() ? Framing{} : given};
  }

  static Trained<Model> run(const Recipe& recipe, Cohort<typename Model::Batch>& cohort,
                            const TrainOptions& options, const Execution& policy) {
    const auto report = [&](std::string_view step, Index done, Index total) {
      if (options.progress) options.progress({step, done, total});
    };
    const Evidence evidence{cohort.members(), cohort.strangers};
    evidence.require_for(options.false_accept);

    report("fitting", 0, 1);
    expect_working_set(cohort.teachers.size() << 16);
    const Trainer<Recipe, Scalar> trainer(recipe, cohort, policy);
    HeldOut held_out(trainer, cohort, options.seed, policy);
    Model whole = held_out.fit_whole();
    report("fitting", 1, 1);

    Tails tails;
    if (options.calibrate && evidence.measures(options.false_accept) && whole.calibratable()) {
      tails = {{whole.perfect_score()}, {}, cohort.least_side()};
      cohort.count_shadowed(policy);
      held_out.measure(whole, tails, [&](Index done, Index total) { report("calibrating", done, total); });
    }
    return {std::move(whole), {evidence, options.false_accept, std::move(tails)}};
  }
};

}  // namespace detail

/// What `train` returns for a recipe.
template <class Recipe, class Scalar = float>
using Recogniser = Gallery<typename detail::Training<std::remove_cvref_t<Recipe>, Scalar>::Model>;

namespace detail {

template <class Recipe, class Scalar, class Samples, class Others>
Recogniser<Recipe, Scalar> train(const Recipe& recipe, const Labelled<Samples>& people,
                                 const Labelled<Others>* strangers, const TrainOptions& options,
                                 const Execution& unstoppable) {
  using Steps = Training<Recipe, Scalar>;
  const Execution policy = unstoppable.until(options.stop);
  CohortBuilder<typename Steps::Model::Batch> builder(people, Steps::intake(people.framing), policy);
  if (strangers) builder.add_strangers(*strangers);
  auto cohort = std::move(builder).build(options.most_fitted, options.notify);
  auto trained = Steps::run(recipe, cohort, options, policy);
  return {std::move(trained.model), Roster(cohort.people), std::move(trained.calibration), cohort.framing};
}

/// Vectors keep their own scalar. For images it is the caller's choice.
template <class Chosen, class Samples>
struct ScalarFor {
  using Type = Chosen;
};

template <class Chosen, class Samples>
requires requires { typename Samples::Scalar; }
struct ScalarFor<Chosen, Samples> {
  using Type = typename Samples::Scalar;
};

}  // namespace detail

/// Fits the recipe, enrols everybody, and calibrates the rejection of strangers.
template <class Scalar = float, Trainable Recipe, class Samples>
auto train(const Recipe& recipe, const Labelled<Samples>& people, const TrainOptions& options = {},
           const Execution& policy = {}) {
  using Chosen = typename detail::ScalarFor<Scalar, Samples>::Type;
  return detail::train<Recipe, Chosen, Samples, Samples>(recipe, people, nullptr, options, policy);
}

/// `strangers` are other people, seen as the probes will be. They are never enrolled. They let a small
/// gallery name people, and a large one vouch for a smaller rate.
template <class Scalar = float, Trainable Recipe, class Samples, class Others>
auto train(const Recipe& recipe, const Labelled<Samples>& people, const Labelled<Others>& strangers,
           const TrainOptions& options = {}, const Execution& policy = {}) {
  using Chosen = typename detail::ScalarFor<Scalar, Samples>::Type;
  return detail::train<Recipe, Chosen>(recipe, people, &strangers, options, policy);
}

}  // namespace lineament
