// How long work reports on itself.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <lineament/core/execution.hpp>

namespace lineament {

/// How far some work has come.
struct Progress {
  std::string_view step;  ///< Such as "fitting" or "calibrating".
  Index done = 0;         ///< How much of the step is done.
  Index total = 0;        ///< How much there is in all.
};

/// Called on the thread that started the work. An empty one is not called.
using OnProgress = std::function<void(const Progress&)>;

/// Hears of each sample that is left out, and why. An empty one is not called.
using OnNote = std::function<void(const std::string&)>;

namespace detail {

/// `policy.run`, with a report every so often.
inline void run_reporting(std::string_view step, Index count, const OnProgress& progress,
                          const Execution& policy, FunctionRef<void(Index)> body) {
  Execution().run_blocks(count, 64, [&](Index first, Index length) {
    if (progress) progress({step, first, count});
    policy.run(length, [&](Index i) { body(first + i); });
  });
}

}  // namespace detail
}  // namespace lineament
