// From a recipe and labelled samples to a calibrated gallery.
#pragma once

#include <type_traits>
#include <utility>

#include <lineament/core/diagnostics.hpp>
#include <lineament/gallery/fitting.hpp>
#include <lineament/gallery/gallery.hpp>

namespace lineament {

namespace detail {

/// A fit and its held-out calibration. A recipe that is trained in another way specialises this.
template <class Recipe, class Scalar>
struct Training {
  using Model = typename Fitting<Recipe, Scalar>::Model;
  using Quality = typename Model::Quality;
  using Samples = NamedBatch<typename Quality::Batch>;

  static Gallery<Model> run(const Recipe& recipe, const Samples& people, const Samples& strangers,
                            const TrainOptions& options, const Execution& policy, bool enrols = true) {
    Quality quality = Quality::for_fit(people.samples);
    auto set = screen(quality, people, strangers, options, policy);
    const Evidence evidence{set.everybody.members, set.everybody.strangers};
    evidence.require_for(options.false_accept);
    auto [model, impostors] = Fitting<Recipe, Scalar>::run(recipe, set, options, policy, enrols);
    if (!impostors.distributions.empty()) quality.limit_to_like(set.samples);
    return {std::move(model), enrols ? set.roster() : Roster(),
            options.threshold ? Calibration::stated(*options.threshold)
                              : Calibration(evidence, options.false_accept, std::move(impostors)),
            quality};
  }
};

/// Vectors keep their own scalar. For other samples it is the caller's choice.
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

/// What `train` returns for a recipe.
template <class Recipe, class Scalar = float>
using Recogniser = Gallery<typename detail::Training<std::remove_cvref_t<Recipe>, Scalar>::Model>;

/// Fits the recipe, enrols everybody, and calibrates the rejection of strangers. Throws `InputError` if the
/// samples do not suit the recipe or are too few for the rate, and `Cancelled` on a request to stop.
template <class Scalar = float, Trainable Recipe, class Samples>
auto train(const Recipe& recipe, const Labelled<Samples>& people, const TrainOptions& options = {},
           const Execution& policy = {}) {
  using Training = detail::Training<Recipe, typename detail::ScalarFor<Scalar, Samples>::Type>;
  return Training::run(recipe, typename Training::Samples(people), {}, options, policy.until(options.stop));
}

/// `strangers` are other people, seen as the probes will be. They are never enrolled. They let a small
/// gallery name people, and a large one vouch for a smaller rate.
template <class Scalar = float, Trainable Recipe, class Samples, class Others>
auto train(const Recipe& recipe, const Labelled<Samples>& people, const Labelled<Others>& strangers,
           const TrainOptions& options = {}, const Execution& policy = {}) {
  using Training = detail::Training<Recipe, typename detail::ScalarFor<Scalar, Samples>::Type>;
  return Training::run(recipe, typename Training::Samples(people), typename Training::Samples(strangers),
                       options, policy.until(options.stop));
}

}  // namespace lineament
