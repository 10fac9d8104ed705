#include <atomic>
#include <thread>

#include <lineament/execution/threads.hpp>

#include "support/checks.hpp"
#include "support/property.hpp"

namespace execution_test {

using lm::Index;

TEST_SUITE_BEGIN("execution");

TEST_CASE("a pool runs each task once, also in nested loops and for several callers") {
  lm::ThreadPool pool(3);
  const lm::Execution policy = lm::Threads(pool);
  std::vector<std::atomic<int>> runs(400);
  const auto work = [&] {
    policy.run(20, [&](Index i) { policy.run(20, [&](Index j) { ++lm::detail::at(runs, 20 * i + j); }); });
  };
  std::thread other(work);
  work();
  other.join();
  CHECK(std::count(runs.begin(), runs.end(), 2) == 400);
}

TEST_CASE("a pool throws what a serial loop would, and works afterwards") {
  lm::ThreadPool pool(3);
  for (int round = 0; round < 50; ++round) {
    CHECK_FAILS(InputError, "task 7.",
                pool.for_each(100, [](Index i) { lm::detail::require(i < 7, "task ", i, '.'); }));
  }
  CHECK_FAILS(InputError, "threads, got 0", lm::ThreadPool(0));
}

TEST_CASE("blocks cover a range once") {
  check_property([] {
    const Index count = any_from(0, 100);
    Index next = 0;
    lm::Execution().run_blocks(count, any_from(1, 30), [&](Index first, Index length) {
      RC_ASSERT(first == next && length > 0);
      next += length;
    });
    RC_ASSERT(next == count);
  });
}

TEST_CASE("a stop request cancels a loop") {
  const lm::StopSource source;
  int runs = 0;
  const auto task = [&](Index i) {
    ++runs;
    if (i == 2) source.request_stop();
  };
  CHECK_THROWS_AS(lm::Execution().until(source.get_token()).run(10, task), lm::Cancelled);
  CHECK(runs == 3);
}

TEST_SUITE_END();

}  // namespace execution_test
