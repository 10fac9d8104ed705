// The record of an agglomerative clustering, and the flat clusters that it gives.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/function_ref.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Two clusters become one. As in SciPy, 0 to n - 1 are the samples, and n + k is the cluster that merge k
/// made. Children come before their parent.
struct Merge {
  Index first = 0;        ///< The child with the lower number.
  Index second = 0;       ///< The other child.
  double similarity = 0;  ///< Between the two.

  friend bool operator==(const Merge&, const Merge&) = default;

  void save(Writer& out) const { out.write(first, second, similarity); }
  static Merge load(Reader& in) { return {in.read<Index>(), in.read<Index>(), in.read<double>()}; }
};

/// The cluster of each of so many samples, numbered by first appearance. Merge k stands if those below it do
/// and `stands(k)`, which is asked in order, and only then. Throws `InputError` unless the merges form trees.
[[nodiscard]] inline std::vector<Index> cluster_labels(Index samples, std::span<const Merge> merges,
                                                       detail::FunctionRef<bool(Index)> stands) {
  using detail::at;
  detail::require(samples >= 0, "expected at least 0 samples, got ", samples);
  const Index nodes = samples + std::ssize(merges);
  std::vector<Index> top = detail::numbers_from(0, nodes);  // each node's parent, and later its root
  std::vector<bool> taken(top.size());
  std::vector<bool> whole(top.size(), true);
  for (Index node = samples; node < nodes; ++node) {
    const Merge& merge = at(merges, node - samples);
    for (const Index child : {merge.first, merge.second}) {
      detail::require(child >= 0 && child < node && !at(taken, child), "expected merge ", node - samples,
                      " to join two clusters that exist by then, got ", merge.first, " and ", merge.second);
      at(taken, child) = true;
    }
    at(whole, node) = at(whole, merge.first) && at(whole, merge.second) && stands(node - samples);
    if (at(whole, node)) at(top, merge.first) = at(top, merge.second) = node;
  }
  for (Index node = nodes - 1; node >= 0; --node) at(top, node) = at(top, at(top, node));

  std::vector<Index> numbers(top.size(), -1);
  std::vector<Index> labels;
  Index count = 0;
  for (Index i = 0; i < samples; ++i) {
    Index& number = at(numbers, at(top, i));
    if (number < 0) number = count++;
    labels.push_back(number);
  }
  return labels;
}

/// As above, when every merge stands.
[[nodiscard]] inline std::vector<Index> cluster_labels(Index samples, std::span<const Merge> merges) {
  return cluster_labels(samples, merges, [](Index) { return true; });
}

}  // namespace lineament
