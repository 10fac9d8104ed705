// Scores and judges encoded samples by their embeddings, with thresholds from a model of strangers' scores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <lineament/gallery/decision.hpp>
#include <lineament/gallery/embedding_store.hpp>

namespace lineament {

/// It fits nothing, and holds no sample but as an embedding.
class EmbeddingMatcher {
 public:
  /// Encoded samples.
  using Samples = std::span<const EncodedSample>;

  /// The model of strangers must outlive it.
  explicit EmbeddingMatcher(const ImpostorModel& strangers, EmbeddingStore templates = {})
      : strangers_(&strangers), templates_(std::move(templates)) {}

  [[nodiscard]] const EmbeddingStore* embeddings() const { return &templates_; }

  static bool learns() { return false; }
  static Index dimension() { return EmbeddingTemplate::identity_length; }
  [[nodiscard]] Index people() const { return templates_.people(); }

  void enrol(Samples samples, Labels labels, const Execution& /*policy*/ = {}) {
    templates_.enrol(codes_of(samples), labels);
  }
  void forget(Index person) { templates_.forget(person); }
  void revise(const Revision& revision) { templates_.revise(revision); }

  /// The `top` best people for each probe. Somebody is enrolled.
  [[nodiscard]] std::vector<TopK> top_k(Samples probes, Index top, const Execution& policy) const {
    return templates_.top_k(codes_of(probes), top, policy);
  }

  /// Each person has an equal share of the false-accept rate.
  [[nodiscard]] std::vector<detail::Decision> match(Samples probes, const detail::Query& query,
                                                    const Execution& policy) const {
    std::vector<TopK> candidates =
        query.person ? std::vector<TopK>(probes.size()) : top_k(probes, query.top, policy);
    std::vector<detail::Decision> decisions(probes.size());
    for (std::size_t j = 0; j < probes.size(); ++j) {
      const EmbeddingTemplate& probe = probes[j].code;
      if (query.person) candidates[j].push_back({*query.person, templates_.score(*query.person, probe)});
      decisions[j] = detail::decide(std::move(candidates[j]), probes[j].fault, [&](Index person) {
        return threshold(templates_.compare(person, probe), query);
      });
    }
    return decisions;
  }

  /// For a probe that looks as much like the person's samples as those of the others do. With no person
  /// given, it is the highest of everybody's.
  [[nodiscard]] double usual_threshold(const detail::Query& query) const {
    if (people() == 0) return Thresholds{}[0];
    const auto of = [&](Index person) { return threshold(templates_.usual_comparison(person), query); };
    double highest = of(query.person.value_or(0));
    for (Index person = 1; !query.person && person < people(); ++person)
      highest = std::max(highest, of(person));
    return highest;
  }

  /// Whether a stranger would reach the candidate's score with at most this chance.
  [[nodiscard]] bool passes(ScoredPerson candidate, const EmbeddingTemplate& probe, double chance) const {
    return candidate.score >
           templates_.threshold(*strangers_, templates_.compare(candidate.person, probe), chance);
  }

 private:
  static std::vector<EmbeddingTemplate> codes_of(Samples samples) {
    std::vector<EmbeddingTemplate> codes;
    for (const EncodedSample& sample : samples) codes.push_back(sample.code);
    return codes;
  }

  [[nodiscard]] double threshold(const ComparisonFeatures& pair, const detail::Query& query) const {
    if (!query.calibration.can_name()) return Thresholds{}[0];
    return templates_.threshold(*strangers_, pair, query.calibration.false_accept() / query.comparisons);
  }

  const ImpostorModel* strangers_;
  EmbeddingStore templates_;
};

}  // namespace lineament
