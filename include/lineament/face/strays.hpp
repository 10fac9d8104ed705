// Finds the photos in one person's folder that show somebody else.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <lineament/gallery/embedding_pool.hpp>
#include <lineament/match/top_k.hpp>

namespace lineament::detail {

/// Poor crops are other methods' to judge, so nothing is said of them.
inline bool can_be_audited(const EncodedSample& face, bool crop) {
  return !face.fault && !(crop && face.poor);
}

/// The photos of a folder, in two parts.
struct Strays {
  std::vector<Index> rest;
  std::vector<Index> strays{};
};

/// Whether a stranger in such a photo could score as much against this mean.
inline bool is_within_reach(const EmbeddingTemplate& photo, const EmbeddingTemplate& mean) {
  return mean.similarity(photo) < 0.25 + 0.4 * std::max(mean.shared_appearance(photo), 0.0);
}

/// Whether the photo scores far less against these, which are at least two, than they do among themselves.
/// Photos of one sitting are so alike that this would refuse any other, so it must also be within a
/// stranger's reach.
inline bool is_unlike(const EmbeddingTemplate& photo, const EmbeddingPool& others) {
  const EmbeddingTemplate mean = others.mean();
  return mean.similarity(photo) < 0.5 * others.mean_similarity() - 0.045 && is_within_reach(photo, mean);
}

/// The photos that are unlike the person and the best of these photos. If that one is unlike the person too,
/// or nothing is known of them, there is nothing to go by.
inline std::optional<std::vector<Index>> strays_beside(EmbeddingPool person,
                                                       std::span<const EncodedSample> faces,
                                                       std::vector<Index> photos) {
  if (person.count() == 0 || photos.empty()) return std::nullopt;
  const EmbeddingTemplate mean = person.mean();
  const auto lower = [&](Index a, Index b) {
    return mean.similarity(at(faces, a).code) < mean.similarity(at(faces, b).code);
  };
  const EmbeddingTemplate& best = at(faces, *std::max_element(photos.begin(), photos.end(), lower)).code;
  if (is_within_reach(best, mean)) return std::nullopt;
  person.add(best);
  std::erase_if(photos, [&](Index i) { return !is_unlike(at(faces, i).code, person); });
  return photos;
}

/// Strays would hide each other, so up to half of the photos are peeled off, the least typical first. The
/// photos are judged against what was left after the last one that was unlike it.
inline Strays find_strays(std::span<const EncodedSample> faces, const std::vector<Index>& folder) {
  const auto code = [&](Index i) -> const EmbeddingTemplate& { return at(faces, i).code; };
  EmbeddingPool left;
  std::vector<ScoredPerson> order;  // the photos that are left
  for (const Index i : folder) {
    left.add(code(i));
    order.push_back({i, 0});
  }
  std::optional<EmbeddingPool> core;
  const Index least = std::max<Index>(2, ceil_div(std::ssize(folder), 2));
  while (left.count() > least) {
    const EmbeddingTemplate mean = left.mean();
    for (ScoredPerson& photo : order) photo.score = mean.similarity(code(photo.person));
    keep_best(order, std::ssize(order));
    for (Index step = ceil_div(left.count(), 16); step > 0 && left.count() > least; --step) {
      left.add(code(order.back().person), -1);
      if (is_unlike(code(order.back().person), left)) core = left;
      order.pop_back();
    }
  }
  if (!core) return {folder};
  Strays split;
  for (const Index i : folder) (is_unlike(code(i), *core) ? split.strays : split.rest).push_back(i);
  return split;
}

}  // namespace lineament::detail
