// Everybody's embeddings. All that is worked out from them depends on which templates each person has, and
// not on the order in which they came.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lineament/calibration/impostor_model.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/revision.hpp>
#include <lineament/gallery/embedding_pool.hpp>
#include <lineament/kernels/best_rows.hpp>
#include <lineament/match/top_k.hpp>

namespace lineament {

namespace detail {

/// A key to sort by, and a number.
using Keyed = std::pair<std::uint64_t, Index>;

/// One person's templates, and their mean, in which copies count once.
class Subject {
 public:
  explicit Subject(std::vector<EmbeddingTemplate> templates) : templates_(std::move(templates)) {
    require(!templates_.empty(), "expected a template for each person");
    std::vector<Keyed> order;
    for (Index i = 0; i < std::ssize(templates_); ++i) order.emplace_back(at(templates_, i).key(), i);
    std::sort(order.begin(), order.end());
    key_ = order.front().first;
    for (std::size_t i = 0; i < sampled_.size() && i < order.size(); ++i) sampled_[i] = order[i].second;
    EmbeddingPool distinct;
    const EmbeddingTemplate* last = nullptr;
    for (const auto& [key, i] : order) {
      if (last == nullptr || at(templates_, i) != *last) distinct.add(at(templates_, i));
      last = &at(templates_, i);
    }
    distinct_ = distinct.count();
    coherence_ = distinct.coherence();
    mean_ = distinct.mean(1 / coherence_);
  }

  /// In the order of their enrolment.
  [[nodiscard]] const std::vector<EmbeddingTemplate>& templates() const { return templates_; }
  /// The places of the up to 3 with the lowest keys.
  [[nodiscard]] std::span<const Index> sampled() const {
    return std::span(sampled_).first(std::min(sampled_.size(), templates_.size()));
  }
  [[nodiscard]] std::uint64_t key() const { return key_; }

  /// Its identity has unit length.
  [[nodiscard]] const EmbeddingTemplate& mean() const { return mean_; }

  [[nodiscard]] ComparisonFeatures compared(double appearance, float novelty) const {
    return {appearance, distinct_, coherence_, static_cast<double>(std::min(novelty, mean_.novelty))};
  }

  void save(Writer& out) const { out.write(templates_); }
  static Subject load(Reader& in) { return Subject(in.read<std::vector<EmbeddingTemplate>>()); }

 private:
  std::vector<EmbeddingTemplate> templates_;
  std::array<Index, 3> sampled_{};
  Index distinct_ = 0;
  std::uint64_t key_ = 0;
  EmbeddingTemplate mean_;
  double coherence_ = 1;
};

/// From up to 3 templates of each of the people.
inline ImpostorEvidence evidence_of(const std::vector<const Subject*>& people) {
  std::vector<double> scores;
  std::vector<double> appearances;
  for (auto one = people.begin(); one < people.end(); ++one) {
    for (auto other = people.begin(); other < one; ++other) {
      for (const Index i : (*one)->sampled()) {
        for (const Index j : (*other)->sampled()) {
          const EmbeddingTemplate& a = at((*one)->templates(), i);
          const EmbeddingTemplate& b = at((*other)->templates(), j);
          scores.push_back(a.similarity(b));
          appearances.push_back(a.shared_appearance(b));
        }
      }
    }
  }
  if (scores.empty()) return {std::ssize(people)};
  const auto median = [](std::vector<double>& values) {
    std::nth_element(values.begin(), values.begin() + std::ssize(values) / 2, values.end());
    return values[values.size() / 2];
  };
  return {std::ssize(people), median(scores), median(appearances)};
}

}  // namespace detail

/// People are numbered and changed as in a `TemplateStore`. A score is the cosine between the probe and the
/// person's mean, in integers, so a device gives the same.
class EmbeddingStore {
  using Subject = detail::Subject;

 public:
  EmbeddingStore() = default;

  [[nodiscard]] Index people() const { return std::ssize(people_); }
  /// How alike different people in it are.
  [[nodiscard]] const ImpostorEvidence& evidence() const { return sample_.evidence; }

  LINEAMENT_FUNCTION void enrol(std::span<const EmbeddingTemplate> templates, Labels labels);

  void forget(Index person) { revise(Revision::of_all(person, std::ssize(templates_of(person)))); }

  LINEAMENT_FUNCTION void revise(const Revision& revision);

  /// In the order of their enrolment.
  [[nodiscard]] const std::vector<EmbeddingTemplate>& templates_of(Index person) const {
    detail::require(person >= 0 && person < people(), "expected one of ", people(), " people, got number ",
                    person);
    return detail::at(people_, person).templates();
  }

  /// The cosine between the probe and the person's mean.
  [[nodiscard]] double score(Index person, const EmbeddingTemplate& probe) const {
    return detail::at(people_, person).mean().similarity(probe);
  }

  /// The `top` best people for each probe. Somebody is enrolled.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<TopK> top_k(std::span<const EmbeddingTemplate> probes,
                                                           Index top, const Execution& policy = {}) const;

  /// What the model of strangers needs to know of this probe and person.
  [[nodiscard]] ComparisonFeatures compare(Index person, const EmbeddingTemplate& probe) const {
    const Subject& subject = detail::at(people_, person);
    return subject.compared(subject.mean().shared_appearance(probe), probe.novelty);
  }

  /// With a probe that looks as much like their templates as those of the others do.
  [[nodiscard]] ComparisonFeatures usual_comparison(Index person) const {
    return detail::at(people_, person).compared(sample_.evidence.appearance, 0);
  }

  /// The `score` that a stranger passes with this chance.
  [[nodiscard]] double threshold(const ImpostorModel& strangers, const ComparisonFeatures& pair,
                                 double chance) const {
    return strangers.threshold(sample_.evidence, pair, chance) / pair.coherence;
  }

  void save(Writer& out) const { out.write(people_); }

  LINEAMENT_FUNCTION static EmbeddingStore load(Reader& in);

 private:
  using Rows = kernels::Panels<kernels::Quad>;

  /// The up to 48 people with the lowest keys, and what their templates show.
  struct Sample {
    std::vector<Index> people;
    ImpostorEvidence evidence;
  };

  static Sample sample_of(const std::vector<Index>& candidates,
                          detail::FunctionRef<const Subject&(Index)> subject) {
    std::vector<detail::Keyed> order;
    for (const Index person : candidates) order.emplace_back(subject(person).key(), person);
    std::sort(order.begin(), order.end());
    Sample sample;
    std::vector<const Subject*> chosen;
    for (auto next = order.begin(); next != order.end() && chosen.size() < 48; ++next) {
      if (next == order.begin() || *next != next[-1])
        chosen.push_back(&subject(sample.people.emplace_back(next->second)));
    }
    sample.evidence = detail::evidence_of(chosen);
    return sample;
  }

  void resize_rows(Index rows) {
    no_biases_.resize(detail::to_size(rows + Rows::height));
    means_.reserve(rows);
    means_.resize(rows, means_.depth());
  }

  void write_row(Index person) {
    const EmbeddingTemplate& mean = detail::at(people_, person).mean();
    for (Index k = 0; k < means_.depth(); ++k)
      kernels::load(means_.row(person)[k * Rows::height], mean.identity.data() + 4 * k);
    checksum_ = detail::chained_checksum(checksum_, {mean.key(), detail::to_size(person)});
  }

  std::vector<Subject> people_;
  Sample sample_;
  Rows means_{EmbeddingTemplate::identity_length / 4};
  std::vector<std::int32_t> no_biases_;
  std::uint64_t checksum_ = 0;  // for a device: a checksum of every change to the rows
};

#if LINEAMENT_DEFINITIONS
void EmbeddingStore::enrol(std::span<const EmbeddingTemplate> templates, Labels labels) {
  const Index after = count_classes(labels, std::ssize(templates), people());
  std::vector<detail::Keyed> order;  // by person
  for (Index i = 0; i < std::ssize(labels); ++i) order.emplace_back(detail::at(labels, i), i);
  std::sort(order.begin(), order.end());
  std::vector<Index> numbers;
  std::vector<Subject> changed;
  for (auto next = order.begin(); next != order.end();) {
    const Index person = numbers.emplace_back(detail::at(labels, next->second));
    std::vector<EmbeddingTemplate> own;
    if (person < people()) own = detail::at(people_, person).templates();
    for (; next != order.end() && detail::at(labels, next->second) == person; ++next)
      own.push_back(detail::at(templates, next->second));
    changed.emplace_back(std::move(own));
  }

  // More templates can only lower a key, so nobody else can enter the sample.
  const auto subject = [&](Index person) -> const Subject& {
    const auto place = std::lower_bound(numbers.begin(), numbers.end(), person);
    return place != numbers.end() && *place == person ? detail::at(changed, place - numbers.begin())
                                                      : detail::at(people_, person);
  };
  std::vector<Index> candidates = numbers;
  for (const Index person : sample_.people) candidates.push_back(person);
  Sample sample = sample_of(candidates, subject);
  detail::make_room(people_, detail::to_size(after - people()));
  resize_rows(after);

  for (std::size_t i = 0; i < numbers.size(); ++i) {  // nothing throws from here on
    if (numbers[i] < people()) {
      detail::at(people_, numbers[i]) = std::move(changed[i]);
    } else {
      people_.push_back(std::move(changed[i]));
    }
    write_row(numbers[i]);
  }
  sample_ = std::move(sample);
}

void EmbeddingStore::revise(const Revision& revision) {
  const std::vector<EmbeddingTemplate>& own = templates_of(revision.person);
  revision.require_valid(people(), std::ssize(own));
  const Index keeper = revision.heir.value_or(revision.person);
  std::vector<EmbeddingTemplate> kept;
  if (revision.heir) kept = templates_of(keeper);
  for (Index i = 0; i < std::ssize(own); ++i) {
    if (!revision.erases(i)) kept.push_back(detail::at(own, i));
  }
  std::optional<Subject> changed;
  if (!kept.empty()) changed.emplace(std::move(kept));
  const Index leaver = revision.removes_person(std::ssize(own)) ? revision.person : people();
  sample_ =
      sample_of(detail::numbers_from(0, people() - Index{leaver < people()}), [&](Index i) -> const Subject& {
        i += Index{i >= leaver};
        return i == keeper && changed ? *changed : detail::at(people_, i);
      });

  if (changed) {  // nothing throws from here on
    detail::at(people_, keeper) = *std::move(changed);
    write_row(keeper);
  }
  if (leaver == people()) return;
  people_.erase(people_.begin() + leaver);
  means_.erase(people());
  for (Index person = leaver; person < people(); ++person) write_row(person);
  ++checksum_;
}

std::vector<TopK> EmbeddingStore::top_k(std::span<const EmbeddingTemplate> probes, Index top,
                                        const Execution& policy) const {
  top = std::min(top, people());
  Matrix<kernels::Quad> codes(means_.depth(), std::ssize(probes));
  for (Index j = 0; j < codes.cols(); ++j) kernels::store(detail::at(probes, j).identity, &codes(0, j));
  std::vector<TopK> found(probes.size());
  Index i = 0;
  for (const RankedRow ranked : kernels::search(means_, no_biases_, checksum_, codes, top, policy))
    detail::at(found, i++ / top)
        .push_back({ranked.row, EmbeddingTemplate::identities.product_from(ranked.sum)});
  return found;
}

EmbeddingStore EmbeddingStore::load(Reader& in) {
  EmbeddingStore store;
  store.people_ = in.read<std::vector<Subject>>();
  store.sample_ = sample_of(detail::numbers_from(0, store.people()),
                            [&](Index i) -> const Subject& { return detail::at(store.people_, i); });
  store.resize_rows(store.people());
  for (Index person = 0; person < store.people(); ++person) store.write_row(person);
  return store;
}
#endif

}  // namespace lineament
