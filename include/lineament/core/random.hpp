// Seeded random numbers. The standard distributions differ between libraries; these do not.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <lineament/core/types.hpp>

namespace lineament {

/// A generator that gives the same numbers on every platform.
class Random {
 public:
  /// Equal seeds give equal numbers.
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// One of many generators that share a seed, so that each task can have its own.
  static Random numbered(std::uint64_t seed, Index number) {
    return Random(Random(seed + static_cast<std::uint64_t>(number)).bits());
  }

  /// SplitMix64 (Steele, Lea and Flood 2014).
  std::uint64_t bits() {
    std::uint64_t z = state_ += step;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// Hands over the next so many calls of `bits`, so that threads can share out one sequence.
  Random split(Index calls) {
    return Random(std::exchange(state_, state_ + static_cast<std::uint64_t>(calls) * step));
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  /// Uniform on [low, high).
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// Uniform on 0, ..., bound - 1, for a positive bound.
  Index below(Index bound) { return static_cast<Index>(bits() % static_cast<std::uint64_t>(bound)); }

  /// With a mean of 1.
  double exponential() { return -std::log1p(-uniform()); }

  /// Standard normal, by the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// A matrix of standard normal values.
  template <class Scalar = float>
  Matrix<Scalar> normal(Index rows, Index columns) {
    Matrix<Scalar> result(rows, columns);
    for (Index i = 0; i < result.size(); ++i) result(i) = static_cast<Scalar>(normal());
    return result;
  }

  /// Puts the values in a random order.
  template <class T>
  void shuffle(std::vector<T>& values) {
    for (Index last = std::ssize(values) - 1; last > 0; --last) {
      std::swap(detail::at(values, last), detail::at(values, below(last + 1)));
    }
  }

  /// 0, ..., count - 1 in a random order.
  std::vector<Index> permutation(Index count) {
    std::vector<Index> order = detail::numbers_from(0, count);
    shuffle(order);
    return order;
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace lineament
