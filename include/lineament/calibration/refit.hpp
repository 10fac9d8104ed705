// What held-out calibration asks of a method. It knows samples only by their numbers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <lineament/calibration/evidence.hpp>
#include <lineament/core/matcher_traits.hpp>

namespace lineament::detail {

/// Some training samples, as they would be in a condition. Condition 0 leaves them as they are.
struct Draw {
  std::vector<Index> samples;
  Index condition = 0;
  std::uint64_t seed = 0;
  /// Whether all get the very same degradation.
  bool alike = false;
};

/// The people to enrol, and then the strangers, numbered from 0.
struct Population {
  /// For each sample.
  std::vector<Index> labels;
  Index members = 0;
  Index strangers = 0;

  [[nodiscard]] bool is_member(Index label) const { return label < members; }

  /// A few people span too small a subspace to tell strangers from, so the strangers then join the fit.
  [[nodiscard]] bool fits_strangers() const {
    return Evidence{members}.rests_on_strangers() && strangers >= Evidence::least_people;
  }
};

/// The method, fitted to some of the people, with those who are members enrolled.
template <class Scalar>
class Refit {
 public:
  virtual ~Refit() = default;
  [[nodiscard]] virtual std::unique_ptr<Refit> clone() const = 0;
  [[nodiscard]] virtual std::optional<ScoreAnchors> anchors() const = 0;
  virtual void enrol(const Draw& samples, Labels labels) = 0;
  [[nodiscard]] virtual Matrix<Scalar> score(const Draw& probes) const = 0;
};

/// What is known of the method beforehand.
struct Method {
  bool pairwise = false;
  /// Of the fit to everybody.
  std::optional<double> perfect_score;
  std::optional<ScoreAnchors> anchors;
  /// How many conditions a probe can be in.
  Index conditions = 1;
  /// One in which samples look alike for sharing it, so that templates in it are calibrated too.
  std::optional<Index> shared_condition;
};

}  // namespace lineament::detail
