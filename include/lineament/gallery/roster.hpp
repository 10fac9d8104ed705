// The people of a gallery, in about 30 bytes each, and the log of their samples.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/gallery/person.hpp>
#include <lineament/gallery/sample_log.hpp>

namespace lineament::detail {

class Roster {
 public:
  Roster() = default;

  explicit Roster(const std::vector<Person>& people, SampleLog log = {}) : log_(std::move(log)) {
    entries_.reserve(people.size());
    for (const Person& person : people) add(person);
  }

  [[nodiscard]] Index size() const { return std::ssize(entries_); }
  [[nodiscard]] const TemplateCounts& counts() const { return counts_; }

  [[nodiscard]] std::string_view name(Index i) const {
    const std::uint32_t first = i == 0 ? 0 : at(entries_, i - 1).name_end;
    return std::string_view(names_).substr(first, at(entries_, i).name_end - first);
  }

  [[nodiscard]] std::optional<double> floor(Index i) const {
    const float own = at(entries_, i).floor;
    return own == no_floor ? std::nullopt : std::optional<double>(own);
  }

  [[nodiscard]] Person operator[](Index i) const {
    const Entry& entry = at(entries_, i);
    return {std::string(name(i)), entry.trained, entry.added, entry.degraded, floor(i)};
  }

  /// One for each of the person's templates.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<LoggedSample> samples_of(Index i) const;

  /// The number of the person whose name is this once `folded`, or the next free one.
  [[nodiscard]] Index find_like(std::string_view wanted) const {
    const std::string plain = folded(wanted);
    const std::uint32_t key = key_of(plain);
    Index i = 0;
    while (i < size() && (at(entries_, i).key != key || folded(name(i)) != plain)) ++i;
    return i;
  }

  /// Likewise, for the same `canonical_name`.
  [[nodiscard]] Index find(std::string_view wanted) const {
    const Index like = find_like(wanted);
    return like < size() && canonical_name(name(like)) == canonical_name(wanted) ? like : size();
  }

  /// A person's number, and all that they now have. The next free numbers, in order, add people.
  using Changes = std::vector<std::pair<Index, Person>>;

  /// These two call also(the counts to be), and change nothing unless it succeeds.
  LINEAMENT_FUNCTION void enrol(const Changes& changes, const SampleLog& samples,
                                FunctionRef<void(const TemplateCounts&)> also);
  /// What is erased may have lowered the person's floor, so that goes back up to the `lone_floor`. It gives
  /// how many trained templates were erased.
  LINEAMENT_FUNCTION Index revise(const Revision& revision, std::optional<double> lone_floor,
                                  FunctionRef<void(const TemplateCounts&)> also);

  LINEAMENT_FUNCTION void rename(Index i, std::string_view to);

  LINEAMENT_FUNCTION void save(Writer& out) const;

  LINEAMENT_FUNCTION static Roster load(Reader& in);

 private:
  static constexpr float no_floor = std::numeric_limits<float>::lowest();

  struct Entry {
    std::uint32_t name_end;
    std::uint32_t key;
    std::int32_t trained;
    std::int32_t added;
    std::int32_t degraded;
    float floor;
  };

  static std::uint32_t key_of(const std::string& plain) {
    return static_cast<std::uint32_t>(std::hash<std::string>{}(plain));
  }

  static void require_fits(std::uint64_t bytes) {
    require(bytes <= std::numeric_limits<std::uint32_t>::max(), "expected at most 4 GiB of names");
  }

  static Entry entry_of(const Person& person, std::uint64_t name_end) {
    require_fits(name_end);
    return {static_cast<std::uint32_t>(name_end),       key_of(folded(person.name)),
            static_cast<std::int32_t>(person.trained),  static_cast<std::int32_t>(person.added),
            static_cast<std::int32_t>(person.degraded), static_cast<float>(person.floor.value_or(no_floor))};
  }

  void add(const Person& person) {
    entries_.push_back(entry_of(person, (names_ += person.name).size()));
    counts_.add(person.count(), 1);
  }

  /// No trace of the old name is left in this roster's memory.
  void replace_name(Index i, std::string_view to) {
    const std::size_t length = name(i).size();
    names_.erase(at(entries_, i).name_end - length, length)
        .append(length, '\0')
        .resize(names_.size() - length);
    names_.insert(at(entries_, i).name_end - length, to);
    for (; i < size(); ++i) at(entries_, i).name_end += static_cast<std::uint32_t>(to.size() - length);
  }

  std::string names_;
  std::vector<Entry> entries_;
  TemplateCounts counts_;
  SampleLog log_;  // it lacks the samples that came in a file of format version 1 or 2, which are each
                   // person's first
};

#if LINEAMENT_DEFINITIONS
void Roster::enrol(const Changes& changes, const SampleLog& samples,
                   FunctionRef<void(const TemplateCounts&)> also) {
  TemplateCounts counts = counts_;
  std::string names;
  std::vector<Entry> entries;
  for (const auto& [i, person] : changes) {
    if (i < size()) counts.add((*this)[i].count(), -1);
    if (i >= size()) names += person.name;
    counts.add(person.count(), 1);
    entries.push_back(entry_of(person, i < size() ? at(entries_, i).name_end : names_.size() + names.size()));
  }
  make_room(names_, names.size());
  make_room(entries_, entries.size());
  log_.make_room_for(samples);
  also(counts);

  log_.append(samples);
  names_ += names;
  auto entry = entries.begin();
  for (const auto& [i, person] : changes) (i < size() ? at(entries_, i) : entries_.emplace_back()) = *entry++;
  counts_ = std::move(counts);
}

Index Roster::revise(const Revision& revision, std::optional<double> lone_floor,
                     FunctionRef<void(const TemplateCounts&)> also) {
  const Person before = (*this)[revision.person];
  revision.require_valid(size(), before.templates());
  const bool leaves = revision.removes_person(before.templates());
  const Index keeper = revision.heir.value_or(revision.person);
  Person kept = before;
  SampleLog inherited;
  Index place = 0;
  for (const LoggedSample& sample : samples_of(revision.person)) {
    if (revision.erases(place++)) {
      --(sample.trained ? kept.trained : kept.added);
    } else if (revision.heir) {
      inherited.add({keeper, sample.fingerprint, sample.source, sample.trained});
    }
  }
  const Index untrained = before.trained - kept.trained;
  kept.degraded = std::min(kept.degraded, kept.templates());
  if (kept.floor && !revision.heir) kept.floor = std::max(kept.floor, lone_floor);

  TemplateCounts counts = counts_;
  counts.add(before.count(), -1);
  if (revision.heir) {
    counts.add((*this)[keeper].count(), -1);
    kept = (*this)[keeper].with(kept);
  }
  if (kept.templates() > 0) counts.add(kept.count(), 1);
  const Entry entry = entry_of(kept, at(entries_, keeper).name_end);
  const Index unlogged = before.templates() - std::ssize(log_.samples_of(revision.person));
  log_.make_room_for(inherited);
  also(counts);

  at(entries_, keeper) = entry;
  log_.append(inherited);
  log_.erase(revision, unlogged, leaves);
  counts_ = std::move(counts);
  if (leaves) {
    replace_name(revision.person, {});
    entries_.erase(entries_.begin() + revision.person);
  }
  return untrained;
}

Roster Roster::load(Reader& in) {
  Roster roster;
  const Index count = in.read_count(sizeof(Entry));
  make_room(roster.entries_, to_size(count));
  make_room(roster.names_, to_size(in.read_count(1)));
  while (roster.size() < count) roster.add(in.read<Person>());
  if (in.version() >= 3) roster.log_ = in.read<SampleLog>();
  std::vector<Index> logged(2 * to_size(count));  // of each person, added and then trained
  for (Index i = 0; i < roster.log_.size(); ++i) {
    const LoggedSample sample = roster.log_[i];
    Reader::expect(sample.person < count, "an owner for each sample");
    const Entry& owner = at(roster.entries_, sample.person);
    Reader::expect(++at(logged, 2 * sample.person + Index{sample.trained}) <=
                       (sample.trained ? owner.trained : owner.added),
                   "a template for each sample");
  }
  return roster;
}

void Roster::save(Writer& out) const {
  out.write(size(), names_.size());
  for (Index i = 0; i < size(); ++i) out.write((*this)[i]);
  out.write(log_);
}

std::vector<LoggedSample> Roster::samples_of(Index i) const {
  std::vector<LoggedSample> own = log_.samples_of(i);
  const Person person = (*this)[i];
  const Index trained =
      person.trained -
      std::count_if(own.begin(), own.end(), [](const LoggedSample& sample) { return sample.trained; });
  own.insert(own.begin(), to_size(person.templates()) - own.size(), {i});
  for (Index place = 0; place < trained; ++place) at(own, place).trained = true;
  return own;
}

void Roster::rename(Index i, std::string_view to) {
  require_fits(names_.size() + to.size());
  const std::uint32_t key = key_of(folded(to));
  make_room(names_, to.size());
  replace_name(i, to);
  at(entries_, i).key = key;
}
#endif

}  // namespace lineament::detail
