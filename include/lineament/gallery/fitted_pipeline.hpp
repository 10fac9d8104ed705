// A whole pipeline once fitted: a template store that takes callers' images or vectors.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <lineament/core/fitted_stages.hpp>
#include <lineament/core/pipeline.hpp>
#include <lineament/core/text.hpp>
#include <lineament/gallery/batches.hpp>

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

  FittedPipeline(Fixed fixed, Learned learned) : fixed_(std::move(fixed)), learned_(std::move(learned)) {}

  static ModelKind kind() {
    return {std::string(Recipe::name),
            (std::same_as<Scalar, float> ? "float: " : "double: ") + Stages::tag()};
  }

  /// Whether anything but the templates derives from the training samples.
  static bool learns() { return Learned::learns; }

  /// Whether it takes images of any size.
  static bool resamples() { return Stages::template begins_with<Resize>; }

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

  void save(Writer& out) const { out.write(kind(), fixed_, learned_); }

  static FittedPipeline load(Reader& in) {
    const auto found = in.read<ModelKind>();
    detail::require<FileError>(found == kind(), "expected a model of ", kind(), ", got one of ", found);
    return {in.read<Fixed>(), in.read<Learned>()};
  }

 private:
  [[nodiscard]] Matrix<Scalar> encode(const Batch& samples, const Execution& policy) const {
    return learned_.project(detail::features_of<Scalar>(fixed_, samples, policy), policy);
  }

  Fixed fixed_;
  Learned learned_;
};

}  // namespace lineament
