// Who was given which name: for each person, and in all.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lineament/eval/estimate.hpp>
#include <lineament/gallery/results.hpp>

namespace lineament {

/// What became of one enrolled person's photos, and of their name.
struct PersonResult {
  std::string person{};        ///< Their name.
  Index named = 0;             ///< Their probes that got their name.
  Index not_named = 0;         ///< Those that got no name.
  Index misnamed = 0;          ///< Those that got another's.
  std::string mistaken_for{};  ///< The wrong name that they got most often, if any.
  Index mistaken_times = 0;    ///< How often they got it.
  Index faceless = 0;          ///< Their photos with no usable face. These are not probes.
  Index strangers_named = 0;   ///< Strangers' probes that got this person's name.

  /// How many probes they had while they were enrolled.
  [[nodiscard]] Index probes() const { return named + not_named + misnamed; }
  /// Their photos that did not get their name, and the strangers' that did.
  [[nodiscard]] Index mistakes() const { return not_named + misnamed + faceless + strangers_named; }

  /// The mistakes, as a share of those and the right answers together.
  [[nodiscard]] double mistake_share() const {
    return static_cast<double>(mistakes()) / static_cast<double>(std::max<Index>(mistakes() + named, 1));
  }
};

/// A known person's probe that did not get their name.
struct Miss {
  Index probe = 0;                      ///< The number of the sample.
  Verdict verdict = Verdict::stranger;  ///< Why not. With `match`, it got another's name.
  Candidate best{};                     ///< The first candidate, who may be the right person.
};

/// A photo in which no usable face was found.
struct FacelessPhoto {
  std::string source;  ///< Where it came from.
  std::string person;  ///< Whose it is.
};

namespace detail {

/// A gallery's verdicts, counted by person.
class Verdicts {
 public:
  void add_person(const std::string& name) { known_[name].result.person = name; }
  [[nodiscard]] bool knows(const std::string& name) const { return known_.contains(name); }

  void add(const std::string& truth, bool known, const Identification& answer) {
    if (!known) {
      strangers_[truth] += {answer.person.has_value(), 1};
      if (answer.person) ++known_[*answer.person].result.strangers_named;
      return;
    }
    Record& own = known_[truth];
    if (!answer.person) {
      ++own.result.not_named;
    } else if (answer.person == truth) {
      ++own.result.named;
    } else {
      ++own.result.misnamed;
      ++own.wrong_names[*answer.person];
    }
  }

  void add_faceless(const std::string& name) { ++known_[name].result.faceless; }

  [[nodiscard]] Estimate named() const {
    return share([](const PersonResult& own) { return Count{own.named, own.probes()}; });
  }

  [[nodiscard]] Estimate named_of_all_photos() const {
    return share([](const PersonResult& own) { return Count{own.named, own.probes() + own.faceless}; });
  }

  [[nodiscard]] Estimate misnamed() const {
    return share([](const PersonResult& own) { return Count{own.misnamed, own.probes()}; });
  }

  [[nodiscard]] Estimate strangers_named() const {
    std::vector<Count> counts;
    for (const auto& [name, count] : strangers_) counts.push_back(count);
    return estimate(counts);
  }

  /// Worst first. Of equals, and of wrong names given equally often, the first in the alphabet leads.
  [[nodiscard]] std::vector<PersonResult> people() const {
    std::vector<PersonResult> all;
    for (const auto& [name, record] : known_) {
      PersonResult& own = all.emplace_back(record.result);
      for (const auto& [other, times] : record.wrong_names) {
        if (times <= own.mistaken_times) continue;
        own.mistaken_for = other;
        own.mistaken_times = times;
      }
    }
    std::stable_sort(all.begin(), all.end(), [](const PersonResult& a, const PersonResult& b) {
      return std::pair(a.mistake_share(), a.mistakes()) > std::pair(b.mistake_share(), b.mistakes());
    });
    return all;
  }

 private:
  struct Record {
    PersonResult result;
    std::map<std::string, Index> wrong_names;
  };

  [[nodiscard]] Estimate share(Count (*count)(const PersonResult&)) const {
    std::vector<Count> counts;
    for (const auto& [name, record] : known_) counts.push_back(count(record.result));
    return estimate(counts);
  }

  std::map<std::string, Record> known_;
  std::map<std::string, Count> strangers_;
};

}  // namespace detail

}  // namespace lineament
