// One linear support vector machine, by dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan
// 2008).
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

/// Minimises |w|^2 / 2 + cost sum max(0, 1 - y w.x)^2, where y is 1 for one person's samples and -1 for the
/// rest. Most samples lie beyond the margin, so sweeps cover those that do not, and now and then all.
template <class Scalar>
class SvmSolver {
 public:
  /// A margin within this of its optimum counts as there.
  static constexpr auto tolerance = static_cast<Scalar>(1e-3);

  SvmSolver(const Matrix<Scalar>& samples, Labels labels, Index person, double cost)
      : samples_(samples),
        labels_(labels),
        person_(person),
        slack_(static_cast<Scalar>(0.5 / cost)),
        duals_(to_size(samples.cols())) {}

  /// Writes w, which has a value for each row of the samples.
  void solve(Scalar* weights) {
    std::fill_n(weights, samples_.rows(), Scalar{0});
    Random random(0);
    std::vector<Index> active;
    for (int sweeps = 0;; ++sweeps) {
      const bool all = active.empty();
      if (all) active = random.permutation(samples_.cols());
      Scalar worst = 0;
      for (const Index i : active) worst = std::max(worst, improve(i, weights));
      if (all && worst < (sweeps < max_sweeps ? tolerance : 30 * tolerance)) return;
      require(sweeps < 2 * max_sweeps, "the SVM does not converge, as the classes overlap: lower the cost");

      std::erase_if(active, [&](Index i) { return at(duals_, i) == 0; });
      random.shuffle(active);
      if (worst < tolerance / 2 || sweeps % sweeps_between_checks == sweeps_between_checks - 1)
        active.clear();
    }
  }

 private:
  static constexpr int max_sweeps = 2000;  // after which a looser optimum will do
  static constexpr int sweeps_between_checks = 8;

  /// Moves one dual variable to its best value, and returns how far its gradient was from optimal.
  Scalar improve(Index i, Scalar* weights) {
    const Scalar* const sample = &samples_(0, i);
    const Index length = samples_.rows();
    const Scalar side = at(labels_, i) == person_ ? 1 : -1;
    Scalar& dual = at(duals_, i);
    const Scalar gradient = side * kernels::dot(weights, sample, length) - 1 + slack_ * dual;
    if (dual == 0 && gradient >= 0) return 0;
    const Scalar next =
        std::max<Scalar>(0, dual - gradient / (kernels::dot(sample, sample, length) + slack_));
    kernels::add_scaled(weights, side * (next - dual), sample, length);
    dual = next;
    return std::abs(gradient);
  }

  const Matrix<Scalar>& samples_;
  Labels labels_;
  Index person_;
  Scalar slack_;  // 1 / (2 cost)
  std::vector<Scalar> duals_;
};

}  // namespace lineament::detail
