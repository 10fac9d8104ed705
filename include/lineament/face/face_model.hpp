// Names faces by their embeddings, and the shipped model of strangers' scores.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/face/built_in.hpp>
#include <lineament/face/crops.hpp>
#include <lineament/gallery/embedding_templates.hpp>
#include <lineament/gallery/judge.hpp>
#include <lineament/weights/impostor_model.hpp>

namespace lineament {

/// A sample, as the embedding sees it.
struct EmbeddedFace {
  FaceTemplate code;
  double eye_distance;  // in pixels, up to 40
  double sharpness;     // as `sharpness_of` has it; measured for crops alone

  /// The embedding has learned from no smaller face.
  static constexpr double least_eye_distance = 8.75;

  [[nodiscard]] bool too_small() const { return eye_distance < least_eye_distance; }

  [[nodiscard]] bool usable() const { return !too_small() && !code.faceless(); }

  /// Small, blurred, in deep shadow or in profile: a fit to the gallery's own crops may do better.
  [[nodiscard]] bool poor() const {
    return eye_distance < 14 || sharpness < 0.335 ||
           static_cast<double>(code.novelty) > ImpostorModel::familiar_novelty;
  }
};

/// Without a framing, the samples are crops.
inline std::vector<EmbeddedFace> embed_faces(const detail::ImageBatch& samples,
                                             const std::optional<Framing>& framing,
                                             const Execution& policy = {}) {
  std::vector<EmbeddedFace> faces(detail::to_size(samples.count()));
  detail::in_blocks(samples, policy, [&](Index first, const detail::ImageBatch& block) {
    const std::vector<Image> portraits = policy.collect(block.count(), [&](Index i) {
      return framing ? reframed(block[i], *framing, Framing::loose()) : portrait_in_crop(block[i]);
    });
    const Embeddings vectors = face_embedding().embed(detail::ImageBatch(portraits).views(), policy);
    const std::vector<FaceTemplate> codes = FaceTemplate::of(vectors);
    for (Index i = 0; i < block.count(); ++i) {
      const Image& portrait = detail::at(portraits, i);
      detail::at(faces, first + i) = {detail::at(codes, i), Framing::loose().eyes_in(portrait.size()).scale(),
                                      framing ? 1 : sharpness_of(portrait)};
    }
  });
  return faces;
}

/// It fits nothing, and holds no picture.
class FaceModel {
 public:
  explicit FaceModel(std::optional<Framing> framing, FaceTemplates templates = {})
      : framing_(framing), templates_(std::move(templates)) {}

  [[nodiscard]] Index people() const { return templates_.people(); }

  [[nodiscard]] std::vector<EmbeddedFace> embed(const detail::ImageBatch& samples,
                                                const Execution& policy) const {
    return embed_faces(samples, framing_, policy);
  }

  void enrol(const std::vector<EmbeddedFace>& faces, Labels labels) {
    templates_.enrol(codes_of(faces), labels);
  }
  void forget(Index person) { templates_.forget(person); }

  [[nodiscard]] double score(Index person, const EmbeddedFace& probe) const {
    return templates_.score(person, probe.code);
  }

  [[nodiscard]] std::vector<detail::Answer> answer(const std::vector<EmbeddedFace>& probes,
                                                   const detail::Question& question,
                                                   const Execution& policy) const {
    std::vector<TopK> lists(probes.size());
    if (!question.person) lists = templates_.top_k(codes_of(probes), question.top, policy);
    std::vector<detail::Answer> answers;
    for (std::size_t j = 0; j < probes.size(); ++j) {
      if (question.person)
        lists[j] = {{*question.person, templates_.score(*question.person, probes[j].code)}};
      answers.push_back(judged(std::move(lists[j]), probes[j], question));
    }
    return answers;
  }

  /// For a probe that looks as much like the person's photos as those of the others do. With no person given,
  /// it is the highest of everybody's.
  [[nodiscard]] double usual_threshold(const detail::Question& question) const {
    const auto of = [&](Index person) { return threshold(templates_.usual_encounter(person), question); };
    if (people() == 0 || !question.calibration.can_name()) return Thresholds{}[Condition::clear];
    double highest = of(question.person.value_or(0));
    for (Index person = 1; !question.person && person < people(); ++person)
      highest = std::max(highest, of(person));
    return highest;
  }

  /// Whether it would name the probe at the default rate.
  [[nodiscard]] bool recognises(const EmbeddedFace& probe) const {
    if (people() == 0 || !probe.usable()) return false;
    const ScoredPerson best = templates_.top_k(std::array{probe.code}, 1).front().front();
    return best.score > templates_.threshold(weights::impostor_model,
                                             templates_.encounter(best.person, probe.code),
                                             default_false_accept / static_cast<double>(people()));
  }

  /// Whether the probe shares something with the person's photos that others in the gallery do not, such as a
  /// mask, and the embedding would not verify it as them.
  [[nodiscard]] bool only_looks_like(Index person, const EmbeddedFace& probe,
                                     const detail::Question& question) const {
    const ComparisonFeatures pair = templates_.encounter(person, probe.code);
    return pair.appearance > std::max(templates_.evidence().appearance, 0.0) + 0.25 &&
           templates_.score(person, probe.code) <=
               templates_.threshold(weights::impostor_model, pair, question.calibration.false_accept());
  }

  void save(Writer& out) const { out.write(framing_, templates_); }

  static FaceModel load(Reader& in) {
    const auto framing = in.read<std::optional<Framing>>();
    return FaceModel(framing, in.read<FaceTemplates>());
  }

 private:
  static std::vector<FaceTemplate> codes_of(const std::vector<EmbeddedFace>& faces) {
    std::vector<FaceTemplate> codes;
    for (const EmbeddedFace& face : faces) codes.push_back(face.code);
    return codes;
  }

  /// Each person has an equal share of the false-accept rate.
  [[nodiscard]] double threshold(const ComparisonFeatures& pair, const detail::Question& question) const {
    return templates_.threshold(weights::impostor_model, pair,
                                question.calibration.false_accept() / static_cast<double>(question.rivals));
  }

  [[nodiscard]] detail::Answer judged(TopK leaders, const EmbeddedFace& probe,
                                      const detail::Question& question) const {
    detail::Answer answer{std::move(leaders)};
    if (probe.too_small()) {
      answer.verdict = Verdict::too_small;
    } else if (probe.code.faceless()) {
      answer.verdict = Verdict::featureless;
    } else if (!question.calibration.can_name()) {
      answer.verdict = Verdict::uncalibrated;
    } else {
      for (std::size_t i = 0; i < 2 && i < answer.leaders.size(); ++i)
        answer.thresholds.push_back(
            threshold(templates_.encounter(answer.leaders[i].person, probe.code), question));
      if (answer.leaders.front().score > answer.thresholds.front()) answer.verdict = Verdict::match;
    }
    return answer;
  }

  std::optional<Framing> framing_;
  FaceTemplates templates_;
};

}  // namespace lineament
