// Checks labelled faces before training, since a bystander who is enrolled always gets that name.
#pragma once

#include <utility>
#include <vector>

#include <lineament/face/encoder.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/face/folder_checks.hpp>
#include <lineament/face/quality.hpp>
#include <lineament/gallery/train_options.hpp>

namespace lineament {

namespace detail {

struct FaceScreening {
  TrainingSet<FaceBatch> set;
  /// Of the samples of the people to enrol.
  std::vector<EncodedSample> encoded;
};

/// As `screen`, and it embeds the faces and audits them, as the options say.
LINEAMENT_FUNCTION FaceScreening screen_faces(const FaceQuality& quality, const NamedBatch<FaceBatch>& people,
                                              const NamedBatch<FaceBatch>& strangers,
                                              const TrainOptions& options, const Execution& policy);

}  // namespace detail

/// The faces, less duplicates and those that seem to show somebody else. `options.notify` hears of each, and
/// of one person under two names, and of anybody who is unlikely ever to be named. Training the default
/// method does this itself.
LINEAMENT_FUNCTION Faces audited(Faces faces, const TrainOptions& options = {}, const Execution& policy = {});

#if LINEAMENT_DEFINITIONS
detail::FaceScreening detail::screen_faces(const FaceQuality& quality, const NamedBatch<FaceBatch>& people,
                                           const NamedBatch<FaceBatch>& strangers,
                                           const TrainOptions& options, const Execution& policy) {
  const Index count = people.samples.count();
  std::vector<EncodedSample> all;
  const auto review = [&](const FaceBatch& faces, Screening& screening) {
    if (options.progress) options.progress({"embedding", 0, count});
    Execution().run_blocks(count, 1024, [&](Index first, Index length) {
      for (const EncodedSample& face :
           encode_faces(faces.samples().select(numbers_from(first, length)), quality.framing, policy))
        all.push_back(face);
      if (options.progress) options.progress({"embedding", first + length, count});
    });
    if (options.audit) FolderChecks(all, !quality.framing, screening, options.notify).run(policy);
  };
  FaceScreening result{screen(quality, people, strangers, options.notify, policy, review), {}};
  for (const Index i : result.set.kept) {
    if (i < count) result.encoded.push_back(at(all, i));
  }
  return result;
}

Faces audited(Faces faces, const TrainOptions& options, const Execution& policy) {
  const detail::NamedBatch<FaceBatch> batch(faces);
  Faces kept{.framing = faces.framing};
  const detail::FaceScreening screening =
      detail::screen_faces({faces.framing}, batch, {}, options, policy.until(options.stop));
  for (const Index i : screening.set.kept) {
    kept.samples.push_back(std::move(detail::at(faces.samples, i)));
    kept.people.push_back(detail::at(faces.people, i));
    if (i < std::ssize(faces.sources)) kept.sources.push_back(detail::at(faces.sources, i));
  }
  return kept;
}
#endif

}  // namespace lineament
