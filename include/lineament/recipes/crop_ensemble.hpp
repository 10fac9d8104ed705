// What the default recogniser fits to a gallery of crops, for those that its embedding cannot judge: texture
// in a discriminant subspace, helped by coarse shape for small probes and by fine grain for shadowed ones.
#pragma once

#include <string_view>

#include <lineament/features/texture.hpp>
#include <lineament/image/augment.hpp>
#include <lineament/match/nearest_and_mean.hpp>
#include <lineament/pipeline/ensemble.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/quantised.hpp>

namespace lineament {

/// The default's method for poor crops.
struct CropEnsemble {
  static constexpr std::string_view name = "crop-ensemble";

  Augment augment{};                         ///< For the texture.
  Lda lda{.shrinkage = 0.1, .evenness = 1};  ///< For the texture.

  /// Gradients and Gabor magnitudes, in a discriminant subspace.
  using Texture = Pipeline<Resize, Augment, decltype(face_texture()), Quantised<Lda>, NearestAndMean>;
  /// 8x8 pixels, likewise.
  using Shape = Pipeline<Resize, Augment, Resize, Gamma, Smooth, Quantised<Lda>, NearestAndMean>;
  /// Finely normalised pixels.
  using Grain = Pipeline<Resize, Gamma, LocalContrast, NearestNeighbour<Cosine>>;

  [[nodiscard]] Ensemble<Texture, Shape, Grain> pipeline() const {
    const Texture texture(Resize{}, augment, face_texture(), Quantised{lda}, NearestAndMean{});
    const Shape shape(Resize{24, 24, Resampling::area}, Augment::coarse(), Resize{8, 8, Resampling::area},
                      Gamma{}, Smooth{0.5}, Quantised{Lda{.shrinkage = 0.4, .evenness = 0.3}},
                      NearestAndMean{});
    const Grain grain(Resize{}, Gamma{2}, LocalContrast{0.3, 1, 2.5, 0.1}, NearestNeighbour<Cosine>{});
    // The weights are for probes that are clear, shadowed, and from 20, 12, 8 and 6 pixels a side.
    return Ensemble{Member{texture, Voice{.weights = {{1, 1, 1, 1, 0, 0}}, .ignores_light = true}},
                    Member{shape, Voice{.weights = {{0.03, 0, 0.3, 0.4, 1, 1}}}},
                    Member{grain, Voice{.weights = {{0, 5, 0, 0, 0, 0}}, .ignores_light = true}}};
  }
};

}  // namespace lineament
