// How long work reports on itself.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>

namespace lineament {

struct Progress {
  std::string_view step;
  Index done = 0;
  Index total = 0;
};

/// Called on the thread that started the work. An empty one is not called.
using OnProgress = std::function<void(const Progress&)>;

/// Hears of each sample that is left out, and why. An empty one is not called.
using OnNote = std::function<void(const std::string&)>;

namespace detail {

/// `policy.collect`, with a report every so often.
template <class Make>
auto collect_reporting(std::string_view step, Index count, const Make& make, const OnProgress& progress,
                       const Execution& policy) {
  std::vector<std::invoke_result_t<Make, Index>> all;
  Execution().run_blocks(count, 64, [&](Index first, Index length) {
    if (progress) progress({step, first, count});
    for (auto& result : policy.collect(length, [&](Index i) { return make(first + i); }))
      all.push_back(std::move(result));
  });
  return all;
}

}  // namespace detail
}  // namespace lineament
