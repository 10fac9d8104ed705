// Somebody in a gallery.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <lineament/core/text.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

inline constexpr std::size_t max_name_bytes = 1024;

/// A name is any UTF-8 text that fits on a line and has no space at either end.
inline void require_name(std::string_view name) {
  detail::require(!name.empty() && name.size() <= max_name_bytes, "expected a name of 1 to ", max_name_bytes,
                  " bytes, got ", name.size());
  const std::string shown = detail::printable(name);
  detail::require(shown == name, "expected a name in UTF-8 with no control characters, got \"", shown, '"');
  detail::require(detail::trimmed(name) == name, "expected a name with no space at either end, got \"", name,
                  '"');
}

struct Person {
  std::string name;

  /// Templates from training, and from enrolment afterwards.
  Index trained = 0;
  Index added = 0;

  /// Those among them that are in shadow, and so attract strangers in a like shadow.
  Index shadowed = 0;

  /// Set at enrolment by `set_floors`: a clear probe must pass this too, whatever the gallery's threshold.
  std::optional<double> floor{};

  [[nodiscard]] Index templates() const { return trained + added; }

  friend bool operator==(const Person&, const Person&) = default;

  void save(Writer& out) const { out.write(name, trained, added, shadowed, floor); }

  static Person load(Reader& in) {
    Person person{in.read<std::string>(), in.read<std::int32_t>(), in.read<std::int32_t>(),
                  in.read<std::int32_t>(), in.read<std::optional<double>>()};
    require_name(person.name);
    Reader::expect(person.trained >= 0 && person.added >= 0 && person.shadowed >= 0 && person.templates() > 0,
                   "a template for each person");
    return person;
  }
};

/// How many people have each number of templates: all that a threshold needs to know of a gallery.
class TemplateCounts {
 public:
  using Templates = std::tuple<Index, Index, Index>;

  TemplateCounts() = default;
  explicit TemplateCounts(const Person& person) { count(person, 1); }

  [[nodiscard]] bool empty() const { return groups_.empty(); }

  [[nodiscard]] Index people() const {
    Index total = 0;
    for (const auto& [templates, people] : groups_) total += people;
    return total;
  }

  /// Over the people, of weight(their trained, added and shadowed templates).
  template <class Weight>
  [[nodiscard]] double sum(const Weight& weight) const {
    double total = 0;
    for (const auto& [templates, people] : groups_)
      total += static_cast<double>(people) * std::apply(weight, templates);
    return total;
  }

  void count(const Person& person, Index change) {
    count(Templates{person.trained, person.added, person.shadowed}, change);
  }

  void merge(const TemplateCounts& other) {
    for (const auto& [templates, people] : other.groups_) count(templates, people);
  }

  void save(Writer& out) const {
    out.write(std::vector<std::tuple<Templates, Index>>(groups_.begin(), groups_.end()));
  }

  static TemplateCounts load(Reader& in) {
    TemplateCounts census;
    for (const auto& [templates, people] : in.read<std::vector<std::tuple<Templates, Index>>>())
      census.count(templates, people);
    return census;
  }

 private:
  void count(const Templates& templates, Index change) {
    if ((groups_[templates] += change) == 0) groups_.erase(templates);
  }

  std::map<Templates, Index> groups_;
};

/// "ada  L" beside "Ada L" is more likely a slip than a second person, and would be taken for a stranger.
inline void require_distinct_names(const std::vector<Person>& people) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const Person& person : people) {
    const auto [earlier, fresh] = seen.try_emplace(detail::folded(person.name), person.name);
    detail::require(fresh, "the names \"", earlier->second, "\" and \"", person.name,
                    "\" differ only in case, spacing, encoding or a full stop: make them the same, or "
                    "clearly different");
  }
}

}  // namespace lineament
