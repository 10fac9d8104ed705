// The lattice on which a self-organising map's units lie.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Units are numbered along the first axis first.
class Grid {
 public:
  static constexpr Index max_units = Index{1} << 16;  ///< The most units that a grid may have.

  /// Throws `InputError` unless there are 1 to 3 sides, within `max_units`.
  explicit Grid(std::vector<Index> sides) : sides_(std::move(sides)) {
    detail::require(!sides_.empty() && sides_.size() <= 3, "expected a grid of 1 to 3 dimensions, got ",
                    sides_.size());
    for (const Index side : sides_) {
      detail::require(side >= 1 && side <= max_units / units_, "expected a grid of 1 to ", max_units,
                      " units, got a side of ", side);
      strides_.push_back(std::exchange(units_, units_ * side));
    }
  }

  /// How many dimensions it has.
  [[nodiscard]] Index axes() const { return std::ssize(sides_); }
  /// The product of the sides.
  [[nodiscard]] Index units() const { return units_; }

  /// The unit's place along one axis.
  [[nodiscard]] Index position(Index unit, Index axis) const {
    return unit / detail::at(strides_, axis) % detail::at(sides_, axis);
  }

  /// Whether the units are at most one step apart on every axis.
  [[nodiscard]] bool touch(Index a, Index b) const {
    for (Index axis = 0; axis < axes(); ++axis) {
      if (std::abs(position(a, axis) - position(b, axis)) > 1) return false;
    }
    return true;
  }

  /// Calls visit(a, b) for each two units that are one step apart along one axis.
  template <class Visit>
  void for_each_link(const Visit& visit) const {
    for (Index axis = 0; axis < axes(); ++axis) {
      for (Index unit = 0; unit < units_; ++unit) {
        if (position(unit, axis) > 0) visit(unit - detail::at(strides_, axis), unit);
      }
    }
  }

  /// exp(-d^2 / (2 radius^2)) for d = 0, 1, ..., as far as it counts. A radius of 0 reaches no other unit.
  template <class Scalar>
  [[nodiscard]] std::vector<Scalar> bell(double radius) const {
    std::vector<Scalar> weights{1};
    for (Index d = 1; d < std::ranges::max(sides_) && static_cast<double>(d) < 6 * radius; ++d) {
      weights.push_back(static_cast<Scalar>(std::exp(-0.5 * std::pow(static_cast<double>(d) / radius, 2))));
    }
    return weights;
  }

  /// Each unit's column becomes the sum of all, weighted by the bell of their distance; an axis at a time.
  template <class Scalar>
  [[nodiscard]] Matrix<Scalar> spread(Matrix<Scalar> values, const std::vector<Scalar>& bell) const {
    for (Index axis = 0; axis < axes(); ++axis) {
      const Matrix<Scalar> before = values;
      const Index layer = detail::at(strides_, axis) * values.rows();
      const Index slab = layer * detail::at(sides_, axis);
      for (Index first = 0; first < values.size(); first += slab) {
        for (Index d = 1; d < std::ssize(bell) && d * layer < slab; ++d) {
          kernels::add_scaled(&values(first), detail::at(bell, d), &before(first + d * layer),
                              slab - d * layer);
          kernels::add_scaled(&values(first + d * layer), detail::at(bell, d), &before(first),
                              slab - d * layer);
        }
      }
    }
    return values;
  }

  void save(Writer& out) const { out.write(sides_); }
  static Grid load(Reader& in) { return Grid(in.read<std::vector<Index>>()); }

 private:
  std::vector<Index> sides_;
  std::vector<Index> strides_;
  Index units_ = 1;
};

}  // namespace lineament
