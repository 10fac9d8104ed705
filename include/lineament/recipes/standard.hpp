// The default recogniser: texture in a discriminant subspace, helped by coarse shape for small probes and by
// fine grain for shadowed ones.
#pragma once

#include <string_view>

#include <lineament/features/texture.hpp>
#include <lineament/gallery/fitted_ensemble.hpp>
#include <lineament/gallery/train.hpp>
#include <lineament/image/augment.hpp>
#include <lineament/match/nearest_and_mean.hpp>
#include <lineament/subspace/beside.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/pretrained.hpp>
#include <lineament/weights/face_prior.hpp>

namespace lineament {

struct Standard {
  static constexpr std::string_view name = "default";

  Augment augment{};
  Lda lda{.shrinkage = 0.1, .evenness = 1};

  [[nodiscard]] auto pipeline() const {
    using lineament::pipeline;
    const Pretrained prior{weights::face_prior};
    const auto texture =
        pipeline(Resize{}, augment, face_texture(), Beside{Quantised{lda}, prior}, NearestAndMean{});
    const auto shape =
        pipeline(Resize{24, 24, Resampling::area}, Augment::coarse(), Resize{8, 8, Resampling::area}, Gamma{},
                 Smooth{0.5}, Quantised{Lda{.shrinkage = 0.4, .evenness = 0.3}}, NearestAndMean{});
    const auto grain =
        pipeline(Resize{}, Gamma{2}, LocalContrast{0.3, 1, 2.5, 0.1}, NearestNeighbour<Cosine>{});
    const auto witness = pipeline(Resize{}, face_texture(), prior, NearestNeighbour<WaryCosine>{});

    // The weights are for probes that are clear, shadowed, and from 20, 12, 8 and 6 pixels a side.
    return Ensemble{
        Member{texture, Voice{.weights = {{1, 1, 1, 1, 0, 0}}, .ignores_light = true, .least_people = 2}},
        Member{shape, Voice{.weights = {{0.03, 0, 0.3, 0.4, 1, 1}}, .least_people = 2}},
        Member{grain, Voice{.weights = {{0, 5, 0, 0, 0, 0}}, .ignores_light = true}},
        Member{witness, Voice{.weights = {{0.01, 0.01, 0.01, 0.01, 0.01, 0.01}},
                              .ignores_light = true,
                              .references = &weights::face_prior_references}}};
  }
};

}  // namespace lineament
