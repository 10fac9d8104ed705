// The people of a gallery, in about 30 bytes each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/gallery/person.hpp>

namespace lineament::detail {

class Roster {
 public:
  Roster() = default;

  explicit Roster(const std::vector<Person>& people) {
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

  /// The number of the person whose name is this once `folded`, or the next free one.
  [[nodiscard]] Index find_like(std::string_view wanted) const {
    const std::string plain = folded(wanted);
    const std::uint32_t key = key_of(plain);
    Index i = 0;
    while (i < size() && (at(entries_, i).key != key || folded(name(i)) != plain)) ++i;
    return i;
  }

  /// Likewise, for the same `canonical_name` name.
  [[nodiscard]] Index find(std::string_view wanted) const {
    const Index like = find_like(wanted);
    return like < size() && canonical_name(name(like)) == canonical_name(wanted) ? like : size();
  }

  /// A person's number, and all that they now have. The next free numbers, in order, add people.
  using Changes = std::vector<std::pair<Index, Person>>;

  /// These two call also(the counts to be), and change nothing unless it succeeds.
  LINEAMENT_FUNCTION void enrol(const Changes& changes, FunctionRef<void(const TemplateCounts&)> also);

  /// No trace of the name is left in this roster's memory.
  LINEAMENT_FUNCTION void forget(Index i, FunctionRef<void(const TemplateCounts&)> also);

  void save(Writer& out) const {
    out.write(size(), names_.size());
    for (Index i = 0; i < size(); ++i) out.write((*this)[i]);
  }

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

  static Entry entry_of(const Person& person, std::uint64_t name_end) {
    require(name_end <= std::numeric_limits<std::uint32_t>::max(), "expected at most 4 GiB of names");
    return {static_cast<std::uint32_t>(name_end),       key_of(folded(person.name)),
            static_cast<std::int32_t>(person.trained),  static_cast<std::int32_t>(person.added),
            static_cast<std::int32_t>(person.degraded), static_cast<float>(person.floor.value_or(no_floor))};
  }

  void add(const Person& person) {
    entries_.push_back(entry_of(person, (names_ += person.name).size()));
    counts_.add(person.count(), 1);
  }

  std::string names_;
  std::vector<Entry> entries_;
  TemplateCounts counts_;
};

#if LINEAMENT_DEFINITIONS
void Roster::enrol(const Changes& changes, FunctionRef<void(const TemplateCounts&)> also) {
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
  also(counts);

  names_ += names;
  auto entry = entries.begin();
  for (const auto& [i, person] : changes) (i < size() ? at(entries_, i) : entries_.emplace_back()) = *entry++;
  counts_ = std::move(counts);
}

void Roster::forget(Index i, FunctionRef<void(const TemplateCounts&)> also) {
  TemplateCounts counts = counts_;
  counts.add((*this)[i].count(), -1);
  also(counts);

  const std::size_t length = name(i).size();
  names_.erase(at(entries_, i).name_end - length, length).append(length, '\0').resize(names_.size() - length);
  entries_.erase(entries_.begin() + i);
  for (; i < size(); ++i) at(entries_, i).name_end -= static_cast<std::uint32_t>(length);
  counts_ = std::move(counts);
}

Roster Roster::load(Reader& in) {
  Roster roster;
  const Index count = in.read_count(sizeof(Entry));
  make_room(roster.entries_, to_size(count));
  make_room(roster.names_, to_size(in.read_count(1)));
  while (roster.size() < count) roster.add(in.read<Person>());
  return roster;
}
#endif

}  // namespace lineament::detail
