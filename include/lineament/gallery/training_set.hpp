// Numbers the people in training data, and leaves out the samples that are of no use.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/calibration/refit.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/gallery/embedding_template.hpp>
#include <lineament/gallery/labelled.hpp>
#include <lineament/gallery/person.hpp>
#include <lineament/gallery/roster.hpp>
#include <lineament/gallery/train_options.hpp>

namespace lineament::detail {

/// The people to enrol come before the strangers, in both the labels and the samples.
template <class Batch>
struct TrainingSet {
  Batch samples;
  Population everybody;
  std::vector<Person> people;
  SampleLog log;
  /// The number of each sample among those that were given.
  std::vector<Index> kept;

  /// A model that knows its samples by their embeddings gives those.
  [[nodiscard]] Roster roster(std::span<const EncodedSample> encoded = {}) const {
    SampleLog marked;
    for (Index i = 0; i < log.size(); ++i) {
      LoggedSample sample = log[i];
      sample.trained = at(people, sample.person).trained > 0;
      if (!encoded.empty()) sample.fingerprint = at(encoded, i).code.key();
      marked.add(sample);
    }
    return Roster(people, std::move(marked));
  }
};

class Screening {
 public:
  /// The next samples, whose faults and fingerprints are then for the caller to fill in.
  LINEAMENT_FUNCTION void list(std::span<const std::string> names, std::span<const std::string> sources,
                               Index count, bool strangers);

  /// The fault is empty for a usable sample.
  void describe(Index sample, std::uint64_t fingerprint, std::string_view fault) {
    at(entries_, sample).fingerprint = fingerprint;
    at(entries_, sample).fault = fault;
  }

  /// A copy adds nothing. And one sample under two names would pass for a stranger with a perfect score, and
  /// ruin the calibration.
  LINEAMENT_FUNCTION void leave_out_copies();

  /// The samples of each person to enrol that are still in. Somebody may have none.
  [[nodiscard]] LINEAMENT_FUNCTION Groups usable() const;

  void leave_out(Index sample, std::string reason) { at(entries_, sample).fault = std::move(reason); }

  /// What messages call the sample, and its person.
  [[nodiscard]] LINEAMENT_FUNCTION std::string title(Index sample) const;
  [[nodiscard]] const std::string& person(Index sample) const {
    return at(names_, at(entries_, sample).name);
  }

  /// Gives the numbers of the samples that are kept, and tells of the rest.
  LINEAMENT_FUNCTION std::vector<Index> finish(Population& everybody, std::vector<Person>& people,
                                               SampleLog& log, const TrainOptions& options);

 private:
  struct Entry {
    Index name;
    std::string_view source;
    Index number;
    bool stranger;
    std::uint64_t fingerprint = 0;
    std::string fault{};
  };

  Numbering numbers_;
  std::vector<std::string> names_;  // the first spelling of each
  std::vector<Entry> entries_;
};

/// The samples as the quality part prepares them, less copies, those with a fault, and those that
/// review(samples, screening) leaves out.
template <class Quality, class Batch, class Review = std::nullptr_t>
TrainingSet<Batch> screen(const Quality& quality, const NamedBatch<Batch>& people,
                          const NamedBatch<Batch>& strangers, const TrainOptions& options,
                          const Execution& policy, [[maybe_unused]] const Review& review = nullptr) {
  require(people.samples.count() > 0, "expected samples to train on, got none");
  Screening screening;
  screening.list(people.people, people.sources, people.samples.count(), false);
  screening.list(strangers.people, strangers.sources, strangers.samples.count(), true);
  Batch all = people.samples;
  if (strangers.samples.count() > 0) all.append(strangers.samples);
  TrainingSet<Batch> set{quality.prepare(std::move(all), policy), {}, {}, {}, {}};
  policy.run_blocks(set.samples.count(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      screening.describe(i, set.samples.fingerprint(i), quality.fault(set.samples, i));
  });
  screening.leave_out_copies();
  if constexpr (!std::is_null_pointer_v<Review>) review(set.samples, screening);
  set.kept = screening.finish(set.everybody, set.people, set.log, options);
  set.samples = set.samples.select(set.kept);
  return set;
}

#if LINEAMENT_DEFINITIONS
void Screening::list(std::span<const std::string> names, std::span<const std::string> sources, Index count,
                     bool strangers) {
  require(std::ssize(names) == count, "expected a name for each of ", count, " samples, got ", names.size());
  for (Index i = 0; i < count; ++i) {
    if (!strangers) require_name(at(names, i));
    const Index name = numbers_(canonical_name(at(names, i)));
    if (name == std::ssize(names_)) names_.push_back(at(names, i));
    entries_.push_back(
        {name, i < std::ssize(sources) ? at(sources, i) : std::string_view(), i + 1, strangers});
  }
}

std::vector<Index> Screening::finish(Population& everybody, std::vector<Person>& people, SampleLog& log,
                                     const TrainOptions& options) {
  std::vector<Index> kept;
  std::vector<Index> labels(names_.size(), -1);
  std::vector<std::string> enrolled;
  for (const Entry& entry : entries_) {
    if (!entry.fault.empty()) continue;
    Index& label = at(labels, entry.name);
    if (label < 0) {
      label = everybody.members + everybody.strangers;
      ++(entry.stranger ? everybody.strangers : everybody.members);
      if (!entry.stranger) people.push_back({enrolled.emplace_back(at(names_, entry.name))});
    }
    require(entry.stranger != everybody.is_member(label), '"', at(names_, entry.name),
            "\" is both a person to enrol and a stranger");
    if (!entry.stranger) {
      ++at(people, label).trained;
      log.add({label, entry.fingerprint, entry.source});
    }
    kept.push_back(&entry - entries_.data());
    everybody.labels.push_back(label);
  }
  for (const Entry& entry : entries_) {
    if (entry.fault.empty()) continue;
    const std::string note = text("left out ", title(&entry - entries_.data()), ": ", entry.fault);
    const Index label = at(labels, entry.name);
    require(entry.stranger || !options.everybody || (label >= 0 && everybody.is_member(label)), '"',
            at(names_, entry.name), "\" has no usable sample; ", note);
    if (options.notify) options.notify(note);
  }
  require(everybody.members > 0, "nobody has a usable sample");
  require_distinct_names(enrolled);
  return kept;
}

std::string Screening::title(Index sample) const {
  const Entry& entry = at(entries_, sample);
  return printable(entry.source.empty() ? text("sample ", entry.number, " (", person(sample), ')')
                                        : std::string(entry.source));
}

Groups Screening::usable() const {
  Groups groups(names_.size());
  for (const Entry& entry : entries_) {
    if (entry.fault.empty() && !entry.stranger) at(groups, entry.name).push_back(&entry - entries_.data());
  }
  return groups;
}

void Screening::leave_out_copies() {
  Numbering distinct;
  std::vector<Index> copies;
  for (const Entry& entry : entries_)
    copies.push_back(distinct({reinterpret_cast<const char*>(&entry.fingerprint), sizeof entry.fingerprint}));
  for (const std::vector<Index>& same : members_of(copies, distinct.count())) {
    const Index first = same.front();
    const auto renamed = [&](Index i) { return at(entries_, i).name != at(entries_, first).name; };
    const auto rival = std::find_if(same.begin(), same.end(), renamed);
    for (const Index i : same) {
      if (!at(entries_, i).fault.empty()) continue;
      if (rival != same.end()) {
        leave_out(i, text("it is the same as ", title(renamed(i) ? first : *rival), ", under another name"));
      } else if (i != first && at(entries_, i).stranger == at(entries_, first).stranger) {
        leave_out(i, text("it is a duplicate of ", title(first)));
      }
    }
  }
}
#endif

}  // namespace lineament::detail
