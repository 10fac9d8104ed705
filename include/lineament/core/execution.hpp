// Where the work runs. A policy is an argument of a call, and no part of a model's type or file.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>
#include <lineament/execution/integer_jobs.hpp>

namespace lineament {

using Task = std::function<void(Index)>;

/// A cheap handle whose `for_each(count, task)` calls task(0), ..., task(count - 1) in any order, waits
/// for them all, and rethrows an exception from one. A task may itself call `for_each`.
/// It may also take over `multiply(IntegerProduct)` and `search(IntegerSearch)`, and hear of the kernels that
/// stay with `ran_on_host(terms)`.
template <class Policy>
concept ExecutionPolicy = requires(const Policy policy, const Task task) {
  policy.for_each(Index{}, task);
  Policy(policy);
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
    if constexpr (requires(IntegerProduct job) { policy.multiply(job); })
      multiply_ = [policy](const IntegerProduct& job) { policy.multiply(job); };
    if constexpr (requires(IntegerSearch job) { policy.search(job); })
      search_ = [policy](const IntegerSearch& job) { policy.search(job); };
    if constexpr (requires { policy.ran_on_host(0); })
      on_host_ = [policy](std::int64_t terms) { policy.ran_on_host(terms); };
  }

  /// The same policy, but work throws `Cancelled` soon after a stop is requested.
  [[nodiscard]] Execution until(std::stop_token stop) const {
    Execution result = *this;
    if (stop.stop_possible()) result.stop_ = std::move(stop);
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

  /// Whether the policy takes such jobs. Only then may it be given one.
  [[nodiscard]] bool multiplies() const { return static_cast<bool>(multiply_); }
  [[nodiscard]] bool searches() const { return static_cast<bool>(search_); }
  void multiply(const IntegerProduct& job) const { multiply_(job); }
  void search(const IntegerSearch& job) const { search_(job); }

  void ran_on_host(Index rows, Index columns, Index depth) const {
    if (on_host_) on_host_(std::int64_t{rows} * columns * depth);
  }

 private:
  std::function<void(Index, const Task&)> loop_;
  std::function<void(const IntegerProduct&)> multiply_;
  std::function<void(const IntegerSearch&)> search_;
  std::function<void(std::int64_t)> on_host_;
  std::stop_token stop_;
};

}  // namespace lineament
