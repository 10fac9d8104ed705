// Several embeddings as one.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <lineament/gallery/embedding_template.hpp>

namespace lineament {

/// A sum of embeddings. It is of whole numbers, so the order in which they come does not matter.
class EmbeddingPool {
 public:
  /// How many it holds.
  [[nodiscard]] Index count() const { return count_; }

  /// Adds the embedding so many times, or takes it out if the number is negative.
  void add(const EmbeddingTemplate& code, Index times = 1) {
    add_to(identity_, code.identity, times);
    add_to(appearance_, code.appearance, times);
    novelty_ += static_cast<double>(times) * static_cast<double>(code.novelty);
    count_ += times;
  }

  /// Adds all of the other's.
  void add(const EmbeddingPool& other) {
    add_to(identity_, other.identity_, 1);
    add_to(appearance_, other.appearance_, 1);
    novelty_ += other.novelty_;
    count_ += other.count_;
  }

  /// The length of the mean identity, which is near 1 if they are much alike.
  [[nodiscard]] double coherence() const {
    double square = 0;
    for (const std::int64_t sum : identity_) square += static_cast<double>(sum) * static_cast<double>(sum);
    return std::max(std::sqrt(square) * share(EmbeddingTemplate::identities), 1e-3);
  }

  /// The mean cosine between two of them. There are at least two.
  [[nodiscard]] double mean_similarity() const {
    const auto count = static_cast<double>(count_);
    return (count * std::pow(coherence(), 2) - 1) / (count - 1);
  }

  /// Its similarity to anything is the mean of theirs, times the gain.
  [[nodiscard]] EmbeddingTemplate mean(double gain = 1) const {
    EmbeddingTemplate code{.novelty = static_cast<float>(novelty_ / static_cast<double>(count_))};
    EmbeddingTemplate::identities.round(identity_.data(), code.identity.data(),
                                        gain * share(EmbeddingTemplate::identities));
    EmbeddingTemplate::appearances.round(appearance_.data(), code.appearance.data(),
                                         share(EmbeddingTemplate::appearances));
    return code;
  }

 private:
  template <class Sums, class Values>
  static void add_to(Sums& sums, const Values& values, Index times) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += std::int64_t{times} * values[i];
  }

  /// From a sum of codes to a mean of values.
  [[nodiscard]] double share(kernels::UnitCodes unit) const {
    return 1 / (unit.scale() * static_cast<double>(count_));
  }

  std::array<std::int64_t, EmbeddingTemplate::identity_length> identity_{};
  std::array<std::int64_t, EmbeddingTemplate::appearance_length> appearance_{};
  double novelty_ = 0;
  Index count_ = 0;
};

}  // namespace lineament
