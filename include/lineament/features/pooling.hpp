// From channels of responses to a descriptor that does not mind small shifts.
#pragma once

#include <algorithm>

#include <lineament/image/resize.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

/// The `channels` lie side by side in the image. Each is averaged over overlapping triangular cells. The
/// result goes by row of cells, then channel, then column of cells.
template <class Scalar>
Vector<Scalar> pool(const Plane<Scalar>& responses, Index channels, Size cells) {
  const Index width = responses.cols() / channels;
  const Plane<Scalar> rows = Resize{responses.cols(), cells.height}.filter(responses);
  const Plane<Scalar> pooled = Resize{cells.width, cells.height * channels}.filter<Scalar>(
      Eigen::Map<const Plane<Scalar>>(rows.data(), cells.height * channels, width));
  return Eigen::Map<const Vector<Scalar>>(pooled.data(), pooled.size());
}

template <class Scalar>
void append(Vector<Scalar>& joined, const Vector<Scalar>& more) {
  joined.conservativeResize(joined.size() + more.size());
  std::copy_n(more.data(), more.size(), joined.data() + joined.size() - more.size());
}

}  // namespace lineament::detail
