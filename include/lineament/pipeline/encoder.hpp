// The stages of a pipeline before its matcher, once fitted.
#pragma once

#include <algorithm>
#include <tuple>
#include <utility>

#include <lineament/core/columns.hpp>
#include <lineament/pipeline/fixed_stages.hpp>
#include <lineament/pipeline/projections.hpp>

namespace lineament {

namespace detail {

template <class Tuple>
inline constexpr bool all_affine = false;

template <class... Stages>
inline constexpr bool all_affine<std::tuple<Stages...>> = (Affine<Stages> && ...);

template <class Scalar, class... Recipes>
std::tuple<ModelOf<Recipes, Planes<Scalar>>...> restorer_models(const std::tuple<Recipes...>& restorers);

}  // namespace detail

/// From samples to vectors. It is the model of a `Pipeline` that has no matcher.
template <class Scalar, class Chain>
class PipelineEncoder {
  using Restorers = decltype(detail::restorer_models<Scalar>(std::declval<typename Chain::Restorers>()));
  using Fixed = typename Chain::Fixed;
  using Projections = detail::Projections<Scalar, typename Chain::Subspaces>;

 public:
  /// Whether it begins with a restorer.
  static constexpr bool restores = std::tuple_size_v<Restorers> > 0;
  /// Whether it has a subspace model.
  static constexpr bool projects = !Projections::empty;
  /// Whether the stages after any restorer are all `Affine`.
  static constexpr bool affine_when_unrestored = detail::all_affine<Fixed> && Projections::affine;
  /// See `Affine`.
  static constexpr bool affine = affine_when_unrestored && !restores;

  /// A restorer takes the images whose shorter side is under `restored_below`.
  PipelineEncoder(Restorers restorers, Index restored_below, Fixed fixed, Projections projections)
      : restorers_(std::move(restorers)),
        restored_below_(restored_below),
        fixed_(std::move(fixed)),
        projections_(std::move(projections)) {}

  [[nodiscard]] Index dimension() const { return projections_.dimension(); }

  /// For `Planes` or an `ImageBatch`.
  template <class Images>
  requires Chain::takes_images && requires(const Images images) { detail::grey_of<Scalar>(images, 0); }
  [[nodiscard]] Matrix<Scalar> project(const Images& images, const Execution& policy = {}) const {
    const auto plane_at = [&](Index i) { return restored(detail::grey_of<Scalar>(images, i), policy); };
    return project_unrestored(images.count(), plane_at, policy);
  }

  /// For a pipeline over vectors.
  [[nodiscard]] Matrix<Scalar> project(const Matrix<Scalar>& vectors, const Execution& policy = {}) const
      requires(!Chain::takes_images) {
    return detail::in_stretches<Scalar>(
        dimension(), vectors.cols(), stretch, policy, [&](Index first, Index count) {
          return projections_.project(Matrix<Scalar>(vectors.middleCols(first, count)), policy);
        });
  }

  /// For the images plane_at(0), ..., plane_at(count - 1), which skip any restorer.
  [[nodiscard]] Matrix<Scalar> project_unrestored(Index count,
                                                  detail::FunctionRef<Plane<Scalar>(Index)> plane_at,
                                                  const Execution& policy) const {
    if (count == 0) return Matrix<Scalar>(dimension(), 0);
    return detail::in_stretches<Scalar>(dimension(), count, stretch, policy, [&](Index first, Index length) {
      const auto feature_at = [&](Index i) { return detail::run_fixed(fixed_, plane_at(first + i)); };
      return projections_.project(detail::gather_features<Scalar>(length, feature_at, policy), policy);
    });
  }

  /// The image as the later stages get it: restored if it is small, and otherwise as it is.
  [[nodiscard]] Plane<Scalar> restored(Plane<Scalar> image, [[maybe_unused]] const Execution& policy) const {
    if constexpr (restores) {
      if (std::min(image.rows(), image.cols()) < restored_below_) return restorer().restore(image, policy);
    }
    return image;
  }

  /// The restorer's model.
  [[nodiscard]] const auto& restorer() const requires restores { return std::get<0>(restorers_); }

  /// Throws `InputError` unless the vectors are as long as in training.
  void require_length(const Matrix<Scalar>& vectors) const { projections_.shape().require_of(vectors); }

  void save(Writer& out) const { out.write(restorers_, restored_below_, fixed_, projections_); }

  static PipelineEncoder load(Reader& in) {
    return {in.read<Restorers>(), in.read<Index>(), in.read<Fixed>(), in.read<Projections>()};
  }

 private:
  static constexpr Index stretch = 32;  // samples whose features stay in cache together

  Restorers restorers_;
  Index restored_below_;
  Fixed fixed_;
  Projections projections_;
};

}  // namespace lineament
