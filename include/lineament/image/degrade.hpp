// What bad light and bad cameras do to a face.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <lineament/core/random.hpp>
#include <lineament/image/resize.hpp>

namespace lineament {

/// As if lit from a random side, with the far part in deep shadow.
template <class Scalar>
Plane<Scalar> shadowed(Plane<Scalar> face, Random& random) {
  const double angle = random.uniform(0, 2 * std::numbers::pi);
  const double edge = random.uniform(-0.15, 0.1);
  const double ambient = random.uniform(0.03, 0.2);
  const double steepness = 2 + 3 * random.exponential();
  const double across = steepness * std::cos(angle) / static_cast<double>(face.cols());
  const double down = steepness * std::sin(angle) / static_cast<double>(face.rows());
  const double corner = 0.5 - steepness * (edge + (std::cos(angle) + std::sin(angle)) / 2);
  for (Index y = 0; y < face.rows(); ++y) {
    for (Index x = 0; x < face.cols(); ++x)
      face(y, x) *= static_cast<Scalar>(
          std::clamp(corner + across * static_cast<double>(x) + down * static_cast<double>(y), ambient, 1.0));
  }
  return face;
}

/// One of these at random: a shadow, with a little noise; strong noise; or the detail of 8 to 24 pixels a
/// side.
template <class Scalar>
Plane<Scalar> randomly_degraded(Plane<Scalar> face, Random& random) {
  const double kind = random.uniform();
  if (kind < 0.25)
    return resampled(resampled(face, {8 + random.below(17), 8 + random.below(17)}),
                     {face.cols(), face.rows()});
  if (kind >= 0.5) face = shadowed(std::move(face), random);
  const double reach = kind < 0.5 ? random.uniform(0.03, 0.15) : random.uniform(0, 0.015);
  for (Index i = 0; i < face.size(); ++i) face(i) += static_cast<Scalar>(random.uniform(-reach, reach));
  return face;
}

}  // namespace lineament
