// Checking and counting class labels.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// The number of samples in each class. Classes below `known` may have none; later ones may not.
inline std::vector<Index> class_sizes(Labels labels, Index samples, Index known = 0) {
  detail::require(std::ssize(labels) == samples, "expected one label for each of ", samples, " samples, got ",
                  labels.size());
  std::vector<Index> sizes(detail::to_size(known));
  for (const Index label : labels) {
    detail::require(label >= 0 && label < known + samples,
                    "expected labels numbered from 0 with none left out, got ", label);
    if (label >= std::ssize(sizes)) sizes.resize(detail::to_size(label + 1));
    ++detail::at(sizes, label);
  }
  const auto gap = std::find(sizes.begin() + known, sizes.end(), 0);
  detail::require(gap == sizes.end(),
                  "expected labels numbered from 0 with none left out, but no sample has ",
                  gap - sizes.begin());
  return sizes;
}

/// A label for each name, numbered in the order in which they first appear.
inline std::vector<Index> number_people(const std::vector<std::string>& names) {
  std::unordered_map<std::string_view, Index> numbers;
  std::vector<Index> labels;
  for (const std::string& name : names)
    labels.push_back(numbers.try_emplace(name, std::ssize(numbers)).first->second);
  return labels;
}

/// The numbers of the samples in each group.
using Groups = std::vector<std::vector<Index>>;

/// For labels from 0 to count - 1.
inline Groups members_of(Labels labels, Index count) {
  Groups groups(detail::to_size(count));
  for (Index i = 0; i < std::ssize(labels); ++i) detail::at(groups, detail::at(labels, i)).push_back(i);
  return groups;
}

/// For labels from 0 with none left out.
inline Groups members_of(Labels labels) {
  return members_of(labels, std::ssize(class_sizes(labels, std::ssize(labels))));
}

}  // namespace lineament
