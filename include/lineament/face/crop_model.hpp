// The default's model for a gallery of crops. The embedding judges every face that it can, and a model that
// was fitted to those crops takes the rest.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/face/embedding_model.hpp>

namespace lineament {

/// `Fitted` is a `FittedModel` with the same people.
template <class Fitted>
class CropModel {
  using Scalar = typename Fitted::Score;
  using Samples = EmbeddingMatcher::Samples;

 public:
  /// If most of the training crops were poor, every probe counts as poor.
  CropModel(EmbeddingModel<Scalar> embedding, Fitted fitted, bool poor_gallery)
      : embedding_(std::move(embedding)), fitted_(std::move(fitted)), poor_gallery_(poor_gallery) {
    detail::require(fitted_.people() == people(), "expected the same people in both models");
  }

  static ModelKind kind() { return EmbeddingModel<Scalar>::kind(); }
  static bool learns() { return true; }
  static Index dimension() { return EmbeddingMatcher::dimension(); }
  [[nodiscard]] Index people() const { return embedding_.people(); }

  static FaceEncoder encoder() { return {&encode_locatable}; }
  [[nodiscard]] const EmbeddingStore* embeddings() const { return embedding_.embeddings(); }

  /// Both models change, or neither.
  void enrol(const FaceBatch& crops, Labels labels, const Execution& policy) {
    EmbeddingModel<Scalar> changed = embedding_;
    if (std::ssize(locatable(crops.samples())) == crops.count()) {
      changed.enrol(crops, labels);
    } else {
      changed.enrol(encode_faces(crops.samples(), std::nullopt, policy), labels);
    }
    fitted_.enrol(crops, labels, policy);
    embedding_ = std::move(changed);
  }

  void forget(Index person) {
    revise(Revision::of_all(person, std::ssize(embeddings()->templates_of(person))));
  }

  void revise(const Revision& revision) {
    EmbeddingModel<Scalar> changed = embedding_;
    changed.revise(revision);
    fitted_.revise(revision);
    embedding_ = std::move(changed);
  }

  [[nodiscard]] Matrix<Scalar> score(const FaceBatch& probes, const Execution& policy) const {
    Matrix<Scalar> scores = embedding_.score(probes, policy);
    const std::vector<Index> rest =
        left_to_the_fit(probes, [&](Index j) { return best_of(probes, j, policy); });
    if (rest.empty()) return scores;
    const Matrix<Scalar> others = fitted_.score(probes.select(rest), policy);
    for (Index k = 0; k < others.cols(); ++k)
      std::copy_n(&others(0, k), people(), &scores(0, detail::at(rest, k)));
    return scores;
  }

  [[nodiscard]] std::vector<detail::Decision> match(const FaceBatch& probes, const detail::Query& query,
                                                    const Execution& policy) const {
    std::vector<detail::Decision> decisions = embedding_.match(probes, query, policy);
    const std::vector<Index> rest = left_to_the_fit(probes, [&](Index j) {
      return query.person ? best_of(probes, j, policy) : detail::at(decisions, j).candidates.front();
    });
    if (rest.empty()) return decisions;
    auto place = rest.begin();
    for (detail::Decision& fitted : fitted_.match(probes.select(rest), measured(query), policy)) {
      const Index j = *place++;
      fitted.verdict =
          joint_verdict(fitted, detail::at(decisions, j).verdict, Samples(probes)[detail::to_size(j)], query);
      detail::at(decisions, j) = std::move(fitted);
    }
    return decisions;
  }

  /// The fitted model's, but for the conditions that are the embedding's to judge.
  [[nodiscard]] Thresholds thresholds(const detail::Query& query) const {
    std::vector<double> values = fitted_.thresholds(measured(query)).values();
    if (values.empty()) return embedding_.thresholds(query);
    if (!poor_gallery_) values.front() = embedding_.usual_threshold(query);
    return Thresholds(std::move(values));
  }

  void set_floors(detail::EnrolmentPlan& plan, const FaceBatch& crops, const Calibration& calibration,
                  const Execution& policy) const {
    fitted_.set_floors(plan, crops, calibration, policy);
  }

  void save(Writer& out) const {
    embedding_.save_templates(out);
    out.write(true, fitted_, poor_gallery_);
  }

 private:
  static std::vector<Index> locatable(const ImageBatch& crops) {
    std::vector<Index> large = detail::numbers_from(0, crops.count());
    std::erase_if(large, [&](Index j) { return shorter_side(crops[j]) < least_located_side; });
    return large;
  }

  /// A probe that is too small for landmarks is not worth embedding, and gets an empty template.
  static std::vector<EncodedSample> encode_locatable(const ImageBatch& crops,
                                                     const std::optional<Framing>& framing,
                                                     const Execution& policy) {
    const std::vector<Index> large = locatable(crops);
    std::vector<EncodedSample> encoded(detail::to_size(crops.count()), {{}, Verdict::too_small, true});
    auto place = large.begin();
    for (const EncodedSample& face : encode_faces(crops.select(large), framing, policy))
      detail::at(encoded, *place++) = face;
    return encoded;
  }

  [[nodiscard]] ScoredPerson best_of(Samples probes, Index j, const Execution& policy) const {
    return embedding_.top_k(probes.subspan(detail::to_size(j), 1), 1, policy).front().front();
  }

  /// A poor probe stays with the embedding only if that would name it at the default rate.
  [[nodiscard]] std::vector<Index> left_to_the_fit(Samples probes,
                                                   detail::FunctionRef<ScoredPerson(Index)> best) const {
    std::vector<Index> rest;
    for (Index j = 0; j < std::ssize(probes); ++j) {
      const EncodedSample& probe = detail::at(probes, j);
      if (!poor_gallery_ && !probe.poor) continue;
      if (probe.fault ||
          !embedding_.passes(best(j), probe.code, default_false_accept / static_cast<double>(people())))
        rest.push_back(j);
    }
    return rest;
  }

  /// Where the fit cannot judge, the embedding has found a stranger. And the fit knows nothing of masks and
  /// glasses: its match is in doubt if the probe shares more with that person's photos than others in the
  /// gallery do, and the embedding would not verify it as them.
  [[nodiscard]] Verdict joint_verdict(const detail::Decision& fitted, Verdict embedded,
                                      const EncodedSample& probe, const detail::Query& query) const {
    if (fitted.verdict == Verdict::uncalibrated && !probe.fault && embedded != Verdict::uncalibrated)
      return Verdict::stranger;
    if (fitted.verdict != Verdict::match) return fitted.verdict;
    const Index person = fitted.candidates.front().person;
    const EmbeddingStore& store = *embeddings();
    const bool shares =
        store.compare(person, probe.code).appearance > std::max(store.evidence().appearance, 0.0) + 0.25;
    const bool verified = embedding_.passes({person, store.score(person, probe.code)}, probe.code,
                                            query.calibration.false_accept());
    return shares && !verified ? Verdict::inconclusive : Verdict::match;
  }

  /// The shipped model of strangers vouches for the embedding alone, so the fit needs its own evidence.
  static detail::Query measured(detail::Query query) {
    if (!query.calibration.evidence().measures(query.calibration.false_accept())) query.thresholds = {};
    return query;
  }

  EmbeddingModel<Scalar> embedding_;
  Fitted fitted_;
  bool poor_gallery_;
};

}  // namespace lineament
