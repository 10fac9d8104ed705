// Face vectors in any number, with no photos behind them.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/face/vector.hpp>

/// Over pairs of faces: the harmonic mean of precision and recall.
inline double pairwise_f(std::span<const std::optional<lineament::Index>> groups, lineament::Labels people) {
  std::map<std::pair<lineament::Index, lineament::Index>, double> seen;
  double right = 0;
  double pairs = 0;
  for (std::size_t i = 0; i < people.size(); ++i) {
    pairs += seen[{-1, people[i]}]++;
    if (const std::optional<lineament::Index> group = groups[i]) {
      pairs += seen[{*group, -1}]++;
      right += seen[{*group, people[i]}]++;
    }
  }
  return 2 * right / pairs;
}

/// The faces belong to the people in turn.
struct SimulatedFaces {
  lineament::Index people;
  lineament::Index each;
  /// The cosine between two faces of one person. News photos have about 0.4 and one camera's about 0.75.
  float alike = 0.5F;

  [[nodiscard]] std::vector<lineament::FaceVector> draw() const {
    lineament::Random random(0);
    const lineament::Matrix<float> centres = std::sqrt(alike) * random.normal(256, people);
    std::vector<lineament::FaceVector> faces;
    for (lineament::Index i = 0; i < people * each; ++i) {
      const lineament::Vector<float> own =
          (centres.col(i % people) + std::sqrt(1 - alike) * random.normal(256, 1)).normalized();
      const lineament::Vector<float> look = random.normal(128, 1).normalized();
      faces.push_back({std::string(lineament::face_vector_version),
                       {own.begin(), own.end()},
                       {look.begin(), look.end()}});
    }
    return faces;
  }

  [[nodiscard]] double f_measure(std::span<const std::optional<lineament::Index>> groups) const {
    std::vector<lineament::Index> labels;
    for (lineament::Index i = 0; i < people * each; ++i) labels.push_back(i % people);
    return pairwise_f(groups, labels);
  }
};
