// The default recogniser: the shipped face embedding, and for a gallery of crops also a `CropEnsemble`.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/face/standard_model.hpp>
#include <lineament/gallery/train.hpp>
#include <lineament/recipes/crop_ensemble.hpp>
#include <lineament/recipes/earlier_default.hpp>

namespace lineament {

struct Standard {
  static constexpr std::string_view name = "default";

  /// Of the ensemble, so they matter only for crops.
  Augment augment = CropEnsemble{}.augment;
  Lda lda = CropEnsemble{}.lda;

  [[nodiscard]] auto pipeline() const { return CropEnsemble{augment, lda}.pipeline(); }

  /// The shorter side that a portrait needs to be enrolled. Crops have no framing.
  static Index least_side(const std::optional<Framing>& framing) {
    return framing ? std::lround(EmbeddedFace::least_eye_distance / framing->eye_distance) : 0;
  }
};

namespace detail {

template <class Scalar>
struct Training<Standard, Scalar> {
  using Fitting = Training<CropEnsemble, Scalar>;
  using Present = StandardModel<typename Fitting::Model>;
  using Model = OrEarlierDefault<Present>;

  static Intake intake(const std::optional<Framing>& given) { return {given, Standard::least_side(given)}; }

  static Trained<Model> run(const Standard& recipe, Cohort<ImageBatch>& cohort, const TrainOptions& options,
                            const Execution& policy) {
    const Evidence evidence{cohort.members(), cohort.strangers, /*shipped=*/options.calibrate};
    Evidence{evidence.people, evidence.strangers, /*shipped=*/true}.require_for(options.false_accept);
    const bool fits = !cohort.framing && cohort.members() >= 2;
    if (!fits && cohort.strangers > 0 && options.notify)
      options.notify("the strangers were not used: the default needs none for this gallery");

    const Selection own(cohort.labels, [&](Index label) { return cohort.is_member(label); });
    FaceModel faces(cohort.framing);
    const std::vector<EmbeddedFace> embedded = faces.embed(cohort.samples.select(own.samples), policy);
    faces.enrol(embedded, own.labels);
    if (!fits) {
      const Index least_side = cohort.framing ? Standard::least_side(cohort.framing) : cohort.least_side();
      return {Model(Present(std::move(faces))), {evidence, options.false_accept, {.least_side = least_side}}};
    }

    TrainOptions for_fit = options;
    if (!evidence.measures(options.false_accept)) for_fit.false_accept = default_false_accept;
    for_fit.calibrate = options.calibrate && evidence.measures(options.false_accept);
    auto [fitted, calibration] = Fitting::run({recipe.augment, recipe.lda}, cohort, for_fit, policy);
    const bool poor = 2 * std::ranges::count_if(embedded, &EmbeddedFace::poor) > std::ssize(embedded);
    Tails tails = calibration.tails();
    tails.least_side = cohort.least_side();
    return {Model(Present(std::move(faces), std::move(fitted), poor)),
            {evidence, options.false_accept, std::move(tails)}};
  }
};

}  // namespace detail

/// A gallery of the default recogniser with nobody in it yet. It takes portraits, or crops if it has no
/// framing.
template <class Scalar = float>
Recogniser<Standard, Scalar> empty_gallery(const std::optional<Framing>& framing = Framing::loose()) {
  using Training = detail::Training<Standard, Scalar>;
  if (framing) framing->require_valid();
  const Index least_side = framing ? Standard::least_side(framing) : least_sides[Condition::clear];
  return {typename Training::Model(typename Training::Present(FaceModel(framing))),
          {},
          {{.shipped = true}, default_false_accept, {.least_side = least_side}},
          framing};
}

}  // namespace lineament
