// The few people who score best for a probe.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>

namespace lineament {

struct Leader {
  Index person = 0;
  double score = 0;

  /// The higher score comes first, and then the person who was enrolled first.
  friend bool operator<(Leader a, Leader b) {
    return std::pair(b.score, a.person) < std::pair(a.score, b.person);
  }
  friend bool operator==(Leader, Leader) = default;
};

/// In order.
using Leaders = std::vector<Leader>;

inline void keep_best(Leaders& people, Index top) {
  const auto end = people.begin() + std::min(top, std::ssize(people));
  std::partial_sort(people.begin(), end, people.end());
  people.erase(end, people.end());
}

/// From a row for each person and a column for each probe.
template <class Scalar>
std::vector<Leaders> leaders_in(const Matrix<Scalar>& scores, Index top) {
  std::vector<Leaders> all;
  Leaders people;
  for (Index j = 0; j < scores.cols(); ++j) {
    people.resize(detail::to_size(scores.rows()));
    for (Index i = 0; i < scores.rows(); ++i) detail::at(people, i) = {i, static_cast<double>(scores(i, j))};
    keep_best(people, top);
    all.push_back(people);
  }
  return all;
}

/// The `top` best people for each probe. A store may offer this as a member, if it can spare scoring
/// everybody.
template <class Store, class Probes>
std::vector<Leaders> leaders(const Store& store, const Probes& probes, Index top, const Execution& policy) {
  if constexpr (requires { store.leaders(probes, top, policy); }) {
    return store.leaders(probes, top, policy);
  } else {
    return leaders_in(store.score(probes, policy), top);
  }
}

}  // namespace lineament
