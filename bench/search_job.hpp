// The input of the search jobs, and the check of their answers. lineament and faiss share both.
#pragma once

#include <lineament/core/random.hpp>

#include "jobs.hpp"

namespace bench {

/// Each probe is a noisy copy of one of a million embeddings.
struct SearchJob {
  static constexpr lm::Index length = 128;
  static constexpr lm::Index top = 5;
  static constexpr lm::Index batch = 256;

  lm::Matrix<float> embeddings = lm::Random(0).normal(length, 1'000'000);
  lm::Matrix<float> probes = embeddings.leftCols(batch) + lm::Random(1).normal(length, batch) / 2;

  /// `found` is a side's answer for the first probe.
  void check(benchmark::State& state, const std::vector<lm::Index>& found) const {
    const lm::Vector<float> distances = (embeddings.colwise() - probes.col(0)).colwise().squaredNorm();
    std::vector<lm::Index> order = lm::detail::numbers_from(0, distances.size());
    std::partial_sort(order.begin(), order.begin() + top, order.end(),
                      [&](lm::Index a, lm::Index b) { return distances[a] < distances[b]; });
    order.resize(top);
    if (found != order) state.SkipWithError("the top five are not those of brute force");
  }
};

inline const SearchJob& million_embeddings() {
  static const SearchJob job;
  return job;
}

}  // namespace bench
