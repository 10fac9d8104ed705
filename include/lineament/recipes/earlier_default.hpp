// What the default recogniser was in files of format version 1. They hold no embeddings, so they cannot
// become the present one; they keep their own stages and thresholds.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <lineament/face/floors.hpp>
#include <lineament/gallery/judge.hpp>
#include <lineament/recipes/crop_ensemble.hpp>
#include <lineament/subspace/beside.hpp>
#include <lineament/subspace/pretrained.hpp>

namespace lineament {
namespace detail {

/// Only its type is used. The last member, the witness, is present if training had under 15 people.
struct EarlierRecipe {
  static constexpr std::string_view name = "default";

  static auto pipeline() {
    return Ensemble{
        Member{lineament::pipeline(Resize{}, Augment{}, face_texture(), Beside<Quantised<Lda>, Pretrained>{},
                                   NearestAndMean{})},
        Member{CropEnsemble::shape()}, Member{CropEnsemble::grain()},
        Member{lineament::pipeline(Resize{}, face_texture(), Pretrained{}, NearestNeighbour<WaryCosine>{})}};
  }
};

/// The file's thresholds are for the witness's scores, so no score may exceed those.
template <class Scalar>
class EarlierDefault : public Trainer<EarlierRecipe, Scalar>::Model {
  using Base = typename Trainer<EarlierRecipe, Scalar>::Model;

 public:
  [[nodiscard]] Matrix<Scalar> score(const ImageBatch& probes, const Execution& policy) const {
    Matrix<Scalar> scores = Base::score(probes, policy);
    if (!witness()) return scores;
    return bounded(std::move(scores), witness()->model.score(probes, policy));
  }

  [[nodiscard]] Matrix<Scalar> score_settings(std::span<const Setting> settings,
                                              const Execution& policy) const {
    Matrix<Scalar> scores = Base::score_settings(settings, policy);
    if (!witness()) return scores;
    return bounded(scores, Matrix<Scalar>::Zero(scores.rows(), scores.cols()));
  }

  /// The witness's thresholds already allow for people enrolled later.
  [[nodiscard]] bool has_floors() const { return !witness(); }

  static EarlierDefault load(Reader& in) { return EarlierDefault(in.read<Base>()); }

 private:
  explicit EarlierDefault(Base ensemble) : Base(std::move(ensemble)) {}

  [[nodiscard]] const auto& witness() const { return std::get<3>(Base::members()); }

  /// The leader stays first, with the witness's score for them.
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

}  // namespace detail

/// Whether training again would give the gallery the present default in place of this one.
inline bool is_earlier_default(const ModelKind& kind) {
  return kind == detail::kind_of<detail::EarlierRecipe, float>() ||
         kind == detail::kind_of<detail::EarlierRecipe, double>();
}

/// The present model, or whichever a file holds.
template <class Present>
class OrEarlierDefault {
  using Earlier = detail::EarlierDefault<typename Present::Score>;

  template <class Visit>
  [[nodiscard]] auto visit(const Visit& visitor) const {
    return std::visit(visitor, model_);
  }

  std::variant<Present, Earlier> model_;

 public:
  using Batch = detail::ImageBatch;
  using Score = typename Present::Score;

  static constexpr bool self_judging = true;
  static constexpr bool pairwise = true;

  explicit OrEarlierDefault(std::variant<Present, Earlier> model) : model_(std::move(model)) {}

  [[nodiscard]] ModelKind kind() const {
    return visit([](const auto& model) { return model.kind(); });
  }
  [[nodiscard]] bool learns() const {
    return visit([](const auto& model) { return model.learns(); });
  }
  [[nodiscard]] Index dimension() const {
    return visit([](const auto& model) { return model.dimension(); });
  }
  [[nodiscard]] Index people() const {
    return visit([](const auto& model) { return model.people(); });
  }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    std::visit([&](auto& model) { model.enrol(samples, labels, policy); }, model_);
  }
  void forget(Index person) {
    std::visit([&](auto& model) { model.forget(person); }, model_);
  }

  void set_floors(detail::Newcomers& newcomers, const Execution& policy) const {
    if (const auto* earlier = std::get_if<Earlier>(&model_); earlier && !earlier->has_floors()) return;
    visit([&](const auto& model) { detail::set_floors(model, newcomers, policy); });
  }

  [[nodiscard]] Matrix<Score> score(const Batch& probes, const Execution& policy) const {
    return visit([&](const auto& model) { return model.score(probes, policy); });
  }

  [[nodiscard]] std::vector<detail::Answer> answer(const Batch& probes, const detail::Question& question,
                                                   const Execution& policy) const {
    return visit([&](const auto& model) { return detail::answers_of(model, probes, question, policy); });
  }

  [[nodiscard]] Thresholds thresholds(const detail::Question& question) const {
    return visit([&](const auto& model) { return detail::thresholds_of(model, question); });
  }

  void save(Writer& out) const {
    visit([&](const auto& model) { model.save(out); });
  }

  static OrEarlierDefault load(Reader& in) {
    if (is_earlier_default(Reader(in).read<ModelKind>())) return OrEarlierDefault(in.read<Earlier>());
    return OrEarlierDefault(in.read<Present>());
  }
};

}  // namespace lineament
