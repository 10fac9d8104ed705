// Where the work runs. A policy is an argument of a call, and no part of a model's type or file.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

using Task = std::function<void(Index)>;

/// A cheap handle whose `for_each(count, task)` calls task(0), ..., task(count - 1) in any order, waits
/// for them all, and rethrows an exception from one. A task may itself call `for_each`.
template <class Policy>
concept ExecutionPolicy = requires(const Policy policy, const Task task) {
  policy.for_each(Index{}, task);
  Policy(policy);
};

/// sums[j * rows + i] = (row i of weights) . (row j of inputs), exactly. Each row holds `depth` values.
struct IntegerProduct {
  std::span<const std::int8_t> weights;
  std::span<const std::int8_t> inputs;
  Index depth = 0;
  std::span<std::int32_t> sums;
};

/// A policy that takes the quantised products away from the host.
template <class Policy>
concept OffloadingPolicy = ExecutionPolicy<Policy> && requires(const Policy policy, IntegerProduct job) {
  policy.multiply(job);
};

struct Serial {
  static void for_each(Index count, const Task& task) {
    for (Index i = 0; i < count; ++i) task(i);
  }
};

/// The parameter type that every policy converts to, so that an algorithm is compiled once for them all.
/// Algorithms cut their work by the size of the data alone, so results do not depend on the policy.
class Execution {
 public:
  Execution() : Execution(Serial{}) {}

  template <ExecutionPolicy Policy>
  Execution(Policy policy)  // NOLINT(google-explicit-constructor): converting is its purpose
      : loop_([policy](Index count, const Task& task) { policy.for_each(count, task); }) {
    if constexpr (OffloadingPolicy<Policy>) {
      multiply_ = [policy](const IntegerProduct& job) { policy.multiply(job); };
    }
  }

  /// The same policy, but work throws `Cancelled` soon after a stop is requested.
  [[nodiscard]] Execution until(std::stop_token stop) const {
    Execution result = *this;
    result.stop_ = std::move(stop);
    return result;
  }

  /// Calls body(0), ..., body(count - 1).
  template <std::invocable<Index> Body>
  void run(Index count, const Body& body) const {
    const auto checked = [this, &body](Index i) {
      if (stop_.stop_requested()) throw Cancelled();
      body(i);
    };
    if (count == 1) return checked(0);
    loop_(count, checked);
  }

  /// Calls body(first, length) for consecutive blocks that cover 0, ..., count - 1.
  template <std::invocable<Index, Index> Body>
  void run_blocks(Index count, Index block, const Body& body) const {
    run(detail::ceil_div(count, block),
        [&](Index i) { body(i * block, std::min(block, count - i * block)); });
  }

  /// make(0), ..., make(count - 1), in that order.
  template <std::invocable<Index> Make>
  [[nodiscard]] auto collect(Index count, const Make& make) const {
    using Result = std::invoke_result_t<Make, Index>;
    std::vector<std::optional<Result>> made(detail::to_size(count));
    run(count, [&](Index i) { detail::at(made, i).emplace(make(i)); });
    std::vector<Result> results;
    results.reserve(made.size());
    for (std::optional<Result>& result : made) results.push_back(*std::move(result));
    return results;
  }

  /// Gives the job to the policy's device, or returns false if it has none.
  [[nodiscard]] bool offload(const IntegerProduct& job) const {
    if (multiply_) multiply_(job);
    return static_cast<bool>(multiply_);
  }

 private:
  std::function<void(Index, const Task&)> loop_;
  std::function<void(const IntegerProduct&)> multiply_;
  std::stop_token stop_;
};

}  // namespace lineament
