// A pipeline with a matcher, once fitted: a template store that takes images or vectors.
#pragma once

#include <algorithm>
#include <concepts>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/revision.hpp>
#include <lineament/image/quality.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/pipeline/encoder.hpp>

namespace lineament {

namespace detail {

template <class Encoder, class Store>
consteval MatcherTraits pipeline_traits() {
  MatcherTraits traits = checked_traits<Store>();  // not `traits_of`, which would lengthen its error
  traits.learns = traits.learns || Encoder::restores || Encoder::projects;
  traits.bounded = traits.anchored = traits.may_drift = traits.finds_top_k = traits.scores_one = true;
  return traits;
}

template <class Scalar, class Chain>
using StoreOf = ModelOf<typename Chain::Last, Matrix<Scalar>>;

}  // namespace detail

/// A `TemplateStore`. A batch is a matrix for a pipeline over vectors, and otherwise `Planes` or an
/// `ImageBatch`.
template <class Scalar, class Chain>
class FittedPipeline
    : public Declares<
          detail::pipeline_traits<PipelineEncoder<Scalar, Chain>, detail::StoreOf<Scalar, Chain>>()> {
  using Encoder = PipelineEncoder<Scalar, Chain>;
  using Store = detail::StoreOf<Scalar, Chain>;

 public:
  /// Whether it begins with a restorer.
  static constexpr bool restores = Encoder::restores;
  /// Whether it is meant for images of any size.
  static constexpr bool resamples = restores || Chain::resizes;

  /// The store takes the encoder's vectors.
  FittedPipeline(Encoder encoder, Store store) : encoder_(std::move(encoder)), store_(std::move(store)) {
    if constexpr (linear_controls) {
      const auto corner = [](Index i) {
        Plane<Scalar> plane = Plane<Scalar>::Zero(ControlImage::side, ControlImage::side);
        if (i < tones) plane(i) = 1;
        return plane;
      };
      corners_ = encoder_.project_unrestored(tones + 1, corner, {});
    }
  }

  /// The stages before the matcher.
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  /// The matcher's store.
  [[nodiscard]] Store& store() { return store_; }

  /// The length of the vectors that reach the matcher.
  [[nodiscard]] Index dimension() const { return encoder_.dimension(); }
  [[nodiscard]] Index people() const { return store_.people(); }
  [[nodiscard]] std::optional<double> perfect_score() const { return lineament::perfect_score(store_); }
  [[nodiscard]] std::optional<ScoreAnchors> score_anchors() const { return lineament::score_anchors(store_); }
  [[nodiscard]] bool calibratable() const { return lineament::calibratable(store_); }

  template <class Batch>
  void enrol(const Batch& samples, Labels labels, const Execution& policy = {}) {
    store_.enrol(encode(samples, policy), labels, policy);
  }

  void forget(Index person) { store_.forget(person); }
  void revise(const Revision& revision) requires Revisable<Store> { store_.revise(revision); }

  template <class Batch>
  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy = {}) const {
    return store_.score(encode(probes, policy), policy);
  }

  template <class Batch>
  [[nodiscard]] std::vector<TopK> top_k(const Batch& probes, Index top, const Execution& policy = {}) const {
    return lineament::top_k(store_, encode(probes, policy), top, policy);
  }

  template <class Batch>
  [[nodiscard]] Matrix<Scalar> score_of(Index person, const Batch& probes,
                                        const Execution& policy = {}) const {
    return lineament::score_of(store_, person, encode(probes, policy), policy);
  }

  /// As `score`, for control images.
  [[nodiscard]] Matrix<Scalar> score_controls(std::span<const ControlImage> controls,
                                              const Execution& policy) const {
    return store_.score(encode_controls(controls, policy), policy);
  }

  /// The restorer's estimate of the image.
  [[nodiscard]] Image upscale(const ImageView& image, const Execution& policy = {}) const requires restores {
    return to_image(encoder_.restorer().restore(to_grey<Scalar>(image), policy));
  }

  void save(Writer& out) const { out.write(encoder_, store_); }
  static FittedPipeline load(Reader& in) { return {in.read<Encoder>(), in.read<Store>()}; }

 private:
  static constexpr Index tones = ControlImage::side * ControlImage::side;
  static constexpr bool linear_controls = Chain::resizes && Encoder::affine_when_unrestored;

  /// Vectors that go straight to the matcher are not copied.
  template <class Batch>
  [[nodiscard]] decltype(auto) encode(const Batch& samples, const Execution& policy) const {
    if constexpr (std::same_as<Batch, Matrix<Scalar>> && !Encoder::projects) {
      encoder_.require_length(samples);
      return samples;
    } else {
      return encoder_.project(samples, policy);
    }
  }

  /// A control image is a weighted mean of the corners, so affine stages need not run again. Only a `Resize`
  /// is known to take it as it is; other stages get it at the size of its probe.
  [[nodiscard]] Matrix<Scalar> encode_controls(std::span<const ControlImage> controls,
                                               const Execution& policy) const {
    if constexpr (linear_controls) {
      Matrix<Scalar> weights(tones + 1, std::ssize(controls));
      for (Index j = 0; j < weights.cols(); ++j) {
        std::copy_n(detail::at(controls, j).tones.data(), tones, &weights(0, j));
        weights(tones, j) = 1 - std::reduce(&weights(0, j), &weights(tones, j));
      }
      return kernels::product<Scalar>(corners_, weights, policy);
    } else {
      const auto plane_at = [&](Index i) -> Plane<Scalar> {
        const ControlImage& control = detail::at(controls, i);
        if (Chain::resizes) return control.tones.cast<Scalar>();
        return encoder_.restored(
            Resize{control.size.width, control.size.height}.filter(control.tones).cast<Scalar>(), policy);
      };
      return encoder_.project_unrestored(std::ssize(controls), plane_at, policy);
    }
  }

  Encoder encoder_;
  Store store_;
  Matrix<Scalar>
      corners_;  // the vectors of the control images with one white tone, and then of the black one
};

}  // namespace lineament
