// Fits a recipe to any selection of a cohort, with the work that all selections share done once.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/gallery/training_set.hpp>
#include <lineament/pipeline/fitted_pipeline.hpp>

namespace lineament::detail {

/// An `Ensemble` has a trainer of its own.
template <Trainable Recipe, class Scalar, class Stages = PipelineOf<Recipe>>
class Trainer {
 public:
  using Model = FittedPipeline<Recipe, Scalar>;
  using Batch = typename Model::Batch;

  Trainer(const Recipe& recipe, const Cohort<Batch>& cohort, const Execution& policy)
      : stages_(recipe.pipeline()), cohort_(&cohort), least_side_(cohort.least_side()) {
    const Batch teachers = cohort.samples.select(cohort.teachers);
    features_ = training_features<Scalar>(stages_.fixed_stages(), teachers, policy);
    if constexpr (Model::restores)
      faces_ = to_planes<Scalar>(teachers.views(), std::get<0>(stages_.restorers()).high, policy);
  }

  /// The first `enrolled` of the selected samples become the templates.
  [[nodiscard]] Model fit(const Selection& fitted, Index enrolled, const Execution& policy) const {
    std::vector<bool> wanted(cohort_->people.size() + to_size(cohort_->strangers));
    for (const Index person : fitted.people) at(wanted, person) = true;
    std::vector<Index> owners;
    for (const Index sample : cohort_->teachers) owners.push_back(at(cohort_->labels, sample));
    const Selection teachers(owners, [&](Index person) -> bool { return at(wanted, person); });
    if (teachers.samples.size() == fitted.samples.size()) return learn(teachers, enrolled, policy);

    Model model = learn(teachers, 0, policy);
    if (enrolled > 0) {
      model.enrol(cohort_->samples.select({fitted.samples.begin(), fitted.samples.begin() + enrolled}),
                  Labels(fitted.labels).first(to_size(enrolled)), policy);
    }
    return model;
  }

 private:
  [[nodiscard]] Model learn(const Selection& teachers, Index enrolled, const Execution& policy) const {
    std::vector<Index> columns;
    std::vector<Index> labels;
    for (Index first = 0; first < features_.count(); first += std::ssize(cohort_->teachers)) {
      for (const Index sample : teachers.samples) columns.push_back(first + sample);
      labels.insert(labels.end(), teachers.labels.begin(), teachers.labels.end());
    }
    const auto fit_stages = [&](const Planes<Scalar>& features) {
      return Model::Learned::fit(stages_.subspaces(), stages_.matcher(), features, labels, enrolled, policy);
    };
    const auto select = [&](const Planes<Scalar>& all, const std::vector<Index>& chosen) {
      return Planes<Scalar>{all.size, select_columns(all.pixels, chosen, policy)};
    };
    const auto fit_restorers = [&](const auto&... restorer) {
      return std::tuple{restorer.fit(select(faces_, teachers.samples), teachers.labels, policy)...};
    };
    return {std::apply(fit_restorers, stages_.restorers()), least_side_, stages_.fixed_stages(),
            std::ssize(columns) == features_.count() ? fit_stages(features_)
                                                     : fit_stages(select(features_, columns))};
  }

  Stages stages_;
  const Cohort<Batch>* cohort_;
  Index least_side_;
  Planes<Scalar> features_;  // of every teacher, and then again for each further view
  Planes<Scalar> faces_;     // for a restorer
};

}  // namespace lineament::detail
