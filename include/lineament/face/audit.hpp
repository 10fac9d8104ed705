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

namespace detail {

LINEAMENT_FUNCTION std::vector<Index> strays_among(const FaceBatch& faces,
                                                   std::span<const EmbeddingTemplate> known,
                                                   const Execution& policy);

}  // namespace detail

/// Of the photos that are about to be enrolled as this person, the numbers of those that seem to show
/// somebody else. They are unlike the person's earlier photos, while others match those, or else they are
/// unlike most of the rest.
template <class Gallery, class Samples>
std::vector<Index> strays(const Gallery& gallery, std::string_view name, const Samples& photos,
                          const Execution& policy = {}) {
  std::span<const EmbeddingTemplate> known;
  if (const EmbeddingStore* const store = gallery.model().embeddings();
      store != nullptr && gallery.knows(name))
    known = store->templates_of(gallery.number_of(name));
  return detail::strays_among(gallery.encode(photos, policy), known, policy);
}

#if LINEAMENT_DEFINITIONS
std::vector<Index> detail::strays_among(const FaceBatch& faces, std::span<const EmbeddingTemplate> known,
                                        const Execution& policy) {
  std::span<const EncodedSample> encoded = faces;
  std::vector<EncodedSample> own;
  if (encoded.empty()) encoded = own = encode_faces(faces.samples(), faces.framing(), policy);
  std::vector<Index> judged = numbers_from(0, faces.count());
  std::erase_if(judged, [&](Index i) {
    return !can_be_audited(at(encoded, i), faces.has_images() && !faces.framing());
  });

  EmbeddingPool person;
  for (const EmbeddingTemplate& code : known) person.add(code);
  if (const std::optional<std::vector<Index>> unlike = strays_beside(person, encoded, judged)) return *unlike;
  Strays split = find_strays(encoded, judged);
  return split.strays.size() < split.rest.size() ? std::move(split.strays) : std::vector<Index>();
}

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
  FaceScreening result{screen(quality, people, strangers, options, policy, review), {}};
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
