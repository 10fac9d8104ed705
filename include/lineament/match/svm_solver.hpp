// One linear support vector machine, by dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan
// 2008).
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/kernels/terms.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/kernels/vectors.hpp>

namespace lineament::detail {

/// Minimises |w|^2 / 2 + cost sum max(0, 1 - y w.x)^2, where y is 1 for one person's samples and -1 for the
/// rest. Most samples lie beyond the margin, so sweeps cover a working set of those that do not.
template <class Scalar>
class SvmSolver {
 public:
  /// A margin within this of its optimum counts as there.
  static constexpr auto tolerance = static_cast<Scalar>(1e-3);

  /// `squares` has the squared norm of each sample, and `weights` room for w.
  SvmSolver(const Matrix<Scalar>& samples, const Vector<Scalar>& squares, Labels labels, Index person,
            double cost, Scalar* weights)
      : samples_(&samples),
        squares_(&squares),
        labels_(labels),
        person_(person),
        slack_(static_cast<Scalar>(0.5 / cost)),
        weights_(weights),
        duals_(to_size(samples.cols())) {
    std::fill_n(weights, samples.rows(), Scalar{0});
  }

  [[nodiscard]] const Scalar* weights() const { return weights_; }

  /// Given w.x for every sample, says whether w is optimal, and otherwise brings it closer.
  bool advance(const Scalar* outputs) {
    const Scalar worst = admit_violators(outputs);
    if (worst < (sweeps_ < max_sweeps ? tolerance : 30 * tolerance)) return true;
    require(sweeps_ < 2 * max_sweeps, "the SVM does not converge, as the classes overlap: lower the cost");
    Scalar left = worst;
    for (int i = 0; i < 32 && left >= std::max(tolerance / 2, worst / 8); ++i, ++sweeps_) {
      random_.shuffle(active_);
      left = 0;
      for (const Index sample : active_) left = std::max(left, improve(sample));
    }
    std::erase_if(active_, [&](Index i) { return at(duals_, i) == 0; });
    return false;
  }

 private:
  static constexpr int max_sweeps = 2000;  // after which a looser optimum will do

  [[nodiscard]] Scalar side(Index i) const { return at(labels_, i) == person_ ? 1 : -1; }
  [[nodiscard]] Scalar gradient(Index i, Scalar output) const {
    return side(i) * output - 1 + slack_ * at(duals_, i);
  }

  /// Adds the samples that lie deepest inside the margin to the working set, the person's own first. Returns
  /// how far the worst gradient is from optimal.
  Scalar admit_violators(const Scalar* outputs) {
    Scalar worst = 0;
    for (const Index i : active_) worst = std::max(worst, std::abs(gradient(i, outputs[i])));
    std::vector<std::pair<Scalar, Index>> inside;
    for (Index i = 0; i < samples_->cols(); ++i) {
      const Scalar slope = gradient(i, outputs[i]);
      if (slope >= 0 || at(duals_, i) != 0) continue;
      worst = std::max(worst, -slope);
      inside.emplace_back(slope - side(i), i);
    }
    const auto end = inside.begin() + std::min(std::ssize(inside), 32 + std::ssize(active_));
    std::nth_element(inside.begin(), end, inside.end());
    for (auto next = inside.begin(); next != end; ++next) active_.push_back(next->second);
    std::sort(active_.begin(), active_.end());
    return worst;
  }

  /// Moves one dual variable to its best value, and returns how far its gradient was from optimal.
  Scalar improve(Index i) {
    const Scalar* const sample = &(*samples_)(0, i);
    const Index length = samples_->rows();
    const Scalar slope = gradient(i, kernels::dot(weights_, sample, length));
    Scalar& dual = at(duals_, i);
    if (dual == 0 && slope >= 0) return 0;
    const Scalar next = std::max<Scalar>(0, dual - slope / ((*squares_)[i] + slack_));
    kernels::add_scaled(weights_, side(i) * (next - dual), sample, length);
    dual = next;
    return std::abs(slope);
  }

  const Matrix<Scalar>* samples_;
  const Vector<Scalar>* squares_;
  Labels labels_;
  Index person_;
  Scalar slack_;  // 1 / (2 cost)
  Scalar* weights_;
  std::vector<Scalar> duals_;
  std::vector<Index> active_;
  Random random_{0};
  int sweeps_ = 0;
};

/// Solves for these people's columns of the weights. Several machines look at all the samples in one product.
template <class Scalar>
void solve_svms(const Matrix<Scalar>& samples, Labels labels, const std::vector<Index>& people, double cost,
                Matrix<Scalar>& weights, const Execution& policy) {
  if (people.empty()) return;
  const kernels::Panels<Scalar> panels(samples);
  const Vector<Scalar> squares = kernels::squared_norms(samples);
  policy.run_blocks(std::ssize(people), 16, [&](Index first, Index count) {
    std::vector<SvmSolver<Scalar>> solvers;
    for (const Index person : std::span(people).subspan(to_size(first), to_size(count)))
      solvers.emplace_back(samples, squares, labels, person, cost, &weights(0, person));
    for (std::vector<Index> open = numbers_from(0, count); !open.empty();) {
      Matrix<Scalar> current(samples.rows(), std::ssize(open));
      for (Index j = 0; j < current.cols(); ++j)
        std::copy_n(at(solvers, at(open, j)).weights(), current.rows(), &current(0, j));
      const auto outputs = kernels::all_pairs<kernels::ProductTerm, Scalar>(panels, current, {});
      for (Index j = 0; j < current.cols(); ++j) {
        if (at(solvers, at(open, j)).advance(&outputs(0, j))) at(open, j) = -1;
      }
      std::erase(open, -1);
    }
  });
}

}  // namespace lineament::detail
