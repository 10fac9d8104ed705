// The default's model: the shipped embedding, judged by the shipped model of strangers' scores.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <lineament/face/batch.hpp>
#include <lineament/face/encoder.hpp>
#include <lineament/gallery/embedding_matcher.hpp>
#include <lineament/serial/model_kind.hpp>
#include <lineament/weights/impostor_model.hpp>

namespace lineament {

/// An `EmbeddingMatcher` that encodes faces, as the model of a `Gallery`.
template <class Scalar>
class EmbeddingModel : public EmbeddingMatcher {
 public:
  /// With these templates.
  explicit EmbeddingModel(EmbeddingStore store = {})
      : EmbeddingMatcher(weights::impostor_model, std::move(store)) {}

  static ModelKind kind() { return ModelKind::of<Scalar>("default", "face-embedding > mean"); }

  static FaceEncoder encoder() { return {&encode_faces, /*suffices=*/true}; }

  [[nodiscard]] Matrix<Scalar> score(Samples probes, const Execution& /*policy*/) const {
    Matrix<Scalar> scores(people(), std::ssize(probes));
    Scalar* next = scores.data();
    for (const EncodedSample& probe : probes) {
      for (Index person = 0; person < people(); ++person)
        *next++ = static_cast<Scalar>(embeddings()->score(person, probe.code));
    }
    return scores;
  }

  /// One serves clear and shadowed faces. Those of the smaller conditions are too small to embed.
  [[nodiscard]] Thresholds thresholds(const detail::Query& query) const {
    std::vector<double> values(conditions.size(), Thresholds{}[0]);
    values[0] = values[1] = usual_threshold(query);
    return Thresholds(std::move(values));
  }

  /// Its thresholds already allow for a newcomer's camera.
  static void set_floors(detail::EnrolmentPlan& /*plan*/, const FaceBatch& /*faces*/,
                         const Calibration& /*calibration*/, const Execution& /*policy*/) {}

  /// The file has room for a fitted model too: see `CropModel`.
  void save(Writer& out) const {
    save_templates(out);
    out.write(false, false);
  }

  /// The start of the file.
  void save_templates(Writer& out) const { out.write(kind(), *embeddings()); }

  /// Reads what `save_templates` wrote.
  static EmbeddingModel load_templates(Reader& in) {
    kind().require_next(in);
    if (in.version() == 2) in.read<std::optional<Framing>>();  // the quality part has it too
    return EmbeddingModel(in.read<EmbeddingStore>());
  }
};

}  // namespace lineament
