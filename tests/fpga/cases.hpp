// Seeded jobs for a device, and what the host's own integer kernels give for them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/fpga/device.hpp>
#include <lineament/kernels/quantised.hpp>

namespace cases {

namespace lm = lineament;
using lm::Index;

/// Any codes; only the extremes; or so few values that sums tie.
inline lm::kernels::QuantisedVectors<float> codes(Index length, Index count, lm::Random& random) {
  const Index kind = random.below(4);
  lm::Matrix<float> values(length, count);
  for (float& value : values.reshaped())
    value = static_cast<float>(kind == 0   ? 254 * random.below(2) - 127
                               : kind == 1 ? Index{random.below(2 * length) == 0}
                                           : random.below(255) - 127);
  return {values, lm::Vector<float>::Zero(length), {}};
}

class Job {
 public:
  Job(Index rows, Index length, Index probes, bool biased, lm::Random& random)
      : weights_(codes(length, rows, random)),
        inputs_(codes(length, probes, random)),
        identity_(random.bits()),
        expected_(weights_.code_products(inputs_, {})) {
    const Index kind = random.below(3);
    for (Index row = 0; biased && row < rows; ++row) {
      const std::int64_t extreme =
          (random.below(2) == 0 ? 1 : -1) * ((std::int64_t{1} << 31) - random.below(20'000));
      biases_.push_back(lm::saturated(kind == 0   ? extreme
                                      : kind == 1 ? random.below(2)
                                                  : random.below(200'000) - 100'000));
      for (std::int32_t& sum : expected_.row(row)) sum = lm::saturated(std::int64_t{sum} + biases_.back());
    }
  }

  lm::fpga::Cycles cycles;

  template <class Device>
  bool multiplies_exactly(Device& device) {
    lm::Matrix<std::int32_t> sums(expected_.rows(), expected_.cols());
    cycles = device.multiply({rows(), inputs(), {sums.data(), lm::detail::to_size(sums.size())}});
    return sums == expected_;
  }

  template <class Device>
  bool searches_exactly(Device& device, Index top) {
    std::vector<lm::RankedRow> expected;
    for (Index j = 0; j < expected_.cols(); ++j) {
      std::vector<lm::RankedRow> all;
      for (Index i = 0; i < expected_.rows(); ++i) all.push_back({expected_(i, j), i});
      std::stable_sort(all.begin(), all.end(),
                       [](lm::RankedRow a, lm::RankedRow b) { return a.sum > b.sum; });
      expected.insert(expected.end(), all.begin(), all.begin() + top);
    }
    std::vector<lm::RankedRow> best(expected.size());
    cycles = device.search({rows(), inputs(), top, best});
    return best == expected;
  }

 private:
  [[nodiscard]] lm::IntegerRows rows() const {
    return {weights_.rows().codes().data(), expected_.rows(), inputs_.codes().rows(), identity_, biases_};
  }
  [[nodiscard]] std::span<const std::int8_t> inputs() const {
    return {inputs_.codes().data(), lm::detail::to_size(inputs_.codes().size())};
  }

  lm::kernels::QuantisedWeights<float> weights_;
  lm::kernels::QuantisedVectors<float> inputs_;
  std::uint64_t identity_;
  lm::Matrix<std::int32_t> expected_;
  std::vector<std::int32_t> biases_;
};

/// Mostly small shapes, and now and then one beyond each of the core's memories. Empty if all are exact.
template <class Device>
std::string first_fault(Device& device, int count) {
  const lm::fpga::Geometry core = device.geometry();
  lm::Random random(lm::detail::to_size(core.lanes));
  std::vector<Job> earlier;
  for (int number = 0; number < count; ++number) {
    Index rows = 1 + random.below(24);
    Index length = 1 + random.below(3 * core.lanes);
    const Index beyond = random.below(16 + core.weight_words / 32);
    if (beyond == 0) length += core.input_words * core.lanes - core.lanes;
    if (beyond == 1) rows += core.biases - 8;
    if (beyond == 2) rows += core.weight_words / lm::detail::ceil_div(length, core.lanes) - 12;
    Job job(rows, length, 1 + random.below(core.probes + 2), random.below(2) == 0, random);

    const bool exact = number % 2 == 0
                           ? job.multiplies_exactly(device)
                           : job.searches_exactly(device, 1 + random.below(std::min(rows, core.top + 1)));
    if (!exact) return lm::detail::text("case ", number, ", of ", rows, " by ", length, ", is wrong");
    if (number % 50 == 0) earlier.push_back(job);
    if (number % 10 == 0 &&
        !lm::detail::at(earlier, random.below(std::ssize(earlier))).multiplies_exactly(device))
      return lm::detail::text("weights that were used again are wrong after case ", number);
  }
  return {};
}

}  // namespace cases
