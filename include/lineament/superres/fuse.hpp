// One cleaner frame from several of the same face.
#pragma once

#include <algorithm>
#include <vector>

#include <lineament/image/resize.hpp>
#include <lineament/kernels/magnitude.hpp>

namespace lineament {

/// The mean of the frames, at the size of the largest, each weighted by its mean luminance. For exposures of
/// one scene under equal noise, those weights give the best ratio of signal to noise. The frames must be
/// framed alike, as nothing here aligns them.
template <class Scalar>
Plane<Scalar> fuse(const std::vector<Plane<Scalar>>& frames) {
  constexpr auto least_weight = static_cast<Scalar>(1e-6);  // so that black frames give black
  detail::require(!frames.empty(), "expected at least one frame to fuse, got none");
  const Plane<Scalar>& largest =
      *std::ranges::max_element(frames, {}, [](const Plane<Scalar>& frame) { return frame.size(); });
  Plane<Scalar> sum = Plane<Scalar>::Zero(largest.rows(), largest.cols());
  Scalar total = 0;
  for (const Plane<Scalar>& frame : frames) {
    kernels::require_finite(frame.data(), frame.size());
    const Plane<Scalar> matched = resampled(frame, {sum.cols(), sum.rows()});
    const Scalar weight = std::max(matched.mean(), least_weight);
    sum += weight * matched;
    total += weight;
  }
  return sum / total;
}

}  // namespace lineament
