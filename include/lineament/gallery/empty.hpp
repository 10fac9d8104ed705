// Galleries that start with nobody, for pipelines of your own.
#pragma once

#include <vector>

#include <lineament/gallery/train.hpp>

namespace lineament {

/// The score that a probe must pass to be named, such as the one that a network's makers publish.
struct Threshold {
  double score = 0;  ///< On the matcher's scale, where larger is more alike.
};

/// With your own threshold, for a pipeline that learns nothing. `form` is the length of its vectors. For a
/// pipeline over images, it is the `Framing` to align photos to, or `std::nullopt` for crops.
template <class Scalar = float, Trainable Recipe, class Form>
Recogniser<Recipe, Scalar> empty_gallery(const Recipe& recipe, Threshold threshold, const Form& form) {
  using Fitting = detail::Fitting<Recipe, Scalar>;
  using Quality = typename Fitting::Quality;
  static_assert(!Learning<typename Fitting::Store>,
                "lineament: this pipeline learns from samples: give empty_gallery those of other people");
  const typename Quality::Batch sample = Quality::placeholder(form);
  const std::vector<Index> first{0};
  const typename Fitting::Fitter fitter(recipe.pipeline(), sample.samples(), first, {});
  return {typename Fitting::Model(fitter.fit(first, first, 0, {})),
          {},
          Calibration::stated(threshold.score),
          Quality::for_form(form)};
}

/// Fitted and calibrated on other people, who are not enrolled. Save it, and start any number of galleries
/// from the file. Throws `InputError` as `train` does, and if the others are too few for the rate.
template <class Scalar = float, Trainable Recipe, class Samples>
auto empty_gallery(const Recipe& recipe, const Labelled<Samples>& others, const TrainOptions& options = {},
                   const Execution& policy = {}) {
  using Training = detail::Training<Recipe, typename detail::ScalarFor<Scalar, Samples>::Type>;
  auto gallery = Training::run(recipe, typename Training::Samples(others), {}, options,
                               policy.until(options.stop), /*enrols=*/false);
  detail::require(gallery.calibration().can_name() || !options.calibrate, gallery.calibration().advice());
  return gallery;
}

}  // namespace lineament
