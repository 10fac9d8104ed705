// Sorts faces by person, without being told how many people there are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/face/vector.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/calibration/impostor_model.hpp>
#include <lineament/cluster/average_linkage.hpp>
#include <lineament/gallery/embedding_pool.hpp>
#endif

namespace lineament {

/// The options of `group`.
struct GroupOptions {
  /// Somebody with fewer faces gets no group. Copies count once.
  Index least_faces = 2;
  OnProgress progress{};
};

/// For each face, the number of its person, or nothing. The groups are numbered from 0, the largest first.
/// Throws `InputError` as `FaceVector::code` does.
LINEAMENT_FUNCTION std::vector<std::optional<Index>> group(std::span<const FaceVector> faces,
                                                           const GroupOptions& options = {},
                                                           const Execution& policy = {});

#if LINEAMENT_DEFINITIONS
namespace detail {

/// The mean cosine above which two clusters are taken for one person. Strangers score higher if their photos
/// are alike or come from one camera, and the best of many pairs is higher than the best of a few.
class MergeThreshold {
 public:
  static constexpr double least = 0.14;

  /// The median score shows the camera. A higher one than any camera gives means a folder of few people.
  explicit MergeThreshold(const std::vector<EmbeddingTemplate>& faces)
      : crowding_(0.024 * std::log(faces.size())) {
    std::vector<double> scores;
    Random random(0);
    for (const Index count = std::ssize(faces); scores.size() < 4001;) {
      const Index first = random.below(count);
      scores.push_back(at(faces, first).similarity(at(faces, (first + 1 + random.below(count - 1)) % count)));
    }
    std::nth_element(scores.begin(), scores.begin() + 2000, scores.end());
    camera_ = 0.47 * std::clamp(scores[2000], 0.0, 0.12);
  }

  double operator()(const EmbeddingPool& first, const EmbeddingPool& second) const {
    const EmbeddingTemplate a = first.mean();
    const EmbeddingTemplate b = second.mean();
    const double spread = first.coherence() * second.coherence();
    const double familiar =
        least + camera_ + spread * (crowding_ + 0.42 * std::max(a.shared_appearance(b), 0.0));
    return std::min(familiar, 0.6) + 0.7 * std::max(static_cast<double>(std::min(a.novelty, b.novelty)) -
                                                        ImpostorModel::familiar_novelty,
                                                    0.0);
  }

 private:
  double crowding_;
  double camera_ = 0;
};

/// A merge stands if it passes, or if one above it does: larger clusters are better evidence.
inline std::vector<Index> label_faces(const std::vector<EmbeddingTemplate>& faces, const Execution& policy) {
  const Index count = std::ssize(faces);
  if (count < 2) return numbers_from(0, count);
  Matrix<float> identities(EmbeddingTemplate::identity_length, count);
  for (Index j = 0; j < count; ++j)
    std::copy_n(at(faces, j).identity.data(), identities.rows(), &identities(0, j));
  const std::vector<Merge> merges = average_linkage(std::move(identities), MergeThreshold::least, policy);

  const MergeThreshold threshold(faces);
  std::vector<std::unique_ptr<EmbeddingPool>> pools;  // of each merge, until its own parent takes it
  const auto take = [&](Index cluster) {
    if (cluster >= count) return std::move(at(pools, cluster - count));
    auto pool = std::make_unique<EmbeddingPool>();
    pool->add(at(faces, cluster));
    return pool;
  };
  std::vector<bool> stands;
  for (const Merge& merge : merges) {
    std::unique_ptr<EmbeddingPool> first = take(merge.first);
    const std::unique_ptr<EmbeddingPool> second = take(merge.second);
    stands.push_back(merge.similarity > threshold(*first, *second));
    first->add(*second);
    pools.push_back(std::move(first));
  }
  for (std::size_t k = merges.size(); k-- > 0;) {
    for (const Index child : {merges[k].first, merges[k].second}) {
      if (stands[k] && child >= count) stands[to_size(child - count)] = true;
    }
  }
  return cluster_labels(count, merges, [&](Index k) -> bool { return stands[to_size(k)]; });
}

}  // namespace detail

std::vector<std::optional<Index>> group(std::span<const FaceVector> faces, const GroupOptions& options,
                                        const Execution& policy) {
  detail::require(options.least_faces >= 1, "expected groups of at least 1 face, got ", options.least_faces);
  std::vector<EmbeddingTemplate> codes;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const EmbeddingTemplate code = faces[i].code();
    if (code.is_featureless()) continue;
    codes.push_back(code);
    places.push_back(i);
  }
  if (options.progress) options.progress({"grouping", 0, 1});
  Groups people = members_of(detail::label_faces(codes, policy));
  if (options.progress) options.progress({"grouping", 1, 1});
  std::stable_sort(people.begin(), people.end(),
                   [](const auto& a, const auto& b) { return a.size() > b.size(); });

  std::vector<std::optional<Index>> groups(faces.size());
  Index number = 0;
  for (const std::vector<Index>& own : people) {
    std::set<std::uint64_t> distinct;
    for (auto i = own.begin(); i != own.end() && std::ssize(distinct) < options.least_faces; ++i)
      distinct.insert(detail::at(codes, *i).key());
    if (std::ssize(distinct) < options.least_faces) continue;
    for (const Index i : own) groups[detail::at(places, i)] = number;
    ++number;
  }
  return groups;
}
#endif

}  // namespace lineament
