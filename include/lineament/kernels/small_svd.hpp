// The singular values of many small square matrices, one to a vector lane, by one-sided Jacobi rotations.
// It works on the matrix, not on its square, so small values are as accurate as large ones.
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include <lineament/kernels/inverse_root.hpp>
#include <lineament/kernels/multiply_add.hpp>
#include <lineament/kernels/panels.hpp>

namespace lineament::kernels {

/// Where two rows of a panel's matrices begin.
using RowPair = std::pair<Index, Index>;

/// Rotates pairs of rows until all are orthogonal; their norms are then the singular values. Lanes cannot
/// branch, so tests are made with sign bits.
template <class Scalar, int Lanes, class Side>
class JacobiLanes {
  using Values = Pack<Scalar, Lanes>;
  using Root = InverseRoot<Scalar, Lanes>;
  using Masks = Pack<Bits<Scalar>, Lanes>;

 public:
  /// `spare` has room for 2 size values of each matrix in the panel.
  LINEAMENT_KERNEL JacobiLanes(Scalar* panel, Scalar* spare, Side size)
      : panel_(panel), gains_(spare), turns_(spare + step), size_(size) {}

  /// `pairs` holds rounds of size / 2 pairs that share no row. The values come out largest first.
  LINEAMENT_KERNEL void solve(const RowPair* pairs, Scalar* values) const {
    for (Index lane = 0; lane < step; lane += Lanes) normalise(lane);
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
      Sweep found;
      for (Index first = 0; first < size_ * (size_ - 1) / 2; first += size_ / 2) play(pairs + first, found);
      if (found.settled()) break;
    }
    for (Index lane = 0; lane < step; lane += Lanes) sort_norms(lane, values + lane);
  }

 private:
  static constexpr Index step = Panels<Scalar>::height;
  static constexpr int max_sweeps = 40;
  static constexpr int sign_shift = std::numeric_limits<Bits<Scalar>>::digits;
  static constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
  static constexpr Scalar tolerance = 64 * epsilon;
  static constexpr Scalar tiny = 128 * std::numeric_limits<Scalar>::min();

  /// What a sweep found. The skew that it leaves is about the skew that it met times the sines that it
  /// turned.
  struct Sweep {
    Values squared_skew = {};
    Values squared_sines = {};

    [[nodiscard]] LINEAMENT_KERNEL bool settled() const {
      const auto margin =
          LINEAMENT_AS<Masks>(tolerance * tolerance - squared_skew * (squared_sines + Scalar{0x1p-20}));
      Bits<Scalar> signs = 0;
      LINEAMENT_UNROLL(16)
      for (int lane = 0; lane < Lanes; ++lane) signs |= margin[lane];
      return signs >= 0;
    }
  };

  /// One round. A step goes over all its pairs before the next begins, so none waits for its own roots.
  LINEAMENT_KERNEL void play(const RowPair* pairs, Sweep& found) const {
    const Index turns = size_ / 2;
    const auto for_each_turn = [&](const auto& visit) LINEAMENT_KERNEL {
      LINEAMENT_UNROLL(4)
      for (Index i = 0; i < turns; ++i) {
        for (Index lane = 0; lane < step; lane += Lanes)
          visit(panel_ + pairs[i].first + lane, panel_ + pairs[i].second + lane,
                turns_ + 3 * i * step + lane);
      }
    };
    for_each_turn([&](auto* a, auto* b, auto* turn) LINEAMENT_KERNEL { measure(a, b, turn); });
    for_each_turn([&](auto* /*a*/, auto* /*b*/, auto* turn) LINEAMENT_KERNEL { aim(turn, found); });
    for_each_turn([&](auto* /*a*/, auto* /*b*/, auto* turn) LINEAMENT_KERNEL { make_unit(turn, found); });
    for_each_turn([&](auto* a, auto* b, auto* turn) LINEAMENT_KERNEL { rotate(a, b, turn); });
  }

  /// Two values a lane: a point in the plane, or one element of each of two rows.
  struct Point {
    Values x;
    Values y;

    LINEAMENT_KERNEL Point(const Scalar* first, const Scalar* second) {
      load_once(x, first);
      load_once(y, second);
    }
  };

  /// Leaves |b|^2 - |a|^2, a.b and |a|^2 + |b|^2.
  LINEAMENT_KERNEL void measure(const Scalar* a, const Scalar* b, Scalar* turn) const {
    Values aa = {};
    Values bb = {};
    Values ab = {};
    const Index end = size_ * step;
    LINEAMENT_UNROLL(8)
    for (Index k = 0; k < end; k += step) {
      const Point element(a + k, b + k);
      multiply_add(aa, element.x, element.x);
      multiply_add(bb, element.y, element.y);
      multiply_add(ab, element.x, element.y);
    }
    store(Values{bb - aa}, turn);
    store(ab, turn + step);
    store(Values{aa + bb + tiny}, turn + 2 * step);
  }

  /// A point at the angle t, where tan 2t = 2 a.b / (|b|^2 - |a|^2): adding a point's length to its x halves
  /// its angle. A rough angle will do.
  LINEAMENT_KERNEL static void aim(Scalar* turn, Sweep& found) {
    const auto [gap, ab] = Point(turn, turn + step);
    Values total;
    Values inverse;
    load(total, turn + 2 * step);
    Root::rough(inverse, total);
    const Values skew = ab * inverse;
    found.squared_skew += skew * skew;

    const Masks shows =
        LINEAMENT_AS<Masks>(epsilon * epsilon * total - ab * ab) >> sign_shift;  // in the result
    const Masks sign = LINEAMENT_AS<Masks>(gap) & std::numeric_limits<Bits<Scalar>>::min();
    const auto y = LINEAMENT_AS<Values>((LINEAMENT_AS<Masks>(2 * ab) ^ sign) & shows);
    const Values square = y * y + (gap * gap + tiny);
    Root::rough(inverse, square);
    store(Values{LINEAMENT_AS<Values>(LINEAMENT_AS<Masks>(gap) ^ sign) + square * inverse}, turn);
    store(y, turn + step);
  }

  /// Leaves the cosine and the sine. A rough length would change the singular values.
  LINEAMENT_KERNEL static void make_unit(Scalar* turn, Sweep& found) {
    const Point point(turn, turn + step);
    Values inverse;
    Root::exact(inverse, point.x * point.x + point.y * point.y);
    const Values sine = point.y * inverse;
    store(Values{point.x * inverse}, turn);
    store(sine, turn + step);
    found.squared_sines += sine * sine;
  }

  LINEAMENT_KERNEL void rotate(Scalar* a, Scalar* b, const Scalar* turn) const {
    const Point unit(turn, turn + step);
    const Index end = size_ * step;
    LINEAMENT_UNROLL(8)
    for (Index k = 0; k < end; k += step) {
      const Point element(a + k, b + k);
      store(Values{unit.x * element.x - unit.y * element.y}, a + k);
      store(Values{unit.y * element.x + unit.x * element.y}, b + k);
    }
  }

  LINEAMENT_KERNEL void squared_norm(Values& sum, Index row, Index lane) const {
    sum = Values{};
    const Index length = size_;
    LINEAMENT_UNROLL(8)
    for (Index k = 0; k < length; ++k) {
      Values value;
      load(value, panel_ + lane + (row * length + k) * step);
      sum += value * value;
    }
  }

  /// At unit norm, the thresholds need no scale and fourth powers cannot overflow.
  LINEAMENT_KERNEL void normalise(Index lane) const {
    Values total = {};
    for (Index row = 0; row < size_; ++row) {
      Values square;
      squared_norm(square, row, lane);
      total += square;
    }
    Values gain;
    Root::rough(gain, total + tiny);
    store(gain, gains_ + lane);
    for (Index k = 0; k < size_ * size_; ++k) {
      Values value;
      load(value, panel_ + lane + k * step);
      store(Values{value * gain}, panel_ + lane + k * step);
    }
  }

  LINEAMENT_KERNEL void sort_norms(Index lane, Scalar* values) const {
    Values gain;
    load(gain, gains_ + lane);
    for (Index i = 0; i < size_; ++i) {
      Values square;
      Values inverse;
      squared_norm(square, i, lane);
      Root::exact(inverse, square + tiny);
      insert(square * inverse / gain, values, i);
    }
  }

  /// Into the `count` values that are sorted so far. The bits of numbers that are not negative order as they
  /// do.
  LINEAMENT_KERNEL static void insert(const Values& value, Scalar* sorted, Index count) {
    auto carried = LINEAMENT_AS<Masks>(value);
    for (Index i = 0; i < count; ++i) {
      Masks held;
      load(held, sorted + i * step);
      const Masks shortfall = (held - carried) & ((held - carried) >> sign_shift);
      store(Masks{held - shortfall}, sorted + i * step);
      carried += shortfall;
    }
    store(carried, sorted + count * step);
  }

  Scalar* panel_;
  Scalar* gains_;
  Scalar* turns_;
  Side size_;
};

/// Every pair of `size` rows that lie `stride` apart, as the rounds of a tournament by the circle method.
inline std::vector<RowPair> round_robin(Index size, Index stride) {
  const Index circle = size - 1 + size % 2;
  std::vector<RowPair> pairs;
  pairs.reserve(detail::to_size(size * (size - 1) / 2));
  for (Index round = 0; round < circle; ++round) {
    if (circle < size) pairs.emplace_back(round * stride, circle * stride);
    for (Index i = 1; i <= circle / 2; ++i)
      pairs.emplace_back((round + i) % circle * stride, (round + circle - i) % circle * stride);
  }
  return pairs;
}

/// Each row of the panels holds a matrix of size x size values. Each gets a column, largest value first.
/// `Side` is `Index`, or a `std::integral_constant`, with which the loops unroll.
template <class Scalar, class Side>
Matrix<Scalar> singular_values(Panels<Scalar> matrices, Side size) {
  const auto pairs = round_robin(size, size * Panels<Scalar>::height);
  Panels<Scalar> values;
  Panels<Scalar> spare;
  values.resize(matrices.rows(), size);
  spare.resize(1, 2 * size);
  dispatch([&](auto isa) LINEAMENT_KERNEL {
    constexpr int lanes = decltype(isa)::template lanes<Scalar>;
    for (Index i = 0; i < matrices.rows(); i += Panels<Scalar>::height) {
      JacobiLanes<Scalar, lanes, Side>(matrices.row(i), spare.row(0), size)
          .solve(pairs.data(), values.row(i));
    }
  });
  return values.columns();
}

}  // namespace lineament::kernels
