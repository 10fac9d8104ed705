// The model of a method that is fitted to the gallery's own samples, and judged by held-out calibration.
#pragma once

#include <utility>
#include <vector>

#include <lineament/gallery/decision.hpp>
#include <lineament/pipeline/pipeline.hpp>

namespace lineament {

class EmbeddingStore;

/// A fitted pipeline or ensemble, as the model of a `Gallery`.
template <Trainable Recipe, class Scalar, class Store, class QualityPart>
class FittedModel {
 public:
  /// What the gallery asks of samples.
  using Quality = QualityPart;
  /// What callers' samples become.
  using Batch = typename Quality::Batch;
  /// The type of its scores.
  using Score = Scalar;

  /// Whether a person's score depends on their own templates alone.
  static constexpr bool pairwise = Pairwise<Store>;
  /// Whether it can `upscale`.
  static constexpr bool restores = Store::restores;

  /// Takes over the store.
  explicit FittedModel(Store store) : store_(std::move(store)) {}

  /// The fitted stages and the templates.
  [[nodiscard]] const Store& store() const { return store_; }

  static ModelKind kind() { return kind_of<Recipe, Scalar>(); }
  static bool learns() { return Learning<Store>; }
  [[nodiscard]] Index dimension() const { return store_.dimension(); }
  [[nodiscard]] Index people() const { return store_.people(); }

  /// The restorer's estimate of the sample.
  [[nodiscard]] auto upscale(const typename Quality::Sample& sample,
                             const Execution& policy = {}) const requires restores {
    return store_.upscale(sample, policy);
  }

  /// None. The stages run when they are needed, since an ensemble runs only some for each probe.
  static typename Quality::Encoder encoder() { return {}; }
  static const EmbeddingStore* embeddings() { return nullptr; }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    store_.enrol(samples.samples(), labels, policy);
  }
  void forget(Index person) { store_.forget(person); }

  void revise([[maybe_unused]] const Revision& revision) {
    if constexpr (Revisable<Store>) return store_.revise(revision);
    detail::fail(
        "this matcher can only forget whole people: forget the person, and enrol their samples again");
  }

  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const {
    return store_.score(probes.samples(), policy);
  }

  [[nodiscard]] std::vector<detail::Decision> match(const Batch& probes, const detail::Query& query,
                                                    const Execution& policy) const {
    std::vector<TopK> candidates;
    if (query.person) {
      const Matrix<Scalar> scores = lineament::score_of(store_, *query.person, probes.samples(), policy);
      for (Index j = 0; j < scores.cols(); ++j)
        candidates.push_back({{*query.person, static_cast<double>(scores(0, j))}});
    } else {
      candidates = lineament::top_k(store_, probes.samples(), query.top, policy);
    }
    return Quality::judge(store_, probes, std::move(candidates), query, policy);
  }

  static Thresholds thresholds(const detail::Query& query) { return query.own_thresholds(); }

  void set_floors(detail::EnrolmentPlan& plan, const Batch& samples, const Calibration& calibration,
                  const Execution& policy) const {
    Quality::set_floors(store_, plan, samples, calibration, policy);
  }

  void save(Writer& out) const { out.write(kind(), store_); }

  static FittedModel load(Reader& in) {
    kind().require_next(in);
    return FittedModel(in.read<Store>());
  }

 private:
  Store store_;
};

}  // namespace lineament
