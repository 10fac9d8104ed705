// Parts of the table of scores: the few people who score best for a probe, and one person's row.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/matcher_traits.hpp>

namespace lineament {

/// A person's score for one probe.
struct ScoredPerson {
  Index person = 0;  ///< Their number.
  double score = 0;

  /// The higher score comes first, and then the person who was enrolled first.
  friend bool operator<(ScoredPerson a, ScoredPerson b) {
    return std::pair(b.score, a.person) < std::pair(a.score, b.person);
  }
  friend bool operator==(ScoredPerson, ScoredPerson) = default;
};

/// In order.
using TopK = std::vector<ScoredPerson>;

/// Sorts the people, and drops all but the `top` best.
LINEAMENT_FUNCTION void keep_best(TopK& people, Index top);

/// From a row for each person and a column for each probe.
template <class Scalar>
std::vector<TopK> top_k_in(const Matrix<Scalar>& scores, Index top) {
  std::vector<TopK> all(detail::to_size(scores.cols()));
  for (Index j = 0; j < scores.cols(); ++j) {
    TopK& people = detail::at(all, j);
    double threshold = -std::numeric_limits<double>::infinity();
    for (Index i = 0; i < scores.rows(); ++i) {
      if (static_cast<double>(scores(i, j)) < threshold) continue;
      people.push_back({i, static_cast<double>(scores(i, j))});
      if (std::ssize(people) / 4 < top) continue;
      keep_best(people, top);
      threshold = people.back().score;
    }
    keep_best(people, top);
  }
  return all;
}

/// search(the numbers of the probes with no candidates yet) gives theirs.
template <class Search>
void fill_gaps(std::vector<TopK>& found, const Search& search) {
  std::vector<Index> open = detail::numbers_from(0, std::ssize(found));
  std::erase_if(open, [&](Index probe) { return !detail::at(found, probe).empty(); });
  if (open.empty()) return;
  auto probe = open.begin();
  for (TopK& more : search(open)) detail::at(found, *probe++) = std::move(more);
}

/// The `top` best people for each probe, by the store's own shortcut if it declares one.
template <class Store, class Probes>
std::vector<TopK> top_k(const Store& store, const Probes& probes, Index top, const Execution& policy) {
  if constexpr (FindsTopK<Store>) {
    return store.top_k(probes, top, policy);
  } else {
    return top_k_in(store.score(probes, policy), top);
  }
}

/// One person's row of the scores. Likewise.
template <class Store, class Probes>
auto score_of(const Store& store, Index person, const Probes& probes, const Execution& policy) {
  if constexpr (ScoresOne<Store>) {
    return store.score_of(person, probes, policy);
  } else {
    auto scores = store.score(probes, policy);
    return decltype(scores)(scores.row(person));
  }
}

#if LINEAMENT_DEFINITIONS
void keep_best(TopK& people, Index top) {
  const auto end = people.begin() + std::min(top, std::ssize(people));
  std::partial_sort(people.begin(), end, people.end());
  people.erase(end, people.end());
}
#endif

}  // namespace lineament
