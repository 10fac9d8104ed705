// The self-organising map (Kohonen 1982): centres on a grid, trained so that neighbours there are alike.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/cluster/centres.hpp>
#include <lineament/cluster/grid.hpp>
#include <lineament/core/columns.hpp>
#include <lineament/core/random.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament {

/// What `Som` fits.
template <class Scalar>
class SomModel : public Centres<Scalar> {
 public:
  /// There is a centre for each unit of the grid.
  SomModel(Centres<Scalar> centres, Grid grid) : Centres<Scalar>(std::move(centres)), grid_(std::move(grid)) {
    detail::require(this->centres().cols() == grid_.units(), "expected a centre for each of ", grid_.units(),
                    " units, got ", this->centres().cols());
  }

  /// The lattice of its units.
  [[nodiscard]] const Grid& grid() const { return grid_; }

  /// The mean distance from a sample to its unit.
  [[nodiscard]] double quantisation_error(const MatrixView<Scalar>& samples,
                                          const Execution& policy = {}) const {
    kernels::require_some(samples);
    return this->nearest(samples, policy).squared_distance.template cast<double>().cwiseSqrt().mean();
  }

  /// The share of samples whose two nearest units do not touch on the grid, even at a corner.
  [[nodiscard]] double topographic_error(const MatrixView<Scalar>& samples,
                                         const Execution& policy = {}) const {
    kernels::require_some(samples);
    Vector<double> torn(samples.cols());
    policy.run_blocks(samples.cols(), 256, [&](Index first, Index count) {
      Matrix<Scalar> distances = this->squared_distances(samples.middleCols(first, count));
      for (Index j = 0; j < count; ++j) {
        Scalar* const column = &distances(0, j);
        const Index best = std::min_element(column, column + grid_.units()) - column;
        column[best] = std::numeric_limits<Scalar>::max();
        torn[first + j] =
            grid_.touch(best, std::min_element(column, column + grid_.units()) - column) ? 0 : 1;
      }
    });
    return torn.mean();
  }

  /// The U-matrix: for each unit, the mean distance to the centres one step away along an axis.
  [[nodiscard]] Vector<Scalar> u_matrix() const {
    Vector<Scalar> sums = Vector<Scalar>::Zero(grid_.units());
    Vector<Scalar> links = sums;
    grid_.for_each_link([&](Index a, Index b) {
      const Scalar distance = (this->centres().col(a) - this->centres().col(b)).norm();
      for (const Index unit : {a, b}) {
        sums[unit] += distance;
        links[unit] += 1;
      }
    });
    return sums.cwiseQuotient(links.cwiseMax(Scalar{1}));
  }

  void save(Writer& out) const {
    Centres<Scalar>::save(out);
    out.write(grid_);
  }

  static SomModel load(Reader& in) { return {in.read<Centres<Scalar>>(), in.read<Grid>()}; }

 private:
  Grid grid_;
};

/// How a self-organising map learns.
enum class SomTraining {
  batch,   // each epoch, a centre becomes the mean of all samples, weighted by how near their units are
  online,  // each sample in turn pulls its unit and the neighbours towards itself
};

/// The neighbourhood is a Gaussian on the grid. Its radius, and the online rate, shrink geometrically.
struct Som {
  std::vector<Index> grid{8, 8};              ///< The units along each of 1 to 3 axes.
  SomTraining training = SomTraining::batch;  ///< Batch or online.
  Index epochs = 12;                          ///< Passes over the samples.

  /// In grid steps. By default it starts at half the longest side.
  std::optional<double> first_radius = std::nullopt;
  double last_radius = 0.3;  ///< The radius in the last epoch.

  double first_rate = 0.5;  ///< For online training.
  double last_rate = 0.01;  ///< Likewise.

  std::uint64_t seed = 0;

  static std::string tag() { return "som"; }

  template <class Scalar>
  [[nodiscard]] SomModel<Scalar> fit(const Matrix<Scalar>& samples, const Execution& policy = {}) const {
    Grid lattice(grid);
    detail::require(epochs >= 1, "expected at least 1 epoch, got ", epochs);
    for (const double radius : {first_radius.value_or(1), last_radius}) {
      detail::require(radius > 0 && std::isfinite(radius), "expected a positive radius, got ", radius);
    }
    for (const double rate : {first_rate, last_rate}) {
      detail::require(rate > 0 && rate <= 1, "expected a rate above 0 and at most 1, got ", rate);
    }
    kernels::require_training_samples<Scalar>(samples);

    Random random(seed);
    std::vector<Index> start(detail::to_size(lattice.units()));
    for (Index& sample : start) sample = random.below(samples.cols());
    Matrix<Scalar> centres = select_columns(samples, start);
    for (Index epoch = 0; epoch < epochs; ++epoch) {
      if (training == SomTraining::batch) {
        average(centres, samples, lattice, epochs == 1 ? 1 : ratio(epoch, epochs - 1), policy);
      } else {
        policy.run(1,
                   [&](Index /*only*/) { pull(centres, samples, lattice, epoch, random); });  // heeds a stop
      }
    }
    return {Centres<Scalar>(std::move(centres)), std::move(lattice)};
  }

 private:
  static double ratio(Index part, Index whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }
  static double shrunk(double first, double last, double done) {
    return first * std::pow(last / first, done);
  }

  [[nodiscard]] double radius_at(double done) const {
    return shrunk(first_radius.value_or(ratio(std::ranges::max(grid), 2)), last_radius, done);
  }

  /// A unit that no sample's neighbourhood reaches stays where it is.
  template <class Scalar>
  void average(Matrix<Scalar>& centres, const Matrix<Scalar>& samples, const Grid& lattice, double done,
               const Execution& policy) const {
    const Index length = samples.rows();
    const std::vector<Index> units =
        kernels::nearest<Scalar>(kernels::Panels<Scalar>(centres), samples, policy).centre;
    Matrix<double> sums = Matrix<double>::Zero(length + 1, lattice.units());  // the last row counts
    for (Index i = 0; i < samples.cols(); ++i) {
      kernels::accumulate(&sums(0, detail::at(units, i)), &samples(0, i), length);
      sums(length, detail::at(units, i)) += 1;
    }
    sums = lattice.spread(std::move(sums), lattice.bell<double>(radius_at(done)));
    for (Index unit = 0; unit < lattice.units(); ++unit) {
      const double weight = sums(length, unit);
      for (Index k = 0; weight > 0 && k < length; ++k)
        centres(k, unit) = static_cast<Scalar>(sums(k, unit) / weight);
    }
  }

  /// The units lie along the vector lanes.
  template <class Scalar>
  void pull(Matrix<Scalar>& centres, const Matrix<Scalar>& samples, const Grid& lattice, Index epoch,
            Random& random) const {
    const Index units = lattice.units();
    Matrix<Scalar> by_value = kernels::transposed(centres);
    Index step = epoch * samples.cols();
    for (const Index i : random.permutation(samples.cols())) {
      const auto for_each_gap = [&](Scalar* per_unit, auto use) {
        kernels::dispatch([=, all = by_value.data(), sample = &samples(0, i),
                           length = samples.rows()]() LINEAMENT_KERNEL {
          for (Index k = 0; k < length; ++k) {
            kernels::vector_loop(
                units, [=, values = all + k * units, target = sample[k]](Index unit)
                           LINEAMENT_KERNEL { use(values[unit], target - values[unit], per_unit[unit]); });
          }
        });
      };
      std::vector<Scalar> distances(detail::to_size(units));
      for_each_gap(distances.data(),
                   [](Scalar /*value*/, Scalar gap, Scalar& sum) LINEAMENT_KERNEL { sum += gap * gap; });

      const double done = ratio(step++, epochs * samples.cols());
      Matrix<Scalar> pulls = Matrix<Scalar>::Zero(1, units);
      pulls(std::ranges::min_element(distances) - distances.begin()) =
          static_cast<Scalar>(shrunk(first_rate, last_rate, done));
      pulls = lattice.spread(std::move(pulls), lattice.bell<Scalar>(radius_at(done)));
      for_each_gap(pulls.data(),
                   [](Scalar& value, Scalar gap, Scalar share) LINEAMENT_KERNEL { value += share * gap; });
    }
    centres = kernels::transposed(by_value);
  }
};

}  // namespace lineament
