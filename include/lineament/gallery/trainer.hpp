// Fits a recipe to any selection of a cohort, with the work that all selections share done once.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/gallery/calibration.hpp>
#include <lineament/gallery/cohort.hpp>
#include <lineament/gallery/fitted_pipeline.hpp>

namespace lineament::detail {

/// An `Ensemble` has a trainer of its own.
template <Trainable Recipe, class Scalar, class Stages = PipelineOf<Recipe>>
class Trainer {
 public:
  using Model = FittedPipeline<Recipe, Scalar>;
  using Batch = typename Model::Batch;

  Trainer(const Recipe& recipe, const Cohort<Batch>& cohort, const Execution& policy)
      : stages_(recipe.pipeline()),
        count_(cohort.samples.count()),
        least_side_(cohort.least_side()),
        features_(training_features<Scalar>(stages_.fixed_stages(), cohort.samples, policy)) {
    if constexpr (Model::restores)
      faces_ = to_planes<Scalar>(cohort.samples.views(), std::get<0>(stages_.restorers()).high, policy);
  }

  /// What is known of strangers before any are held out.
  static std::vector<TailFor> given_tails() { return {}; }

  /// The first `enrolled` of the selected samples become the templates.
  [[nodiscard]] Model fit(const Selection& fitted, Index enrolled, const Execution& policy) const {
    std::vector<Index> columns;
    std::vector<Index> labels;
    for (Index first = 0; first < features_.count(); first += count_) {
      for (const Index sample : fitted.samples) columns.push_back(first + sample);
      labels.insert(labels.end(), fitted.labels.begin(), fitted.labels.end());
    }
    const auto learn = [&](const Planes<Scalar>& features) {
      return Model::Learned::fit(stages_.subspaces(), stages_.matcher(), features, labels, enrolled, policy);
    };
    const auto fit_restorers = [&](const auto&... restorer) {
      return std::tuple{restorer.fit(faces_.select(fitted.samples), fitted.labels, policy)...};
    };
    return {std::apply(fit_restorers, stages_.restorers()), least_side_, stages_.fixed_stages(),
            std::ssize(columns) == features_.count() ? learn(features_) : learn(features_.select(columns))};
  }

 private:
  Stages stages_;
  Index count_;
  Index least_side_;
  Planes<Scalar> features_;  // of every sample, and then again for each further view
  Planes<Scalar> faces_;     // for a restorer
};

}  // namespace lineament::detail
