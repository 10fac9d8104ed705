// Grows a cascade by gentle AdaBoost (Friedman, Hastie and Tibshirani 2000), a stage at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/core/random.hpp>
#include <lineament/detect/cascade.hpp>

namespace lineament {

/// The options for growing one cascade.
struct Boosting {
  /// Each has 8 ferns.
  Index stages = 32;

  /// The share of the held-out faces that each stage may reject.
  double loss = 0.001;

  /// A leaf's share of the full step.
  double rate = 0.3;

  /// A stage chooses its tests on so many windows of each class, drawn by weight, from so many tries each.
  Index windows = 4096;
  Index tries = 768;  ///< The random tests that are tried for each that is kept.
};

namespace detail {

using Window = Vector<std::int8_t>;

/// Chooses the tests of ferns on a sample: faces in its first half, and other windows in the second.
class FernChooser {
 public:
  FernChooser(const std::vector<const Window*>& sample, Index side)
      : side_(side),
        count_(std::ssize(sample)),
        cells_(sample.front()->size(), count_),
        weights_(sample.size(), 1.0F),
        leaves_(sample.size()) {
    Execution().run_blocks(count_, 64, [&](Index first, Index length) {
      for (Index cell = 0; cell < cells_.rows(); ++cell) {
        for (Index i = first; i < first + length; ++i) cells_(cell, i) = (*at(sample, i))[cell];
      }
    });
  }

  /// Each test is the best of random ones, and then of small changes to the best so far.
  kernels::Fern choose(Index tries, Random& random, const Execution& policy) {
    kernels::Fern fern;
    std::ranges::fill(leaves_, 0);
    for (std::size_t level = 0; level < kernels::Fern::depth; ++level) {
      Trial best;
      for (const Index count : {tries * 2 / 3, tries / 6, tries / 6}) {
        std::vector<Trial> trials(to_size(count));
        for (Trial& trial : trials)
          trial.test = best.gain < 0 ? any_test(random) : changed(best.test, random);
        policy.run_blocks(count, 16, [&](Index first, Index length) {
          for (Index i = first; i < first + length; ++i) assess(at(trials, i), std::size_t{1} << level);
        });
        trials.push_back(best);
        best = *std::ranges::max_element(trials, {}, &Trial::gain);
      }
      const auto [first, second, threshold] = fern.tests[level] = best.test;
      for (Index i = 0; i < count_; ++i) {
        if (cells_(first, i) - cells_(second, i) > threshold)
          at(leaves_, i) |= static_cast<std::uint8_t>(1 << level);
      }
    }
    return fern;
  }

  /// For the fern last chosen, once it has its leaves.
  void reweigh(const kernels::Fern& fern, double step) {
    for (Index i = 0; i < count_; ++i)
      at(weights_, i) *=
          static_cast<float>(std::exp((2 * i < count_ ? -step : step) * fern.leaves[at(leaves_, i)]));
  }

 private:
  struct Trial {
    kernels::CellTest test{};
    float gain = -1;
  };

  /// A cell, against the constant, a cell nearby, or any other of its channel.
  kernels::CellTest any_test(Random& random) const {
    const Index area = side_ * side_;
    const Index first = random.below(Channels::varying * area);
    const Index kind = random.below(4);
    const Index second = kind == 0   ? Channels::varying * area
                         : kind == 1 ? first / area * area + random.below(area)
                                     : cell_near(first, 3, kind == 2, random);
    return {static_cast<std::int32_t>(first), static_cast<std::int32_t>(second)};
  }

  kernels::CellTest changed(kernels::CellTest test, Random& random) const {
    std::int32_t& cell = random.below(2) == 0 ? test.first : test.second;
    cell = static_cast<std::int32_t>(cell_near(cell, 2, random.below(3) == 0, random));
    return test;
  }

  Index cell_near(Index cell, Index reach, bool any_channel, Random& random) const {
    const auto moved = [&](Index place) {
      return std::clamp<Index>(place + random.below(2 * reach + 1) - reach, 0, side_ - 1);
    };
    const Index channel = any_channel ? random.below(Channels::varying) : cell / (side_ * side_);
    const Index y = moved(cell / side_ % side_);
    return (channel * side_ + y) * side_ + moved(cell % side_);
  }

  /// Finds the threshold with the most sum over leaves of (faces - others)^2 / (faces + others), by weight.
  void assess(Trial& trial, std::size_t nodes) const {
    constexpr int most = kernels::most_threshold;
    constexpr std::size_t most_nodes = 8;
    std::array<std::array<float, 2 * most_nodes>, 2 * kernels::most_cell + 1> bins{};
    for (std::size_t kind = 0; kind < 2; ++kind) {
      const std::int8_t* const first = &cells_(trial.test.first, 0);
      const std::int8_t* const second = &cells_(trial.test.second, 0);
      for (std::size_t i = kind * leaves_.size() / 2; i < (kind + 1) * leaves_.size() / 2; ++i)
        at(bins, kernels::most_cell + first[i] - second[i])[kind * most_nodes + leaves_[i]] += weights_[i];
    }
    for (std::size_t bin = 1; bin < bins.size(); ++bin) {
      for (std::size_t i = 0; i < 2 * most_nodes; ++i) bins[bin][i] += bins[bin - 1][i];
    }
    const auto merit = [](float faces, float others) {
      return (faces - others) * (faces - others) / (faces + others + 10);
    };
    for (int threshold = -most; threshold <= most; ++threshold) {
      const auto& below = at(bins, kernels::most_cell + threshold);
      float gain = 0;
      for (std::size_t node = 0, other = most_nodes; node < nodes; ++node, ++other)
        gain += merit(below[node], below[other]) +
                merit(bins.back()[node] - below[node], bins.back()[other] - below[other]);
      if (gain > trial.gain)
        trial = {{trial.test.first, trial.test.second, static_cast<std::int8_t>(threshold)}, gain};
    }
  }

  Index side_;
  Index count_;
  Plane<std::int8_t> cells_;  // a row for each cell
  std::vector<float> weights_;
  std::vector<std::uint8_t> leaves_;
};

/// The windows of one class that a growing cascade still passes.
class WindowSet {
 public:
  /// A window's weight is exp(slope x its sum).
  explicit WindowSet(double slope) : slope_(slope) {}

  [[nodiscard]] Index count() const { return std::ssize(entries_); }

  void add(std::vector<Window> windows, const Cascade& cascade, const Execution& policy) {
    const auto sums =
        policy.collect(std::ssize(windows), [&](Index i) { return cascade.sum(at(windows, i)); });
    for (std::size_t i = 0; i < windows.size(); ++i) {
      if (sums[i]) entries_.push_back({std::move(windows[i]), *sums[i]});
    }
  }

  /// Gives the class a weight of 1. No window gets much more than the mean, since some labels are wrong.
  void balance() {
    const int worst =
        std::ranges::max(entries_, {}, [&](const Entry& entry) { return slope_ * entry.sum; }).sum;
    for (Entry& entry : entries_) entry.weight = std::exp(slope_ * (entry.sum - worst));
    for (int round = 0; round < 4; ++round) {
      const double cap = 100 * total() / static_cast<double>(count());
      for (Entry& entry : entries_) entry.weight = std::min(entry.weight, cap);
    }
    const double all = total();
    for (Entry& entry : entries_) entry.weight /= all;
  }

  /// Appends windows in proportion to their weights.
  void draw(Index wanted, Random& random, std::vector<const Window*>& sample) const {
    const std::size_t end = sample.size() + to_size(wanted);
    double due = random.uniform();
    for (const Entry& entry : entries_) {
      for (due += entry.weight * static_cast<double>(wanted); due >= 1; --due)
        sample.push_back(&entry.window);
    }
    sample.resize(end, &entries_.back().window);
  }

  /// The weight that reaches each leaf.
  std::array<double, 16> sort_into(const kernels::Fern& fern, const Execution& policy) {
    policy.run_blocks(count(), 4096, [&](Index first, Index length) {
      for (Index i = first; i < first + length; ++i)
        at(entries_, i).leaf = fern.leaf(at(entries_, i).window.data());
    });
    std::array<double, 16> weights{};
    for (const Entry& entry : entries_) weights[entry.leaf] += entry.weight;
    return weights;
  }

  /// For the fern last sorted into, once it has its leaves.
  void advance(const kernels::Fern& fern) {
    std::array<double, 16> factors{};
    std::ranges::transform(fern.leaves, factors.begin(),
                           [&](std::int8_t leaf) { return std::exp(slope_ * leaf); });
    for (Entry& entry : entries_) {
      entry.sum += fern.leaves[entry.leaf];
      entry.weight *= factors[entry.leaf];
    }
  }

  /// The highest threshold that rejects at most this share.
  [[nodiscard]] int threshold_losing(double share) {
    const auto last = entries_.begin() + static_cast<Index>(share * static_cast<double>(count()));
    std::ranges::nth_element(entries_, last, {}, &Entry::sum);
    return last->sum;
  }

  void reject_below(int threshold) {
    std::erase_if(entries_, [threshold](const Entry& entry) { return entry.sum < threshold; });
  }

 private:
  struct Entry {
    Window window;
    int sum;
    double weight = 0;
    std::size_t leaf = 0;
  };

  [[nodiscard]] double total() const {
    return std::accumulate(entries_.begin(), entries_.end(), 0.0,
                           [](double sum, const Entry& entry) { return sum + entry.weight; });
  }

  double slope_;
  std::vector<Entry> entries_;
};

class Booster {
 public:
  /// The thresholds come from the held-out faces alone, since the fitted ones score too well.
  Booster(Boosting options, Index side, std::vector<Window> faces, std::vector<Window> held_out,
          const Execution& policy)
      : options_(options),
        policy_(policy),
        cascade_(side),
        faces_(-step()),
        held_out_(-step()),
        others_(step()) {
    require(options.loss >= 0 && options.loss < 1 && options.rate > 0 && options.rate <= 1 &&
                options.windows >= 1 && options.tries >= 6,
            "expected a loss below 1, a rate up to 1, at least 1 window and at least 6 tries");
    require(!faces.empty() && !held_out.empty(), "expected faces to fit to, and others to hold out");
    faces_.add(std::move(faces), cascade_, policy);
    held_out_.add(std::move(held_out), cascade_, policy);
  }

  [[nodiscard]] const Cascade& cascade() const { return cascade_; }
  [[nodiscard]] Index others() const { return others_.count(); }
  [[nodiscard]] Index faces() const { return faces_.count(); }
  void add_others(std::vector<Window> windows) { others_.add(std::move(windows), cascade_, policy_); }

  /// There is a window of each class.
  void add_stage(Random& random) {
    std::vector<const Window*> sample;
    for (WindowSet* const set : {&faces_, &others_}) {
      set->balance();
      set->draw(options_.windows, random, sample);
    }
    FernChooser chooser(sample, cascade_.side());
    std::vector<kernels::FernStage> stages = cascade_.stages();
    for (kernels::Fern& fern : stages.emplace_back().ferns) {
      fern = chooser.choose(options_.tries, random, policy_);
      const auto faces = faces_.sort_into(fern, policy_);
      const auto others = others_.sort_into(fern, policy_);
      for (std::size_t leaf = 0; leaf < fern.leaves.size(); ++leaf) {
        const double lean = (faces[leaf] - others[leaf]) / (faces[leaf] + others[leaf] + 0.005);
        fern.leaves[leaf] = static_cast<std::int8_t>(std::lround(kernels::most_leaf * lean));
      }
      held_out_.sort_into(fern, policy_);
      for (WindowSet* const set : {&faces_, &held_out_, &others_}) set->advance(fern);
      chooser.reweigh(fern, step());
    }
    stages.back().threshold = held_out_.threshold_losing(options_.loss);
    for (WindowSet* const set : {&faces_, &held_out_, &others_}) set->reject_below(stages.back().threshold);
    cascade_ = Cascade(cascade_.side(), std::move(stages));
  }

 private:
  /// What 1 in a sum is worth in the exponent of a weight.
  [[nodiscard]] double step() const { return options_.rate / kernels::most_leaf; }

  Boosting options_;
  const Execution& policy_;
  Cascade cascade_;
  WindowSet faces_;
  WindowSet held_out_;
  WindowSet others_;
};

}  // namespace detail
}  // namespace lineament
