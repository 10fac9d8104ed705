// The nearest of a few centres to each of many samples.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>

namespace lineament::kernels {

template <class Scalar>
struct Nearest {
  std::vector<Index> centre;
  Vector<Scalar> squared_distance;
};

/// Ties go to the earlier centre.
template <class Scalar>
Nearest<Scalar> nearest(const Panels<Scalar>& centres, const MatrixView<Scalar>& samples,
                        const Execution& policy) {
  policy.ran_on_host(centres.rows(), samples.cols(), samples.rows());
  Nearest<Scalar> result{std::vector<Index>(detail::to_size(samples.cols())), Vector<Scalar>(samples.cols())};
  policy.run_blocks(samples.cols(), 256, [&](Index first, Index count) {
    const Matrix<Scalar> distances =
        all_pairs<SquaredDifferenceTerm, Scalar>(centres, samples.middleCols(first, count), {});
    // With the samples along the lanes, the running minimum needs no step across them.
    const Matrix<Scalar> by_centre = transposed(distances);
    Vector<Bits<Scalar>> best = Vector<Bits<Scalar>>::Zero(count);
    result.squared_distance.segment(first, count) = by_centre.col(0);
    dispatch([count, rows = centres.rows(), all = by_centre.data(), index = best.data(),
              least = &result.squared_distance[first]]() LINEAMENT_KERNEL {
      for (Bits<Scalar> centre = 1; centre < rows; ++centre) {
        vector_loop(count, [=, distance = all + centre * count](Index i) LINEAMENT_KERNEL {
          // Squared distances are not negative, so their bits order as they do.
          const auto now = std::bit_cast<Bits<Scalar>>(distance[i]);
          const auto before = std::bit_cast<Bits<Scalar>>(least[i]);
          index[i] = std::max(index[i], centre * Bits<Scalar>{now < before});
          least[i] = std::bit_cast<Scalar>(now < before ? now : before);
        });
      }
    });
    std::copy(best.begin(), best.end(), result.centre.begin() + first);
  });
  return result;
}

}  // namespace lineament::kernels
