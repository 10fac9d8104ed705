// How the default recogniser is trained and loaded.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/face/audit.hpp>
#include <lineament/face/crop_model.hpp>
#include <lineament/recipes/earlier_default.hpp>
#include <lineament/recipes/standard_recipe.hpp>

namespace lineament {

namespace detail {

/// The default's training, as far as the embedding takes it.
template <class Scalar>
struct EmbeddingTraining {
  FaceQuality quality;
  FaceScreening faces;

  Evidence evidence{faces.set.everybody.members, faces.set.everybody.strangers, /*shipped=*/true};
  EmbeddingModel<Scalar> model;

  EmbeddingTraining(const NamedBatch<FaceBatch>& people, const NamedBatch<FaceBatch>& strangers,
                    const TrainOptions& options, const Execution& policy)
      : quality{people.samples.framing(), Standard::least_side(people.samples.framing())},
        faces(screen_faces(quality, people, strangers, options, policy)) {
    require(!options.threshold, "the default method sets its own thresholds: give it a false-accept rate");
    evidence.require_for(options.false_accept);
    evidence.shipped = options.calibrate;
    model.enrol(faces.encoded, Labels(faces.set.everybody.labels).first(faces.encoded.size()));
  }

  [[nodiscard]] bool most_are_poor() const {
    return 2 * std::count_if(faces.encoded.begin(), faces.encoded.end(),
                             [](const EncodedSample& face) { return face.poor; }) >
           std::ssize(faces.encoded);
  }

  /// With no fitted model.
  Gallery<StandardModel<Scalar>> finish(const TrainOptions& options) && {
    if (evidence.strangers > 0 && options.notify)
      options.notify("the strangers were not used: the default needs none for this gallery");
    return {StandardModel<Scalar>::of(std::move(model)),
            faces.set.roster(faces.encoded),
            {evidence, options.false_accept},
            quality};
  }
};

template <class Scalar>
Gallery<StandardModel<Scalar>> Training<Standard, Scalar>::run(const Standard& recipe, const Samples& people,
                                                               const Samples& strangers,
                                                               const TrainOptions& options,
                                                               const Execution& policy) {
  EmbeddingTraining<Scalar> training(people, strangers, options, policy);
  FaceQuality& quality = training.quality;
  TrainingSet<FaceBatch>& set = training.faces.set;
  if (!quality.framing) quality.limit_to_like(set.samples);
  if (quality.framing || set.people.size() < 2) return std::move(training).finish(options);
  auto [fitted, impostors] =
      Fitting<CropEnsemble, Scalar>::run({recipe.augment, recipe.lda}, set, options, policy);
  return {Model::of(CropModel(std::move(training.model), std::move(fitted), training.most_are_poor())),
          set.roster(),
          {training.evidence, options.false_accept, std::move(impostors)},
          quality};
}

LINEAMENT_FIT_INSTANCE(struct Training<Standard, float>);

}  // namespace detail

template <class Scalar>
StandardModel<Scalar> StandardModel<Scalar>::load(Reader& in) {
  if (is_earlier_default(Reader(in).read<ModelKind>())) return of(in.read<detail::EarlierDefault<Scalar>>());
  auto embedding = EmbeddingModel<Scalar>::load_templates(in);
  auto fitted = in.read<std::optional<typename detail::Fitting<CropEnsemble, Scalar>::Model>>();
  const bool poor = in.read<bool>();
  return fitted ? of(CropModel(std::move(embedding), *std::move(fitted), poor)) : of(std::move(embedding));
}

template <class Scalar>
Recogniser<Standard, Scalar> empty_gallery(const std::optional<Framing>& framing) {
  if (framing) framing->require_valid();
  const Index least_side = framing ? Standard::least_side(framing) : least_sides[Condition::clear];
  return {StandardModel<Scalar>::of(EmbeddingModel<Scalar>()),
          {},
          {{.shipped = true}, default_false_accept},
          {framing, least_side}};
}

LINEAMENT_FIT_INSTANCE(StandardModel<float> StandardModel<float>::load(Reader&));
LINEAMENT_INSTANCE(Recogniser<Standard> empty_gallery<float>(const std::optional<Framing>&));

#if LINEAMENT_DEFINITIONS
Recogniser<Standard> train(const Standard& /*recipe*/, const Portraits& people, const TrainOptions& options,
                           const Execution& policy) {
  detail::require(people.framing.has_value(), "expected portraits to have a framing");
  return detail::EmbeddingTraining<float>(detail::NamedBatch<FaceBatch>(people), {}, options,
                                          policy.until(options.stop))
      .finish(options);
}
#endif

}  // namespace lineament
