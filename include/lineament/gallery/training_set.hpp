// Numbers the people in training data, and leaves out the samples that are of no use.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/calibration/refit.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/gallery/labelled.hpp>
#include <lineament/gallery/person.hpp>

namespace lineament::detail {

/// The people to enrol come before the strangers, in both the labels and the samples.
template <class Batch>
struct TrainingSet {
  Batch samples;
  Population everybody;
  std::vector<Person> people;
};

class Screening {
 public:
  /// The next samples, whose faults and fingerprints are then for the caller to fill in.
  LINEAMENT_FUNCTION void list(std::span<const std::string> names, std::span<const std::string> sources,
                               Index count, bool strangers);

  /// The fault is empty for a usable sample, and must outlive the screening.
  void describe(Index sample, std::uint64_t fingerprint, std::string_view fault) {
    at(entries_, sample).fingerprint = fingerprint;
    at(entries_, sample).fault = fault;
  }

  /// Gives the numbers of the samples that are kept, and tells of the rest.
  LINEAMENT_FUNCTION std::vector<Index> finish(Population& everybody, std::vector<Person>& people,
                                               const OnNote& notify);

 private:
  struct Entry {
    Index name;
    std::string_view source;
    Index number;
    bool stranger;
    std::uint64_t fingerprint = 0;
    std::string_view fault{};
    const Entry* twin = nullptr;  // the same sample under another name

    [[nodiscard]] bool usable() const { return fault.empty() && twin == nullptr; }
  };

  [[nodiscard]] std::string title(const Entry& entry) const {
    return printable(entry.source.empty() ? text("sample ", entry.number, " (", at(names_, entry.name), ')')
                                          : std::string(entry.source));
  }

  /// One sample under two names would pass for a stranger with a perfect score, and ruin the calibration.
  LINEAMENT_FUNCTION void mark_shared_samples();

  Numbering numbers_;
  std::vector<std::string> names_;  // the first spelling of each
  std::vector<Entry> entries_;
};

/// The samples as the quality part prepares them, less those with a fault and those that stand under two
/// names.
template <class Quality, class Batch>
TrainingSet<Batch> screen(const Quality& quality, const NamedBatch<Batch>& people,
                          const NamedBatch<Batch>& strangers, const OnNote& notify, const Execution& policy) {
  require(people.samples.count() > 0, "expected samples to train on, got none");
  Screening screening;
  screening.list(people.people, people.sources, people.samples.count(), false);
  screening.list(strangers.people, strangers.sources, strangers.samples.count(), true);
  Batch all = people.samples;
  if (strangers.samples.count() > 0) all.append(strangers.samples);
  TrainingSet<Batch> set{quality.prepare(std::move(all), policy), {}, {}};
  policy.run_blocks(set.samples.count(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      screening.describe(i, set.samples.fingerprint(i), quality.fault(set.samples, i));
  });
  set.samples = set.samples.select(screening.finish(set.everybody, set.people, notify));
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

std::vector<Index> Screening::finish(Population& everybody, std::vector<Person>& people,
                                     const OnNote& notify) {
  mark_shared_samples();
  std::vector<Index> kept;
  std::vector<Index> labels(names_.size(), -1);
  std::vector<std::string> enrolled;
  for (const Entry& entry : entries_) {
    if (!entry.usable()) continue;
    Index& label = at(labels, entry.name);
    if (label < 0) {
      label = everybody.members + everybody.strangers;
      ++(entry.stranger ? everybody.strangers : everybody.members);
      if (!entry.stranger) people.push_back({enrolled.emplace_back(at(names_, entry.name))});
    }
    require(entry.stranger != everybody.is_member(label), '"', at(names_, entry.name),
            "\" is both a person to enrol and a stranger");
    if (!entry.stranger) ++at(people, label).trained;
    kept.push_back(&entry - entries_.data());
    everybody.labels.push_back(label);
  }
  for (const Entry& entry : entries_) {
    if (entry.usable()) continue;
    const std::string note = entry.fault.empty() ? text("left out ", title(entry), ": it is the same as ",
                                                        title(*entry.twin), ", under another name")
                                                 : text("left out ", title(entry), ": ", entry.fault);
    const Index label = at(labels, entry.name);
    require(entry.stranger || (label >= 0 && everybody.is_member(label)), '"', at(names_, entry.name),
            "\" has no usable sample; ", note);
    if (notify) notify(note);
  }
  require_distinct_names(enrolled);
  return kept;
}

void Screening::mark_shared_samples() {
  Numbering distinct;
  std::vector<Index> copies;
  for (const Entry& entry : entries_)
    copies.push_back(distinct({reinterpret_cast<const char*>(&entry.fingerprint), sizeof entry.fingerprint}));
  for (const std::vector<Index>& same : members_of(copies, distinct.count())) {
    Entry& first = at(entries_, same.front());
    for (const Index i : same) {
      if (first.twin == nullptr && at(entries_, i).name != first.name) first.twin = &at(entries_, i);
    }
    for (const Index i : same)
      at(entries_, i).twin = at(entries_, i).name == first.name ? first.twin : &first;
  }
}
#endif

}  // namespace lineament::detail
