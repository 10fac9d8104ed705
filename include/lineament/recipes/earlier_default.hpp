// What the default recogniser was in files of format version 1. They hold no embeddings, so they cannot
// become the present one; they keep their own stages and thresholds.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include <lineament/face/quality.hpp>
#include <lineament/gallery/fitting.hpp>
#include <lineament/recipes/crop_ensemble.hpp>
#include <lineament/subspace/beside.hpp>
#include <lineament/subspace/pretrained.hpp>

namespace lineament {
namespace detail {

/// Only its type is used. The last member, the referee, is present if training had under 15 people.
template <class Scalar>
struct EarlierRecipe {
  using Prior = Pretrained<QuantisedProjection<Scalar>>;

  static constexpr std::string_view name = "default";

  [[nodiscard]] Ensemble<
      Pipeline<Resize, Augment, decltype(face_texture()), Beside<Quantised<Lda>, Prior>, NearestAndMean>,
      CropEnsemble::Shape, CropEnsemble::Grain,
      Pipeline<Resize, decltype(face_texture()), Prior, NearestNeighbour<WaryCosine>>>
  pipeline() const;
};

/// The file's thresholds are for the referee's scores, so no score may exceed those.
template <class Scalar>
class RefereedEnsemble : public Fitting<EarlierRecipe<Scalar>, Scalar>::Store {
  using Base = typename Fitting<EarlierRecipe<Scalar>, Scalar>::Store;

 public:
  [[nodiscard]] Matrix<Scalar> score(const ImageBatch& probes, const Execution& policy) const {
    Matrix<Scalar> scores = Base::score(probes, policy);
    if (!referee()) return scores;
    return bounded(std::move(scores), referee()->model.score(probes, policy));
  }

  [[nodiscard]] Matrix<Scalar> score_controls(std::span<const ControlImage> controls,
                                              const Execution& policy) const {
    Matrix<Scalar> scores = Base::score_controls(controls, policy);
    if (!referee()) return scores;
    return bounded(scores, Matrix<Scalar>::Zero(scores.rows(), scores.cols()));
  }

  /// The referee's thresholds already allow for people enrolled later.
  [[nodiscard]] bool has_floors() const { return !referee(); }

  static RefereedEnsemble load(Reader& in) { return RefereedEnsemble(in.read<Base>()); }

 private:
  explicit RefereedEnsemble(Base ensemble) : Base(std::move(ensemble)) {}

  [[nodiscard]] const auto& referee() const { return std::get<3>(Base::members()); }

  /// The leader stays first, with the referee's score for them.
  static Matrix<Scalar> bounded(Matrix<Scalar> scores, const Matrix<Scalar>& limits) {
    for (Index j = 0; j < scores.cols(); ++j) {
      Scalar* const own = &scores(0, j);
      const Index leader = std::max_element(own, own + scores.rows()) - own;
      const Scalar best = own[leader];
      for (Index i = 0; i < scores.rows(); ++i)
        own[i] = std::min(limits(i, j), limits(leader, j) - (best - own[i]));
    }
    return scores;
  }
};

template <class Scalar>
class EarlierDefault
    : public FittedModel<EarlierRecipe<Scalar>, Scalar, RefereedEnsemble<Scalar>, FaceQuality> {
  using Base = FittedModel<EarlierRecipe<Scalar>, Scalar, RefereedEnsemble<Scalar>, FaceQuality>;

 public:
  void set_floors(EnrolmentPlan& plan, const FaceBatch& faces, const Calibration& calibration,
                  const Execution& policy) const {
    if (this->store().has_floors()) Base::set_floors(plan, faces, calibration, policy);
  }

  static EarlierDefault load(Reader& in) { return EarlierDefault(in.read<Base>()); }

 private:
  explicit EarlierDefault(Base model) : Base(std::move(model)) {}
};

}  // namespace detail

}  // namespace lineament
