// How the default recogniser is trained and loaded.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/face/crop_model.hpp>
#include <lineament/recipes/earlier_default.hpp>
#include <lineament/recipes/standard_recipe.hpp>

namespace lineament {

namespace detail {

/// The default's training, as far as the embedding takes it.
template <class Scalar>
struct EmbeddingTraining {
  FaceQuality quality;
  TrainingSet<FaceBatch> set;
  Evidence evidence;
  EmbeddingModel<Scalar> model;
  /// Whether most of the faces are.
  bool poor = false;

  EmbeddingTraining(const NamedBatch<FaceBatch>& people, const NamedBatch<FaceBatch>& strangers,
                    const TrainOptions& options, const Execution& policy)
      : quality{people.samples.framing(), Standard::least_side(people.samples.framing())},
        set(screen(quality, people, strangers, options.notify, policy)),
        evidence{set.everybody.members, set.everybody.strangers, /*shipped=*/true},
        model(quality.framing) {
    evidence.require_for(options.false_accept);
    evidence.shipped = options.calibrate;
    std::vector<EncodedSample> faces;
    Index count = 0;
    for (const Person& person : set.people) count += person.trained;
    Execution().run_blocks(count, 1024, [&](Index first, Index length) {
      if (options.progress) options.progress({"embedding", first, count});
      for (const EncodedSample& face :
           encode_faces(set.samples.samples().select(numbers_from(first, length)), quality.framing, policy))
        faces.push_back(face);
    });
    model.enrol(faces, Labels(set.everybody.labels).first(faces.size()));
    poor =
        2 * std::count_if(faces.begin(), faces.end(), [](const EncodedSample& face) { return face.poor; }) >
        count;
  }

  /// With no fitted model.
  Gallery<StandardModel<Scalar>> finish(const TrainOptions& options) && {
    if (evidence.strangers > 0 && options.notify)
      options.notify("the strangers were not used: the default needs none for this gallery");
    return {StandardModel<Scalar>::of(std::move(model)),
            Roster(set.people),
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
  auto& [quality, set, evidence, embedding, poor] = training;
  if (!quality.framing) quality.limit_to_like(set.samples);
  if (quality.framing || set.people.size() < 2) return std::move(training).finish(options);
  auto [fitted, impostors] =
      Fitting<CropEnsemble, Scalar>::run({recipe.augment, recipe.lda}, set, options, policy);
  return {Model::of(CropModel(std::move(embedding), std::move(fitted), poor)),
          Roster(set.people),
          {evidence, options.false_accept, std::move(impostors)},
          quality};
}

LINEAMENT_INSTANCE(struct Training<Standard, float>);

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
  return {StandardModel<Scalar>::of(EmbeddingModel<Scalar>(framing)),
          {},
          {{.shipped = true}, default_false_accept},
          {framing, least_side}};
}

LINEAMENT_INSTANCE(StandardModel<float> StandardModel<float>::load(Reader&));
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
