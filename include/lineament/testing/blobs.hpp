// Labelled vectors in well-separated classes, drawn from a seed.
#pragma once

#include <cstdint>
#include <vector>

#include <lineament/core/random.hpp>

namespace lineament::testing {

/// Samples, and the class of each.
template <class Scalar>
struct LabelledVectors {
  Matrix<Scalar> samples;     ///< One in each column.
  std::vector<Index> labels;  ///< One for each sample.
};

/// Sample i is in class i % classes. Values are not negative, so they also serve as histograms.
struct Blobs {
  Index classes = 6;    ///< How many there are.
  Index each = 8;       ///< The samples in a class.
  Index length = 24;    ///< Of a sample.
  double spread = 0.1;  // within a class, where the centres are spread over 0 to 4
  std::uint64_t seed = 0;

  /// The samples.
  template <class Scalar = float>
  [[nodiscard]] LabelledVectors<Scalar> draw() const {
    Random random(seed);
    Matrix<double> centres(length, classes);
    for (double& value : centres.reshaped()) value = random.uniform(0, 4);
    const Matrix<double> noise = spread * random.normal<double>(length, classes * each);
    LabelledVectors<Scalar> result{(centres.replicate(1, each) + noise).cwiseAbs().template cast<Scalar>(),
                                   {}};
    for (Index i = 0; i < classes * each; ++i) result.labels.push_back(i % classes);
    return result;
  }
};

}  // namespace lineament::testing
