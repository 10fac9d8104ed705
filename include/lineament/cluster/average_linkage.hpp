// Agglomerative clustering with average linkage (UPGMA) on cosines, with no matrix of all pairs.
#pragma once

#include <algorithm>
#include <cstring>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include <lineament/cluster/dendrogram.hpp>
#include <lineament/cluster/merges.hpp>
#include <lineament/cluster/neighbour_lists.hpp>

namespace lineament {
namespace detail {

/// Pairs (i, j) of equal columns that are not 0, where i is the first of its kind.
template <class Scalar>
std::vector<std::pair<Index, Index>> duplicates(const Matrix<Scalar>& samples) {
  const auto compare = [&](Index a, Index b) {
    return std::memcmp(&samples(0, a), &samples(0, b), to_size(samples.rows()) * sizeof(Scalar));
  };
  std::vector<Index> order = numbers_from(0, samples.cols());
  std::ranges::stable_sort(order, [&](Index a, Index b) { return compare(a, b) < 0; });
  std::vector<std::pair<Index, Index>> pairs;
  Index first = order.front();
  for (const Index i : order) {
    if (compare(first, i) != 0) first = i;
    if (first != i && kernels::norm(&samples(0, i), samples.rows()) > 0) pairs.emplace_back(first, i);
  }
  return pairs;
}

/// Muellner's (2011) generic algorithm. A queue holds each cluster under an upper bound on its similarities,
/// so if the first has a neighbour at its bound, they are the most similar pair. If its list has run out, it
/// is searched for again.
template <class Scalar>
class Agglomeration {
 public:
  /// Makes no merge under `least`.
  Agglomeration(Matrix<Scalar> units, double least)
      : samples_(units.cols()),
        least_(least),
        duplicates_(duplicates(units)),
        lists_(std::move(units), least) {}

  /// Merges until no pair is similar enough.
  [[nodiscard]] std::vector<Merge> run(const Execution& policy) && {
    for (const auto& [first, copy] : duplicates_) merge(first, copy).similarity = 1;
    for (Index cluster = 0; cluster < samples_; ++cluster) {
      if (lists_.exists(cluster)) enqueue(cluster);
    }
    while (lists_.active() > 1 && settle()) {
      const Index cluster = queue_.top().second;
      if (const auto other = lists_.nearest(cluster)) {
        queue_.pop();
        merge(cluster, *other);
        enqueue(cluster);
      } else {
        search(policy);
      }
    }
    return std::move(merges_);
  }

 private:
  Merge& merge(Index cluster, Index other) {
    return merges_.emplace_back(lists_.merge(cluster, other, samples_ + std::ssize(merges_)));
  }

  /// Average linkage is reducible: a cluster that has no neighbour at the limit will never have one.
  void enqueue(Index cluster) {
    const double bound = lists_.update(cluster);
    if (bound < least_) return lists_.retire(cluster);
    queue_.emplace(bound, cluster);
  }

  /// Puts a cluster whose bound is up to date first in the queue. Returns whether there is one.
  bool settle() {
    while (!queue_.empty()) {
      const auto [bound, cluster] = queue_.top();
      if (lists_.exists(cluster) && lists_.update(cluster) >= bound) return true;
      queue_.pop();
      if (lists_.exists(cluster)) enqueue(cluster);
    }
    return false;
  }

  /// A search costs far less in a batch, so the first cluster takes along those that would soon need one.
  void search(const Execution& policy) {
    const Index batch = std::clamp<Index>(lists_.active() / 32, 8, 1536);
    std::vector<Index> probes;
    std::vector<Index> passed;
    while (std::ssize(probes) < batch && passed.size() <= 16 * probes.size() && settle()) {
      const Index cluster = queue_.top().second;
      queue_.pop();
      (lists_.nearest(cluster) ? passed : probes).push_back(cluster);
    }
    if (lists_.active() < 2) return;
    lists_.search(probes, policy);
    for (const Index cluster : probes) enqueue(cluster);
    for (const Index cluster : passed) enqueue(cluster);
  }

  Index samples_;
  double least_;
  std::vector<std::pair<Index, Index>> duplicates_;
  NeighbourLists<Scalar> lists_;
  std::priority_queue<std::pair<double, Index>> queue_;
  std::vector<Merge> merges_;
};

}  // namespace detail

/// Merges the two clusters with the highest mean cosine between their samples, for as long as that is at
/// least `least_similarity`, from -1 to 1. A zero vector has a cosine of 0 with everything. Move the samples
/// in to save a copy.
///
/// Neighbours are found in 8 bits and scored in full. So each similarity is exact, and each merge is the best
/// to within the rounding of those bits: about 0.005 for 256 values of like size. In practice that shows only
/// among over 2,048 clusters, when over 16 are about that close to being one cluster's nearest. A merge may
/// then be that much more similar than an earlier one.
template <class Scalar>
[[nodiscard]] std::vector<Merge> average_linkage(Matrix<Scalar> samples, double least_similarity,
                                                 const Execution& policy = {}) {
  detail::require(least_similarity >= -1 && least_similarity <= 1,
                  "expected a least similarity from -1 to 1, got ", least_similarity);
  kernels::require_training_samples<Scalar>(samples);
  policy.run_blocks(samples.cols(), 1024, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) kernels::normalise(&samples(0, i), samples.rows());
  });
  return detail::Agglomeration<Scalar>(std::move(samples), least_similarity).run(policy);
}

/// Clusters by `average_linkage`, which needs no count of clusters.
struct AverageLinkage {
  double least_similarity = 0.5;  ///< Clusters merge while the mean cosine between them is at least this.

  static std::string tag() { return "average-linkage"; }

  template <class Scalar>
  [[nodiscard]] Dendrogram<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    return Dendrogram<Scalar>(samples, average_linkage(samples, least_similarity, policy));
  }
};

}  // namespace lineament
