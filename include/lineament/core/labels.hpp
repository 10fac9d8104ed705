// Checking, counting and sampling by class labels.
#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/errors.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/random.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// Checks the labels. Classes below `known` may have no sample; later ones may not.
inline Index count_classes(Labels labels, Index samples, Index known = 0) {
  detail::require(std::ssize(labels) == samples, "expected one label for each of ", samples, " samples, got ",
                  labels.size());
  std::vector<bool> seen;
  for (const Index label : labels) {
    detail::require(label >= 0 && label < known + samples,
                    "expected labels numbered from 0 with none left out, got ", label);
    if (label - known >= std::ssize(seen)) seen.resize(detail::to_size(label - known + 1));
    if (label >= known) detail::at(seen, label - known) = true;
  }
  const auto gap = std::find(seen.begin(), seen.end(), false);
  detail::require(gap == seen.end(), "expected labels numbered from 0 with none left out, but no sample has ",
                  known + (gap - seen.begin()));
  return known + std::ssize(seen);
}

/// The numbers of the samples in each group.
using Groups = std::vector<std::vector<Index>>;

/// For labels from 0 to count - 1.
inline Groups members_of(Labels labels, Index count) {
  Groups groups(detail::to_size(count));
  for (Index i = 0; i < std::ssize(labels); ++i) detail::at(groups, detail::at(labels, i)).push_back(i);
  return groups;
}

/// For a label for each of the samples, from 0 with none left out.
inline Groups classes_of(Labels labels, Index samples) {
  return members_of(labels, count_classes(labels, samples));
}

/// For labels from 0 with none left out. Throws `InputError` for others.
inline Groups members_of(Labels labels) { return classes_of(labels, std::ssize(labels)); }

/// Some of the samples, with their classes renumbered in the order in which they appear.
struct Selection {
  std::vector<Index> samples;  ///< Their old numbers.
  std::vector<Index> labels;   ///< Their new labels.
  std::vector<Index> people;   // the old number for each new one

  /// Those of the people for whom `takes_person` holds. The new numbers start at `first_label`.
  Selection(Labels all, detail::FunctionRef<bool(Index)> takes_person, Index first_label = 0)
      : Selection(all, detail::numbers_from(0, std::ssize(all)), takes_person, first_label) {}

  /// From among these samples alone.
  Selection(Labels all, const std::vector<Index>& among, detail::FunctionRef<bool(Index)> takes_person,
            Index first_label = 0) {
    std::vector<Index> renumbered(detail::to_size(std::ranges::max(all) + 1), -1);
    for (const Index i : among) {
      const Index person = detail::at(all, i);
      if (!takes_person(person)) continue;
      Index& number = detail::at(renumbered, person);
      if (number < 0) {
        number = first_label + std::ssize(people);
        people.push_back(person);
      }
      samples.push_back(i);
      labels.push_back(number);
    }
  }
};

/// The numbers of at most `most` of the samples, in order. Each class gives as many as the next, if it has
/// them. A fit needs to see how a class varies, so where that would be under eight, some classes give none.
LINEAMENT_FUNCTION std::vector<Index> balanced_subset(Labels labels, Index most);

/// fit(samples, labels), on a `balanced_subset` if there are more than `most`. The labels may be empty.
template <class Scalar, class Fit>
auto fit_to_subset(const Matrix<Scalar>& samples, Labels labels, Index most, const Fit& fit) {
  detail::require(most >= 16, "expected a limit of at least 16 samples, got ", most);
  if (samples.cols() <= most) return fit(samples, labels);
  const std::vector<Index> one_class(labels.empty() ? detail::to_size(samples.cols()) : 0);
  const Labels classes = labels.empty() ? one_class : labels;
  count_classes(classes, samples.cols());
  const Selection some(classes, balanced_subset(classes, most), [](Index /*label*/) { return true; });
  return fit(select_columns(samples, some.samples), labels.empty() ? labels : some.labels);
}

#if LINEAMENT_DEFINITIONS
std::vector<Index> balanced_subset(Labels labels, Index most) {
  if (std::ssize(labels) <= most) return detail::numbers_from(0, std::ssize(labels));
  const Index classes = std::ranges::max(labels) + 1;
  std::vector<Index> room(detail::to_size(classes));
  for (const Index label : labels) ++detail::at(room, label);

  // What a small class cannot use of an even share goes to the larger ones.
  std::vector<Index> sizes = room;
  std::sort(sizes.begin(), sizes.end());
  Index left = most;
  auto large = sizes.begin();
  while (*large <= left / (sizes.end() - large)) left -= *large++;
  const Index each = std::max<Index>(8, left / (sizes.end() - large));
  for (Index& size : room) size = std::min(size, each);

  Random random(0);
  for (const Index label : random.permutation(classes))
    most -= detail::at(room, label) = std::min(detail::at(room, label), most);
  std::vector<Index> chosen = random.permutation(std::ssize(labels));
  std::erase_if(chosen, [&](Index i) { return detail::at(room, detail::at(labels, i))-- <= 0; });
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}
#endif

}  // namespace lineament
