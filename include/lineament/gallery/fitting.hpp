// Fits a pipeline or an ensemble to a training set, and calibrates it on held-out people.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/calibration/held_out.hpp>
#include <lineament/gallery/fit_subset.hpp>
#include <lineament/gallery/fitted_model.hpp>
#include <lineament/gallery/train_options.hpp>
#include <lineament/gallery/training_set.hpp>
#include <lineament/gallery/vectors.hpp>

namespace lineament::detail {

/// The quality part for what a pipeline takes. <lineament/face/train.hpp> adds the one for images.
template <class Input>
struct QualityFor;

template <class Scalar>
struct QualityFor<Matrix<Scalar>> {
  using Type = VectorQuality<Scalar>;
};

template <class Scalar, class Store, class Quality>
class RefitOf final : public Refit<Scalar> {
  using Batch = typename Quality::Batch;

 public:
  RefitOf(Store store, const Batch& samples, const Execution& policy)
      : store_(std::move(store)), samples_(samples), policy_(policy) {}

  [[nodiscard]] std::unique_ptr<Refit<Scalar>> clone() const override {
    return std::unique_ptr<Refit<Scalar>>(new RefitOf(*this));
  }
  [[nodiscard]] std::optional<ScoreAnchors> anchors() const override { return score_anchors(store_); }
  void enrol(const Draw& samples, Labels labels) override {
    store_.enrol(drawn(samples).samples(), labels, policy_);
  }

  [[nodiscard]] Matrix<Scalar> score(const Draw& probes) const override {
    return score_in_blocks<Scalar>(store_.people(), drawn(probes), policy_, [&](const Batch& block) {
      return store_.score(block.samples(), policy_);
    });
  }

 private:
  [[nodiscard]] Batch drawn(const Draw& draw) const {
    return Quality::template degrade<Store>(samples_.select(draw.samples), draw, policy_);
  }

  Store store_;
  const Batch& samples_;
  const Execution& policy_;
};

template <class Recipe, class Scalar>
struct Fitting {
  static_assert(PipelineOf<Recipe>::has_matcher,
                "lineament: a pipeline must end with a Matcher to be trained");

  using Fitter = typename PipelineOf<Recipe>::template Fitter<Scalar>;
  using Store = typename Fitter::Model;
  using Quality = typename QualityFor<typename Fitter::Input>::Type;
  using Batch = typename Quality::Batch;
  using Model = FittedModel<Recipe, Scalar, Store, Quality>;

  struct Result {
    Model model;
    /// None if the options, the evidence or the matcher rule calibration out.
    MeasuredImpostors impostors;
  };

  /// It also counts the people's templates by kind. Unless it `enrols` them, the model starts with nobody.
  static Result run(const Recipe& recipe, TrainingSet<Batch>& set, const TrainOptions& options,
                    const Execution& policy, bool enrols = true) {
    const Population& everybody = set.everybody;
    const FitSubset subset(everybody, options.most_fitted);
    subset.mark_unfitted(set.people);
    if (options.progress) options.progress({"fitting", 0, 1});
    const Fitter fitter(recipe.pipeline(), set.samples.samples(), subset.samples(), policy);
    const auto fit_without = [&](const std::vector<bool>& held) {
      const FitSubset::Fold fold = subset.without(held);
      const Index enrolled = enrols || !held.empty() ? std::ssize(fold.enrolled.samples) : 0;
      Store store =
          fitter.fit(fold.fitted.samples, fold.fitted.labels, fold.enrols_fitted ? enrolled : 0, policy);
      if (!fold.enrols_fitted && enrolled > 0)
        store.enrol(set.samples.select(fold.enrolled.samples).samples(), fold.enrolled.labels, policy);
      return store;
    };
    Store whole = with_advice(everybody, [&] { return fit_without({}); });
    if (options.progress) options.progress({"fitting", 1, 1});

    if (!options.calibrate || options.threshold ||
        !Evidence{everybody.members, everybody.strangers}.measures(options.false_accept) ||
        !calibratable(whole))
      return {Model(std::move(whole)), {}};
    count_degraded(set, policy);
    const Method method{Pairwise<Store>, perfect_score(whole), score_anchors(whole), Quality::conditions,
                        Quality::shared_condition};
    const auto refit = [&](const std::vector<bool>& held) {
      return std::unique_ptr<Refit<Scalar>>(
          new RefitOf<Scalar, Store, Quality>(fit_without(held), set.samples, policy));
    };
    return {Model(std::move(whole)),
            measure_impostors<Scalar>(everybody, method, refit, options.seed, options.progress, policy)};
  }

 private:
  template <class Fit>
  static Store with_advice(const Population& everybody, const Fit& fit) try {
    return fit();
  } catch (const InputError& error) {
    if (everybody.members > 1) throw;
    fail(error.what(), Quality::advice_for_one_person);
  }

  static void count_degraded(TrainingSet<Batch>& set, const Execution& policy) {
    const Labels labels = set.everybody.labels;
    const std::vector<Index> degraded = policy.collect(std::ssize(labels), [&](Index i) {
      return Index{set.everybody.is_member(at(labels, i)) && Quality::is_degraded(set.samples, i)};
    });
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (degraded[i] > 0) ++at(set.people, labels[i]).degraded;
    }
  }
};

}  // namespace lineament::detail
