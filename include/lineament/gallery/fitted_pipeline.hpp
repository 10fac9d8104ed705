// A whole pipeline once fitted: a template store that takes callers' images or vectors.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/fitted_stages.hpp>
#include <lineament/core/pipeline.hpp>
#include <lineament/core/text.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/kernels/product.hpp>

namespace lineament {

/// What a model file says that it holds.
struct ModelKind {
  std::string method;  // "eigenfaces", or "custom" for a bare pipeline
  std::string stages;  // "float: resize > quantised(pca) > nearest(euclidean)"

  friend bool operator==(const ModelKind&, const ModelKind&) = default;
  friend std::ostream& operator<<(std::ostream& out, const ModelKind& kind) {
    return out << kind.method << " (" << kind.stages << ')';
  }

  void save(Writer& out) const { out.write(method, stages); }

  static ModelKind load(Reader& in) {
    return {detail::printable(in.read<std::string>()), detail::printable(in.read<std::string>())};
  }
};

namespace detail {

template <class Tuple>
inline constexpr bool all_affine = false;

template <class... Stages>
inline constexpr bool all_affine<std::tuple<Stages...>> = (Affine<Stages> && ...);

/// Runs one image through stages that have nothing to learn, while it is in cache.
template <class Scalar, class... Fixed>
Plane<Scalar> run_fixed(const std::tuple<Fixed...>& stages, const ImageView& view) {
  Plane<Scalar> image = to_grey<Scalar>(view);
  [[maybe_unused]] const auto run = [&]<class Stage>(const Stage& stage) {
    if constexpr (ImageFilter<Stage, Scalar>) {
      image = stage.filter(std::move(image));
    } else {
      image = stage.describe(image);
    }
  };
  std::apply([&](const auto&... stage) { (run(stage), ...); }, stages);
  return image;
}

/// The input of the first stage that learns, from image_at(0), ..., image_at(count - 1), for a count above 0.
template <class Scalar, class Fixed, class ImageAt>
Planes<Scalar> features_of(const Fixed& stages, Index count, const ImageAt& image_at,
                           const Execution& policy) {
  const Plane<Scalar> first = run_fixed<Scalar>(stages, image_at(0));
  Planes<Scalar> features{{first.cols(), first.rows()}, Matrix<Scalar>(first.size(), count)};
  const auto keep = [&](Index i, const Plane<Scalar>& image) {
    const Size size{image.cols(), image.rows()};
    require(size == features.size, "expected images of one size, got ", features.size, " and ", size,
            ": put a Resize first");
    std::copy_n(image.data(), image.size(), features.pixels.col(i).data());
  };
  keep(0, first);
  policy.run(count - 1, [&](Index i) { keep(i + 1, run_fixed<Scalar>(stages, image_at(i + 1))); });
  return features;
}

template <class Scalar, class Fixed>
Planes<Scalar> features_of(const Fixed& stages, const ImageBatch& images, const Execution& policy) {
  return features_of<Scalar>(
      stages, images.count(), [&](Index i) { return images[i]; }, policy);
}

template <class Scalar>
Planes<Scalar> features_of(std::tuple<> /*stages*/, const VectorBatch<Scalar>& batch,
                           const Execution& /*policy*/) {
  kernels::require_training_samples(batch.vectors());
  return as_planes<Scalar>(batch.vectors());
}

}  // namespace detail

template <Trainable Recipe, class Scalar>
class FittedPipeline {
  using Stages = PipelineOf<Recipe>;

 public:
  using Score = Scalar;
  using Fixed = decltype(std::declval<Stages>().fixed_stages());
  using Learned = detail::FittedStages<Scalar, decltype(std::declval<Stages>().subspaces()),
                                       decltype(std::declval<Stages>().matcher())>;
  using Batch = std::conditional_t<Stages::takes_images, detail::ImageBatch, detail::VectorBatch<Scalar>>;

  FittedPipeline(Fixed fixed, Learned learned) : fixed_(std::move(fixed)), learned_(std::move(learned)) {
    if constexpr (affine) {
      std::vector<Setting> corners(tones + 1, {Plane<float>::Zero(Setting::side, Setting::side), {}});
      for (Index i = 0; i < tones; ++i) detail::at(corners, i).tones(i) = 1;
      corners_ = encode(corners, {});
    }
  }

  static ModelKind kind() {
    return {std::string(Recipe::name),
            (std::same_as<Scalar, float> ? "float: " : "double: ") + Stages::tag()};
  }

  /// Whether anything but the templates derives from the training samples.
  static bool learns() { return Learned::learns; }

  /// The length of the vectors that reach the matcher.
  [[nodiscard]] Index dimension() const { return learned_.dimension(); }

  /// The model of each `SubspaceModel` stage, in a tuple.
  [[nodiscard]] const auto& subspaces() const { return learned_.subspaces(); }

  [[nodiscard]] Index people() const { return learned_.store().people(); }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    learned_.store().enrol(encode(samples, policy), labels, policy);
  }

  void forget(Index person) { learned_.store().forget(person); }

  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const {
    return learned_.store().score(encode(probes, policy), policy);
  }

  /// A setting is a weighted mean of the corners, so affine stages need not run again.
  [[nodiscard]] Matrix<Scalar> score_settings(std::span<const Setting> settings,
                                              const Execution& policy) const {
    if constexpr (affine) {
      Matrix<Scalar> weights(tones + 1, std::ssize(settings));
      for (Index j = 0; j < weights.cols(); ++j) {
        std::copy_n(detail::at(settings, j).tones.data(), tones, &weights(0, j));
        weights(tones, j) = 1 - std::reduce(&weights(0, j), &weights(tones, j));
      }
      return learned_.store().score(kernels::product<Scalar>(corners_, weights, policy), policy);
    } else {
      return learned_.store().score(encode(settings, policy), policy);
    }
  }

  void save(Writer& out) const { out.write(kind(), fixed_, learned_); }

  static FittedPipeline load(Reader& in) {
    const auto found = in.read<ModelKind>();
    detail::require<FileError>(found == kind(), "expected a model of ", kind(), ", got one of ", found);
    return {in.read<Fixed>(), in.read<Learned>()};
  }

 private:
  static constexpr Index tones = Setting::side * Setting::side;
  static constexpr bool resamples = Stages::template begins_with<Resize>;
  static constexpr bool affine =
      resamples && detail::all_affine<Fixed> && detail::all_affine<typename Learned::Models>;

  [[nodiscard]] Matrix<Scalar> encode(std::span<const Setting> settings, const Execution& policy) const {
    std::vector<Image> images;
    for (const auto& [plane, size] : settings)
      images.push_back(to_image(resamples ? plane : Resize{size.width, size.height}.filter(plane)));
    return encode(Batch(images), policy);
  }

  [[nodiscard]] Matrix<Scalar> encode(const Batch& samples, const Execution& policy) const {
    return learned_.project(detail::features_of<Scalar>(fixed_, samples, policy), policy);
  }

  Fixed fixed_;
  Learned learned_;
  Matrix<Scalar> corners_;  // if affine, the codes of the settings with one white tone, and then of black
};

}  // namespace lineament
