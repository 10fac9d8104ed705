// Published forms of face super-resolution, as compositions of the general parts. Each learns from the faces
// as they are, with no further views, and can take other sizes through its members.
#pragma once

#include <utility>

#include <lineament/regress/discriminative.hpp>
#include <lineament/regress/in_subspace.hpp>
#include <lineament/regress/nearest_example.hpp>
#include <lineament/regress/patchwise.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/subspace/kernelised.hpp>
#include <lineament/superres/super_resolution.hpp>

namespace lineament::baselines {

/// Super-resolution that learns from the faces as they are.
template <class Regress>
SuperResolution<Regress> unaugmented(Regress regressor) {
  return {.regressor = std::move(regressor), .views = {Jitter{}}};
}

/// Hallucination (Baker and Kanade 2000): each window takes the detail of the nearest example at its place.
inline auto hlf() { return unaugmented(Patchwise{NearestExample{}, Windows{.side = 3, .stride = 1}}); }

/// Eigentransformation (Wang and Tang 2005): the weights that rebuild a face from the small training faces,
/// within their leading components, are applied to the large ones.
inline auto etf() { return unaugmented(InSubspace{Pca{.variance_share = 0.99}, LeastSquares{}}); }

/// A kernel prior (Chakrabarti, Rajagopalan and Chellappa 2007): the same in a kernel's space.
inline auto kpf() {
  return unaugmented(InSubspace{KernelPca<>{.linear = {.components = 200}, .kernel = {2}}, Ridge{0.1}});
}

/// Position patches (Ma, Zhang and Qi 2010): each window is rebuilt from the examples at its place.
inline auto pfh() { return unaugmented(Patchwise{Ridge{}, Windows{.side = 3, .stride = 1}}); }

/// Relationship learning (Zou and Yuen 2012): one linear map, with its error taken in the large image.
inline auto rlsr() { return unaugmented(Ridge{0.1}); }

/// The same, with their discriminative term. It needs labels.
inline auto dsr() { return unaugmented(Discriminative{Ridge{0.1}}); }

}  // namespace lineament::baselines
