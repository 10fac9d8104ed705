// All that a threshold needs to know of a gallery.
#pragma once

#include <vector>

#include <lineament/serial/archive.hpp>

namespace lineament {

/// The templates of one person.
struct TemplateCount {
  Index trained = 0;   ///< From training.
  Index added = 0;     ///< From enrolment afterwards.
  Index degraded = 0;  ///< Of either kind, but of poor quality.

  friend auto operator<=>(const TemplateCount&, const TemplateCount&) = default;  ///< Member by member.
};

/// How many people have each `TemplateCount`.
class TemplateCounts {
 public:
  /// People with the same count.
  struct Group {
    TemplateCount each;  ///< Of one of them.
    Index people = 0;    ///< How many they are.

    /// Writes it.
    void save(Writer& out) const { out.write(each.trained, each.added, each.degraded, people); }
    /// Reads what `save` wrote.
    static Group load(Reader& in) {
      return {{in.read<Index>(), in.read<Index>(), in.read<Index>()}, in.read<Index>()};
    }
  };

  /// In the order of their counts. None is empty.
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }

  /// The total over the groups.
  [[nodiscard]] Index people() const {
    Index total = 0;
    for (const Group& group : groups_) total += group.people;
    return total;
  }

  /// Counts so many more people with these templates, or fewer if the number is negative.
  void add(TemplateCount each, Index people) {
    auto group = groups_.begin();
    while (group != groups_.end() && group->each < each) ++group;
    if (group == groups_.end() || group->each != each) group = groups_.insert(group, {each});
    if ((group->people += people) == 0) groups_.erase(group);
  }

  /// Counts the other's people too.
  void merge(const TemplateCounts& other) {
    for (const Group& group : other.groups_) add(group.each, group.people);
  }

  void save(Writer& out) const { out.write(groups_); }

  static TemplateCounts load(Reader& in) {
    TemplateCounts counts;
    for (const Group& group : in.read<std::vector<Group>>()) counts.add(group.each, group.people);
    return counts;
  }

 private:
  std::vector<Group> groups_;
};

}  // namespace lineament
