// Eigenfaces, classified by a linear SVM for each person.
#pragma once

#include <string_view>

#include <lineament/face/train.hpp>
#include <lineament/image/resize.hpp>
#include <lineament/image/standardise.hpp>
#include <lineament/match/svm.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// The method `pca-svm`.
struct PcaSvm {
  static constexpr std::string_view name = "pca-svm";

  Resize resize{};
  Pca pca{};

  /// With a harder margin, each further photo of a person lowers their score.
  LinearSvm svm{.cost = 2, .standardise = true};

  [[nodiscard]] auto pipeline() const {
    return lineament::pipeline(resize, Standardise{}, Quantised{pca}, svm);
  }
};

}  // namespace lineament
