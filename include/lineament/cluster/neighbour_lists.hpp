// The clusters of an average linkage in progress, each with a list of its nearest neighbours.
#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lineament/cluster/coded_means.hpp>
#include <lineament/cluster/merges.hpp>

namespace lineament::detail {

/// A cluster goes by the number of one of its samples, whose column holds the mean of its unit vectors. The
/// similarity of two clusters is the product of their means.
///
/// Invariant: a cluster with no part on another's list is no more similar to it than that one's bound. Merges
/// keep this true, since the similarity to a union is a weighted mean of those to its parts.
template <class Scalar>
class NeighbourLists {
 public:
  /// Each unit vector starts as a cluster with an empty list. Similarities under `least` are of no interest.
  NeighbourLists(Matrix<Scalar> units, double least)
      : means_(std::move(units)), coded_(means_), owners_(coded_.clusters()), least_(least) {
    for (const Index i : owners_) clusters_.push_back({.node = i});
  }

  NeighbourLists(const NeighbourLists&) = delete;
  NeighbourLists& operator=(const NeighbourLists&) = delete;

  /// Whether no other cluster has absorbed it.
  [[nodiscard]] bool exists(Index cluster) const { return at(owners_, cluster) == cluster; }

  /// How many clusters may still merge.
  [[nodiscard]] Index active() const { return std::ssize(coded_.clusters()); }

  /// Leaves the cluster out of later searches.
  void retire(Index cluster) { coded_.erase(cluster); }

  /// Brings the cluster's list up to date, and returns an upper bound on its similarity to any other.
  double update(Index cluster) {
    Cluster& own = at(clusters_, cluster);
    const auto outdated = [&](const Neighbour& other) {
      return !exists(other.cluster) || other.node != at(clusters_, other.cluster).node;
    };
    if (std::ranges::any_of(own.list, outdated)) {
      for (Neighbour& other : own.list) other.cluster = owner(other.cluster);
      std::ranges::sort(own.list, {}, &Neighbour::cluster);
      const auto same = [](const Neighbour& a, const Neighbour& b) { return a.cluster == b.cluster; };
      own.list.erase(std::unique(own.list.begin(), own.list.end(), same), own.list.end());
      std::erase_if(own.list, [&](const Neighbour& other) { return other.cluster == cluster; });
      for (Neighbour& other : own.list) {
        if (outdated(other)) other = scored(cluster, other.cluster);
      }
      own.bound = std::max(own.bound, keep_best(own.list, 2 * listed));
      own.prune();
    }
    return own.list.empty() ? own.bound : own.list.front().similarity;
  }

  /// As of the last `update`. Nothing if only a search can tell.
  [[nodiscard]] std::optional<Index> nearest(Index cluster) const {
    const std::vector<Neighbour>& list = at(clusters_, cluster).list;
    return list.empty() ? std::nullopt : std::optional(list.front().cluster);
  }

  /// Gives each of these clusters a new list, which is not empty. At least two clusters must be active.
  void search(std::span<const Index> probes, const Execution& policy) {
    coded_.refresh(policy);
    policy.ran_on_host(active(), std::ssize(probes), means_.rows());
    policy.run_blocks(std::ssize(probes), 96, [&](Index first, Index count) {
      const auto found = coded_.nearest(probes.subspan(to_size(first), to_size(count)), listed + 1);
      for (Index j = 0; j < count; ++j) relist(at(probes, first + j), at(found, j));
    });
  }

  /// The cluster, which is active, absorbs the other and becomes this node of the dendrogram.
  Merge merge(Index cluster, Index other, Index node) {
    Cluster& own = at(clusters_, cluster);
    const Cluster gone = std::move(at(clusters_, other));
    const Merge made{std::min(own.node, gone.node), std::max(own.node, gone.node),
                     scored(cluster, other).similarity};
    own.node = node;
    own.size += gone.size;
    const double share = static_cast<double>(gone.size) / static_cast<double>(own.size);
    means_.col(cluster) += static_cast<Scalar>(share) * (means_.col(other) - means_.col(cluster));
    own.bound += share * (gone.bound - own.bound);
    own.list.insert(own.list.end(), gone.list.begin(), gone.list.end());
    for (Neighbour& neighbour : own.list) neighbour.node = unscored;
    at(owners_, other) = cluster;
    coded_.erase(other);
    coded_.moved(cluster);
    return made;
  }

 private:
  static constexpr Index listed = 16;
  static constexpr Index most_scanned = 2048;
  static constexpr Index unscored = -1;

  struct Neighbour {
    Index cluster;
    Index node;  // what that cluster was when it was scored
    double similarity;
  };

  struct Cluster {
    Index node = 0;
    Index size = 1;
    double bound = 1;
    std::vector<Neighbour> list{};  // best first

    /// Drops those that the bound covers.
    void prune() {
      std::erase_if(list, [&](const Neighbour& other) { return other.similarity < bound; });
    }
  };

  /// Union-find, with path halving.
  Index owner(Index cluster) {
    while (!exists(cluster)) cluster = at(owners_, cluster) = at(owners_, at(owners_, cluster));
    return cluster;
  }

  [[nodiscard]] Neighbour scored(Index cluster, Index other) const {
    const double product = kernels::dot(&means_(0, cluster), &means_(0, other), means_.rows());
    return {other, at(clusters_, other).node, std::clamp(product, -1.0, 1.0)};
  }

  /// Sorts the list and cuts it to this length. Returns the best similarity that it cut, or -1.
  static double keep_best(std::vector<Neighbour>& list, Index length) {
    const auto better = [](const Neighbour& a, const Neighbour& b) {
      return std::pair(b.similarity, a.cluster) < std::pair(a.similarity, b.cluster);
    };
    if (std::ssize(list) > length) std::ranges::nth_element(list, list.begin() + length, better);
    const double cut = std::ssize(list) > length ? at(list, length).similarity : -1;
    list.resize(std::min(list.size(), to_size(length)));
    std::ranges::sort(list, better);
    return cut;
  }

  void relist(Index cluster, const NearMeans& nearby) {
    std::vector<Neighbour> list;
    const auto best_of = [&](const std::vector<Index>& others) {
      list.clear();
      list.reserve(others.size());
      for (const Index other : others) {
        if (other != cluster) list.push_back(scored(cluster, other));
      }
      return keep_best(list, listed + 1);
    };
    best_of(nearby.clusters);
    double rounding = nearby.rounding;
    double bound = std::max(-1.0, nearby.beyond + rounding);
    if (active() <= most_scanned && bound > list.front().similarity - rounding) {  // too close for 8 bits
      bound = best_of(coded_.clusters());
      rounding = 0;
    }

    // Neighbours within rounding of the best count as tied with it. Otherwise each merge in a crowd of near
    // duplicates would send them all to search again. No tie reaches across the limit.
    const double best = list.front().similarity;
    const double tied = best - rounding - 8 * double{std::numeric_limits<Scalar>::epsilon()};
    Cluster& own = at(clusters_, cluster);
    own.bound = std::min(bound, best >= least_ ? std::max(tied, least_) : tied);
    own.list.assign(list.begin(), list.end());
    own.prune();
  }

  Matrix<Scalar> means_;
  CodedMeans<Scalar> coded_;
  std::vector<Index> owners_;
  std::vector<Cluster> clusters_;
  double least_;
};

}  // namespace lineament::detail
