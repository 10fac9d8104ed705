// Where the work runs. A policy is an argument of a call, and no part of a model's type or file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/function_ref.hpp>
#include <lineament/core/stop_token.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

struct IntegerProduct;
struct IntegerSearch;

/// One step of a parallel loop.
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

/// The policy that runs everything on the calling thread.
struct Serial {
  /// Calls the tasks in order.
  static void for_each(Index count, const Task& task) {
    for (Index i = 0; i < count; ++i) task(i);
  }
};

/// The parameter type that every policy converts to, so that an algorithm is compiled once for them all.
/// Algorithms cut their work by the size of the data alone, so results do not depend on the policy.
class Execution {
 public:
  /// Serial.
  Execution() = default;

  /// Holds a copy of the policy.
  template <ExecutionPolicy Policy>
  Execution(Policy policy)  // NOLINT(google-explicit-constructor): converting is its purpose
      : policy_(std::make_shared<Holder<Policy>>(std::move(policy))) {}

  /// The same policy, but work throws `Cancelled` soon after a stop is requested.
  [[nodiscard]] Execution until(StopToken stop) const {
    Execution result = *this;
    if (stop.stop_possible()) result.stop_ = std::move(stop);
    return result;
  }

  /// Calls body(0), ..., body(count - 1).
  LINEAMENT_NOINLINE void run(Index count, detail::FunctionRef<void(Index)> body) const {
    const auto checked = [this, &body](Index i) {
      if (stop_.stop_requested()) throw Cancelled();
      body(i);
    };
    if (policy_ && count > 1) return policy_->for_each(count, checked);
    for (Index i = 0; i < count; ++i) checked(i);
  }

  /// Calls body(first, length) for consecutive blocks that cover 0, ..., count - 1.
  LINEAMENT_NOINLINE void run_blocks(Index count, Index block,
                                     detail::FunctionRef<void(Index, Index)> body) const {
    run(detail::ceil_div(count, block),
        [&](Index i) { body(i * block, std::min(block, count - i * block)); });
  }

  /// make(0), ..., make(count - 1), in that order.
  template <class Make, class Result = std::invoke_result_t<Make, Index>>
  [[nodiscard]] std::vector<Result> collect(Index count, const Make& make) const {
    // Threads could not share a std::vector<bool>.
    constexpr bool assignable = std::is_default_constructible_v<Result> &&
                                std::is_move_assignable_v<Result> && !std::is_same_v<Result, bool>;
    if constexpr (assignable) {
      std::vector<Result> results(detail::to_size(count));
      run(count, [&](Index i) { detail::at(results, i) = make(i); });
      return results;
    } else {
      std::vector<std::optional<Result>> made(detail::to_size(count));
      run(count, [&](Index i) { detail::at(made, i).emplace(make(i)); });
      std::vector<Result> results;
      results.reserve(made.size());
      for (std::optional<Result>& result : made) results.push_back(*std::move(result));
      return results;
    }
  }

  /// Whether the policy takes integer products.
  [[nodiscard]] bool multiplies() const { return policy_ && policy_->multiplies(); }
  /// Whether the policy takes integer searches.
  [[nodiscard]] bool searches() const { return policy_ && policy_->searches(); }

  /// Only for a policy that `multiplies()`.
  void multiply(const IntegerProduct& job) const { policy_->multiply(job); }
  /// Only for a policy that `searches()`.
  void search(const IntegerSearch& job) const { policy_->search(job); }

  /// Tells the policy of a product of this shape that the host has done.
  void ran_on_host(Index rows, Index columns, Index depth) const {
    if (policy_) policy_->ran_on_host(std::int64_t{rows} * columns * depth);
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    [[nodiscard]] virtual bool multiplies() const = 0;
    [[nodiscard]] virtual bool searches() const = 0;
    virtual void for_each(Index count, detail::FunctionRef<void(Index)> task) const = 0;
    virtual void multiply(const IntegerProduct& job) const = 0;
    virtual void search(const IntegerSearch& job) const = 0;
    virtual void ran_on_host(std::int64_t terms) const = 0;
  };

  template <class Policy>
  struct Holder final : Interface {
    static constexpr bool takes_products = requires(const Policy own, const IntegerProduct& job) {
      own.multiply(job);
    };
    static constexpr bool takes_searches = requires(const Policy own, const IntegerSearch& job) {
      own.search(job);
    };

    explicit Holder(Policy held) : policy(std::move(held)) {}

    [[nodiscard]] bool multiplies() const override { return takes_products; }
    [[nodiscard]] bool searches() const override { return takes_searches; }
    void for_each(Index count, detail::FunctionRef<void(Index)> task) const override {
      policy.for_each(count, Task(task));
    }

    void multiply([[maybe_unused]] const IntegerProduct& job) const override {
      if constexpr (takes_products) policy.multiply(job);
    }

    void search([[maybe_unused]] const IntegerSearch& job) const override {
      if constexpr (takes_searches) policy.search(job);
    }

    void ran_on_host([[maybe_unused]] std::int64_t terms) const override {
      if constexpr (requires { policy.ran_on_host(terms); }) policy.ran_on_host(terms);
    }

    Policy policy;
  };

  std::shared_ptr<const Interface> policy_;  // null if serial
  StopToken stop_;
};

}  // namespace lineament
