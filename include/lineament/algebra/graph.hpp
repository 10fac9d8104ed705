// A sparse graph that joins each sample to its nearest neighbours.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// `heat` is exp(-squared length / the mean squared length of the edges).
enum class EdgeWeights { equal, heat };

/// Two samples are joined if either is among the other's nearest. W holds the weights, with 1 on its
/// diagonal so that no sample is left out; D holds its row sums, and the Laplacian is L = D - W.
template <class Scalar>
class NeighbourGraph {
 public:
  /// A link between two samples.
  struct Edge {
    Index from;     ///< The earlier sample.
    Index to;       ///< The later sample.
    Scalar weight;  ///< Its entry in W.
  };

  /// With labels, edges stay within a class. With none, any two samples may be joined.
  NeighbourGraph(const Matrix<Scalar>& samples, Labels labels, Index neighbours, EdgeWeights weights,
                 const Execution& policy = {})
      : degrees_(detail::to_size(samples.cols()), 1) {
    detail::require(neighbours >= 1, "expected at least 1 neighbour, got ", neighbours);
    kernels::require_training_samples<Scalar>(samples);
    const Groups classes =
        labels.empty() ? Groups{detail::numbers_from(0, samples.cols())} : classes_of(labels, samples.cols());
    for (const std::vector<Index>& members : classes)
      join(select_columns(samples, members), members, neighbours, policy);

    const auto ends = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
    std::sort(edges_.begin(), edges_.end(), [&](const Edge& a, const Edge& b) { return ends(a) < ends(b); });
    edges_.erase(std::unique(edges_.begin(), edges_.end(),
                             [&](const Edge& a, const Edge& b) { return ends(a) == ends(b); }),
                 edges_.end());
    weigh(weights);
  }

  /// The sample's entry in D.
  [[nodiscard]] Scalar degree(Index sample) const { return detail::at(degrees_, sample); }

  /// X (L + D), for an X with a column for each sample.
  [[nodiscard]] Matrix<Scalar> apply(const Matrix<Scalar>& x) const {
    Matrix<Scalar> result = x;
    kernels::scale_columns(result, [&](Index j) { return 2 * degree(j) - 1; });
    for (const auto& [from, to, weight] : edges_) {
      kernels::add_scaled(&result(0, from), -weight, &x(0, to), x.rows());
      kernels::add_scaled(&result(0, to), -weight, &x(0, from), x.rows());
    }
    return result;
  }

 private:
  /// Leaves each edge's squared length in its weight. Of samples equally near, the earlier are taken.
  void join(const Matrix<Scalar>& group, const std::vector<Index>& members, Index neighbours,
            const Execution& policy) {
    const Index taken = std::min(neighbours, group.cols() - 1);
    const Index before = std::ssize(edges_);
    edges_.resize(detail::to_size(before + taken * group.cols()));
    const kernels::Panels<Scalar> panels(group);
    policy.run_blocks(group.cols(), 64, [&](Index first, Index count) {
      const auto lengths = kernels::all_pairs<kernels::SquaredDifferenceTerm, Scalar>(
          panels, group.middleCols(first, count), {});
      std::vector<std::pair<Scalar, Index>> others;
      for (Index j = first; j < first + count; ++j) {
        others.clear();
        for (Index i = 0; i < group.cols(); ++i) {
          if (i != j) others.emplace_back(lengths(i, j - first), detail::at(members, i));
        }
        std::partial_sort(others.begin(), others.begin() + taken, others.end());
        for (Index k = 0; k < taken; ++k) {
          const auto [length, other] = detail::at(others, k);
          const Index own = detail::at(members, j);
          detail::at(edges_, before + j * taken + k) = {std::min(own, other), std::max(own, other), length};
        }
      }
    });
  }

  void weigh(EdgeWeights weights) {
    Scalar mean = 0;
    for (const Edge& edge : edges_) mean += edge.weight / static_cast<Scalar>(edges_.size());
    for (Edge& edge : edges_) {
      edge.weight = weights == EdgeWeights::heat && mean > 0 ? std::exp(-edge.weight / mean) : 1;
      detail::at(degrees_, edge.from) += edge.weight;
      detail::at(degrees_, edge.to) += edge.weight;
    }
  }

  std::vector<Edge> edges_;
  std::vector<Scalar> degrees_;
};

}  // namespace lineament
