// The singular values of many small square matrices, one to a vector lane, by one-sided Jacobi rotations.
// It works on the matrix, not on its square, so small values are as accurate as large ones.
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include <lineament/kernels/inverse_root.hpp>
#include <lineament/kernels/panels.hpp>

namespace lineament::kernels {

/// Rotates pairs of rows until all are orthogonal; their norms are then the singular values. Lanes cannot
/// branch, so tests are made with sign bits.
template <class Scalar, int Lanes, class Side>
class JacobiLanes {
  using Values = Pack<Scalar, Lanes>;
  using Root = InverseRoot<Scalar, Lanes>;
  using Masks = Pack<Bits<Scalar>, Lanes>;

 public:
  /// Each pointer is to the first lane's value in a panel. `turns` has room for `size` values a lane.
  LINEAMENT_KERNEL JacobiLanes(Scalar* matrix, Scalar* turns, Side size)
      : matrix_(matrix), turns_(turns), size_(size) {}

  /// `pairs` holds rounds of size / 2 pairs of rows that share none. The values come out largest first.
  LINEAMENT_KERNEL void solve(const std::pair<Index, Index>* pairs, Scalar* values) {
    Values gain;
    normalise(gain);
    const Index round = size_ / 2;
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
      Sweep found;
      for (Index first = 0; first < size_ * (size_ - 1) / 2; first += round) {
        for (Index i = 0; i < round; ++i) find_turn(pairs[first + i], turns_ + 2 * i * step, found);
        for (Index i = 0; i < round; ++i) rotate(pairs[first + i], turns_ + 2 * i * step);
      }
      if (found.settled()) break;
    }
    for (Index i = 0; i < size_; ++i) {
      Values square;
      Values inverse;
      sum_squares(square, row(i), size_);
      Root::exact(inverse, square + tiny);
      insert(square * inverse / gain, values, i);
    }
  }

 private:
  static constexpr Index step = Panels<Scalar>::height;
  static constexpr int max_sweeps = 40;
  static constexpr int sign_shift = std::numeric_limits<Bits<Scalar>>::digits;
  static constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
  static constexpr Scalar tolerance = 64 * epsilon;
  static constexpr Scalar tiny = 128 * std::numeric_limits<Scalar>::min();

  [[nodiscard]] LINEAMENT_KERNEL Scalar* row(Index i) const { return matrix_ + i * size_ * step; }

  /// What a sweep found. The skew that it leaves is about the skew that it met times the sines that it
  /// turned.
  struct Sweep {
    Values squared_skew = {};
    Values squared_sines = {};

    [[nodiscard]] LINEAMENT_KERNEL bool settled() const {
      const auto margin =
          reinterpret_cast<Masks>(tolerance * tolerance - squared_skew * (squared_sines + Scalar{0x1p-20}));
      Bits<Scalar> signs = 0;
      for (int lane = 0; lane < Lanes; ++lane) signs |= margin[lane];
      return signs >= 0;
    }
  };

  LINEAMENT_KERNEL static void sum_squares(Values& sum, const Scalar* from, Index count) {
    sum = Values{};
    for (Index k = 0; k < count; ++k) {
      Values value;
      load(value, from + k * step);
      sum += value * value;
    }
  }

  /// At unit norm, the thresholds below need no scale and fourth powers cannot overflow.
  LINEAMENT_KERNEL void normalise(Values& gain) {
    Values square;
    sum_squares(square, matrix_, size_ * size_);
    Root::rough(gain, square + tiny);
    for (Index k = 0; k < size_ * size_; ++k) {
      Values value;
      load(value, matrix_ + k * step);
      store(Values{value * gain}, matrix_ + k * step);
    }
  }

  /// The cosine and sine with tan 2t = 2 a.b / (|b|^2 - |a|^2). A rough angle will do, but no rough norm.
  LINEAMENT_KERNEL void find_turn(std::pair<Index, Index> pair, Scalar* turn, Sweep& found) const {
    Values aa = {};
    Values bb = {};
    Values ab = {};
    const Index length = size_;
#pragma GCC unroll 8
    for (Index k = 0; k < length; ++k) {
      Values a;
      Values b;
      load(a, row(pair.first) + k * step);
      load(b, row(pair.second) + k * step);
      aa += a * a;
      bb += b * b;
      ab += a * b;
    }
    const Values idle =
        epsilon * epsilon * (aa + bb) - ab * ab;  // negative if a turn would show in the result
    Values inverse;
    Root::rough(inverse, aa + bb + tiny);
    const Values skew = ab * inverse;
    found.squared_skew += skew * skew;

    const Values gap = bb - aa;
    const Masks sign = reinterpret_cast<Masks>(gap) & std::numeric_limits<Bits<Scalar>>::min();
    const auto y = reinterpret_cast<Values>((reinterpret_cast<Masks>(2 * ab) ^ sign) &
                                            (reinterpret_cast<Masks>(idle) >> sign_shift));
    const Values square = gap * gap + y * y + tiny;
    Root::rough(inverse, square);
    const Values x = reinterpret_cast<Values>(reinterpret_cast<Masks>(gap) ^ sign) + square * inverse;
    Root::exact(inverse, x * x + y * y);
    store(Values{x * inverse}, turn);
    const Values sine = y * inverse;
    store(sine, turn + step);
    found.squared_sines += sine * sine;
  }

  LINEAMENT_KERNEL void rotate(std::pair<Index, Index> pair, const Scalar* turn) const {
    Values cosine;
    Values sine;
    load(cosine, turn);
    load(sine, turn + step);
    Scalar* const first = row(pair.first);
    Scalar* const second = row(pair.second);
    const Index end = size_ * step;
#pragma GCC unroll 8
    for (Index k = 0; k < end; k += step) {
      Values a;
      Values b;
      load(a, first + k);
      load(b, second + k);
      store(Values{cosine * a - sine * b}, first + k);
      store(Values{sine * a + cosine * b}, second + k);
    }
  }

  /// Into the `count` values that are sorted so far. The bits of numbers that are not negative order as they
  /// do.
  LINEAMENT_KERNEL static void insert(const Values& value, Scalar* sorted, Index count) {
    auto carried = reinterpret_cast<Masks>(value);
    for (Index i = 0; i < count; ++i) {
      Masks held;
      load(held, sorted + i * step);
      const Masks shortfall = (held - carried) & ((held - carried) >> sign_shift);
      store(Masks{held - shortfall}, sorted + i * step);
      carried += shortfall;
    }
    store(carried, sorted + count * step);
  }

  Scalar* matrix_;
  Scalar* turns_;
  Side size_;
};

/// Every pair of 0, ..., size - 1, as the rounds of a tournament by the circle method.
inline std::vector<std::pair<Index, Index>> round_robin(Index size) {
  const Index circle = size - 1 + size % 2;
  std::vector<std::pair<Index, Index>> pairs;
  for (Index round = 0; round < circle; ++round) {
    if (circle < size) pairs.emplace_back(round, circle);
    for (Index i = 1; i <= circle / 2; ++i)
      pairs.emplace_back((round + i) % circle, (round + circle - i) % circle);
  }
  return pairs;
}

/// Each row of the panels holds a matrix of size x size values. Each gets a column, largest value first.
/// `Side` is `Index`, or a `std::integral_constant`, with which the loops unroll.
template <class Scalar, class Side>
Matrix<Scalar> singular_values(Panels<Scalar> matrices, Side size) {
  const auto pairs = round_robin(size);
  Panels<Scalar> values;
  Panels<Scalar> turns;
  values.resize(matrices.rows(), size);
  turns.resize(1, size);
  dispatch([&](auto isa) LINEAMENT_KERNEL {
    constexpr int lanes = decltype(isa)::template lanes<Scalar>;
    for (Index i = 0; i < matrices.rows(); i += lanes) {
      JacobiLanes<Scalar, lanes, Side>(matrices.row(i), turns.row(0), size)
          .solve(pairs.data(), values.row(i));
    }
  });
  return values.columns();
}

}  // namespace lineament::kernels
