// A whole pipeline once fitted: a template store that takes callers' images or vectors.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/text.hpp>
#include <lineament/gallery/features.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/match/top_k.hpp>
#include <lineament/pipeline/pipeline.hpp>
#include <lineament/pipeline/projections.hpp>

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

template <class Scalar, class... Recipes>
std::tuple<ModelOf<Recipes, Planes<Scalar>>...> restorer_models(const std::tuple<Recipes...>& restorers);

template <Trainable Recipe, class Scalar>
ModelKind kind_of() {
  return {std::string(Recipe::name),
          (std::same_as<Scalar, float> ? "float: " : "double: ") + PipelineOf<Recipe>::tag()};
}

inline void read_kind(Reader& in, const ModelKind& expected) {
  const auto found = in.read<ModelKind>();
  require<FileError>(found == expected, "expected a model of ", expected, ", got one of ", found);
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

  using Restorers = decltype(detail::restorer_models<Scalar>(std::declval<Stages>().restorers()));

  static constexpr bool restores = std::tuple_size_v<Restorers> > 0;
  static constexpr bool resamples = Stages::template begins_with<Resize>;
  static constexpr bool pairwise = Pairwise<typename Learned::Store>;
  static_assert(!restores || resamples, "lineament: a Restorer must be followed by a Resize");

  /// A restorer takes the images whose shorter side is under `restored_below`.
  FittedPipeline(Restorers restorers, Index restored_below, Fixed fixed, Learned learned)
      : restorers_(std::move(restorers)),
        restored_below_(restored_below),
        fixed_(std::move(fixed)),
        learned_(std::move(learned)) {
    if constexpr (affine) {
      std::vector<Setting> corners(tones + 1, {Plane<float>::Zero(Setting::side, Setting::side), {}});
      for (Index i = 0; i < tones; ++i) detail::at(corners, i).tones(i) = 1;
      corners_ = encode(corners, {});
    }
  }

  static ModelKind kind() { return detail::kind_of<Recipe, Scalar>(); }

  /// Whether anything but the templates derives from the training samples.
  static bool learns() { return restores || Learned::learns; }

  /// The length of the vectors that reach the matcher.
  [[nodiscard]] Index dimension() const { return learned_.dimension(); }

  [[nodiscard]] Index people() const { return learned_.store().people(); }
  [[nodiscard]] std::optional<double> perfect_score() const {
    return lineament::perfect_score(learned_.store());
  }
  [[nodiscard]] std::optional<ScoreAnchors> score_anchors() const {
    return lineament::score_anchors(learned_.store());
  }
  [[nodiscard]] bool calibratable() const { return lineament::calibratable(learned_.store()); }

  /// The vectors that reach the matcher.
  [[nodiscard]] Matrix<Scalar> encode(const detail::ImageBatch& images, const Execution& policy) const {
    const auto plane_at = [&](Index i) {
      if constexpr (restores) {
        if (images.side(i) < restored_below_)
          return std::get<0>(restorers_).restore(to_grey<Scalar>(images[i]), policy);
      }
      return to_grey<Scalar>(images[i]);
    };
    return encode(images.count(), plane_at, policy);
  }

  [[nodiscard]] decltype(auto) encode(const detail::VectorBatch<Scalar>& batch,
                                      const Execution& policy) const {
    if constexpr (std::tuple_size_v<typename Learned::Models> == 0) {
      learned_.require_shape({1, batch.vectors().rows()});
      return batch.vectors();
    } else {
      return project(batch.count(), policy, [&](Index first, Index count) {
        return detail::as_planes<Scalar>(batch.vectors().middleCols(first, count));
      });
    }
  }

  void enrol(const Batch& samples, Labels labels, const Execution& policy) {
    enrol_codes(encode(samples, policy), labels, policy);
  }

  void enrol_codes(const Matrix<Scalar>& codes, Labels labels, const Execution& policy) {
    learned_.store().enrol(codes, labels, policy);
  }

  void forget(Index person) { learned_.store().forget(person); }

  [[nodiscard]] Matrix<Scalar> score(const Batch& probes, const Execution& policy) const {
    return learned_.store().score(encode(probes, policy), policy);
  }

  [[nodiscard]] std::vector<TopK> top_k(const Batch& probes, Index top, const Execution& policy) const {
    return lineament::top_k(learned_.store(), encode(probes, policy), top, policy);
  }

  [[nodiscard]] Matrix<Scalar> score_of(Index person, const Batch& probes, const Execution& policy) const {
    return lineament::score_of(learned_.store(), person, encode(probes, policy), policy);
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

  /// The restorer's estimate of the face.
  [[nodiscard]] Image upscale(const ImageView& face, const Execution& policy = {}) const requires restores {
    return to_image(std::get<0>(restorers_).restore(to_grey<Scalar>(face), policy));
  }

  void save(Writer& out) const { out.write(kind(), restorers_, restored_below_, fixed_, learned_); }

  static FittedPipeline load(Reader& in) {
    detail::read_kind(in, kind());
    return {in.read<Restorers>(), in.read<Index>(), in.read<Fixed>(), in.read<Learned>()};
  }

 private:
  static constexpr Index tones = Setting::side * Setting::side;
  static constexpr bool affine =
      resamples && detail::all_affine<Fixed> && detail::all_affine<typename Learned::Models>;

  /// A setting has no face to restore.
  [[nodiscard]] Matrix<Scalar> encode(std::span<const Setting> settings, const Execution& policy) const {
    const auto plane_at = [&](Index i) -> Plane<Scalar> {
      const auto& [plane, size] = detail::at(settings, i);
      return (resamples ? plane : Resize{size.width, size.height}.filter(plane)).template cast<Scalar>();
    };
    return encode(std::ssize(settings), plane_at, policy);
  }

  template <class PlaneAt>
  [[nodiscard]] Matrix<Scalar> encode(Index count, const PlaneAt& plane_at, const Execution& policy) const {
    return project(count, policy, [&](Index first, Index length) {
      return gather_planes<Scalar>(
          length, [&](Index i) { return detail::run_fixed(fixed_, plane_at(first + i)); }, policy);
    });
  }

  /// Of what features(first, length) gives, a stretch at a time.
  template <class Features>
  [[nodiscard]] Matrix<Scalar> project(Index count, const Execution& policy, const Features& features) const {
    return detail::in_stretches<Scalar>(dimension(), count, 32, policy, [&](Index first, Index length) {
      return learned_.project(features(first, length), policy);
    });
  }

  Restorers restorers_;
  Index restored_below_;
  Fixed fixed_;
  Learned learned_;
  Matrix<Scalar> corners_;  // if affine, the codes of the settings with one white tone, and then of black
};

}  // namespace lineament
