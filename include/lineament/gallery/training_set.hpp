// Training data once it has been numbered and screened.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/person.hpp>

namespace lineament::detail {

/// The people to enrol, then the strangers, in both the labels and the samples.
template <class Batch>
struct Cohort {
  Batch samples;
  std::vector<Index> labels;
  std::vector<Person> people;
  Index strangers = 0;
  std::optional<Framing> framing{};
  /// The samples that a fit may see. The rest are only enrolled.
  std::vector<Index> teachers{};

  [[nodiscard]] Index members() const { return std::ssize(people); }
  [[nodiscard]] bool is_member(Index label) const { return label < members(); }

  /// A few people span too small a subspace to tell strangers from, so the strangers then join the fit.
  [[nodiscard]] bool fits_strangers() const {
    return Evidence{members()}.rests_on_strangers() && strangers >= Evidence::least_people;
  }

  void count_shadowed(const Execution& policy) {
    const Index own = std::ranges::count_if(labels, [&](Index label) { return is_member(label); });
    const auto shadowed = policy.collect(own, [&](Index i) { return Index{samples.shadowed(i)}; });
    for (Index i = 0; i < own; ++i) at(people, at(labels, i)).shadowed += at(shadowed, i);
  }

  /// Images a little smaller than the usual training photo still score as those do.
  [[nodiscard]] Index least_side() const {
    if constexpr (std::same_as<Batch, ImageBatch>) {
      std::vector<Index> sides;
      for (const ImageView& image : samples.views()) sides.push_back(shorter_side(image));
      std::sort(sides.begin(), sides.end());
      return std::min(least_sides[Condition::clear], sides[sides.size() / 2] * 3 / 4);
    }
    return 0;
  }
};

/// What a recipe asks of its samples: the framing to bring them to, and their least shorter side.
struct Intake {
  std::optional<Framing> framing;
  Index least_side = 0;
};

template <class Batch>
class CohortBuilder {
 public:
  template <class Samples>
  CohortBuilder(const Labelled<Samples>& people, const Intake& intake, const Execution& policy)
      : policy_(policy),
        intake_(intake),
        given_framing_(people.framing),
        samples_(framed_batch_of<Batch>(people.samples, intake.framing, policy)) {
    require(samples_.count() > 0, "expected samples to train on, got none");
    list(people, samples_, false);
  }

  template <class Samples>
  void add_strangers(const Labelled<Samples>& strangers) {
    require(strangers.people.empty() || strangers.framing == given_framing_,
            "expected the strangers to be framed as the people are: both as crops, or both as portraits");
    const Batch batch = framed_batch_of<Batch>(strangers.samples, intake_.framing, policy_);
    list(strangers, batch, true);
    if (batch.count() > 0) samples_.append(batch);
  }

  /// Leaves out featureless and small samples, and those that stand under two names, and says so.
  Cohort<Batch> build(Index most_fitted, const OnNote& notify) && {
    mark_shared_samples();
    Cohort<Batch> cohort{std::move(samples_), {}, {}, 0, intake_.framing};
    std::vector<Index> kept;
    std::unordered_map<std::string_view, Index> numbers;
    for (const Entry& entry : entries_) {
      if (!entry.fault.empty()) continue;
      const auto [found, fresh] = numbers.try_emplace(entry.name, std::ssize(numbers));
      if (entry.stranger) {
        require(!cohort.is_member(found->second), '"', entry.name,
                "\" is both a person to enrol and a stranger");
        cohort.strangers += Index{fresh};
      } else {
        if (fresh) cohort.people.push_back({std::string(entry.name)});
        ++at(cohort.people, found->second).trained;
      }
      kept.push_back(&entry - entries_.data());
      cohort.labels.push_back(found->second);
    }
    for (const Entry& entry : entries_) {
      if (entry.fault.empty()) continue;
      const std::string note = "left out " + entry.title() + ": " + entry.fault;
      const auto found = numbers.find(entry.name);
      require(entry.stranger || (found != numbers.end() && cohort.is_member(found->second)), '"', entry.name,
              "\" has no usable sample; ", note);
      if (notify) notify(note);
    }
    require_distinct_names(cohort.people);
    if (kept.size() < entries_.size()) cohort.samples = cohort.samples.select(kept);
    choose_teachers(cohort, most_fitted);
    return cohort;
  }

 private:
  struct Entry {
    std::string_view name;
    std::string_view source;
    Index number;
    bool stranger;
    std::uint64_t fingerprint;
    std::string fault;

    [[nodiscard]] std::string title() const {
      return printable(source.empty() ? text("sample ", number, " (", name, ')') : std::string(source));
    }
  };

  template <class Samples>
  void list(const Labelled<Samples>& data, const Batch& batch, bool strangers) {
    require(std::ssize(data.people) == batch.count(), "expected a name for each of ", batch.count(),
            " samples, got ", data.people.size());
    for (Index i = 0; i < batch.count(); ++i) {
      const std::string& name = at(data.people, i);
      if (!strangers) require_name(name);
      entries_.push_back({.name = usual_(name),
                          .source = i < std::ssize(data.sources) ? at(data.sources, i) : std::string_view(),
                          .number = i + 1,
                          .stranger = strangers,
                          .fingerprint = 0,
                          .fault = {}});
    }
    const auto fresh = std::span(entries_).last(to_size(batch.count()));
    policy_.run_blocks(batch.count(), 256, [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) {
        at(fresh, i).fingerprint = batch.fingerprint(i);
        if (batch.blank(i)) at(fresh, i).fault = "it is one flat tone";
        if (batch.side(i) < intake_.least_side) at(fresh, i).fault = "its face is too small";
      }
    });
  }

  /// Up to `most` of the members' samples, and as many of the strangers' if they join the fit.
  static void choose_teachers(Cohort<Batch>& cohort, Index most) {
    require(most >= 100, "expected a limit of at least 100 samples to fit to, got ", most);
    const Selection own(cohort.labels, [&](Index label) { return cohort.is_member(label); });
    cohort.teachers = balanced_subset(own.labels, most);

    // To somebody who is not in the fit, strangers come as close as to a newcomer.
    std::vector<bool> seen(cohort.people.size());
    for (const Index i : cohort.teachers) at(seen, at(cohort.labels, i)) = true;
    for (Index i = 0; i < cohort.members(); ++i) {
      if (!at(seen, i)) std::swap(at(cohort.people, i).trained, at(cohort.people, i).added);
    }

    const Selection others(cohort.labels,
                           [&](Index label) { return !cohort.is_member(label) && cohort.fits_strangers(); });
    for (const Index i : balanced_subset(others.labels, most))
      cohort.teachers.push_back(at(others.samples, i));
  }

  /// One photo under two names would pass for a stranger with a perfect score, and spoil the calibration.
  void mark_shared_samples() {
    std::unordered_map<std::uint64_t, std::vector<Entry*>> copies;
    for (Entry& entry : entries_) copies[entry.fingerprint].push_back(&entry);
    for (const auto& [fingerprint, same] : copies) {
      const Entry* const leader = same.front();
      const auto rival =
          std::ranges::find_if(same, [&](const Entry* entry) { return entry->name != leader->name; });
      if (rival == same.end()) continue;
      for (Entry* const entry : same) {
        const Entry* const other = entry->name == leader->name ? *rival : leader;
        if (entry->fault.empty())
          entry->fault = "it is the same as " + other->title() + ", under another name";
      }
    }
  }

  const Execution& policy_;
  Intake intake_;
  std::optional<Framing> given_framing_;
  Spellings usual_;
  Batch samples_;
  std::vector<Entry> entries_;
};

}  // namespace lineament::detail
