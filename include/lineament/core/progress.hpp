// How long work reports on itself.
#pragma once

#include <functional>
#include <string_view>

#include <lineament/core/types.hpp>

namespace lineament {

struct Progress {
  std::string_view step;
  Index done = 0;
  Index total = 0;
};

/// Called on the thread that started the work. An empty one is not called.
using OnProgress = std::function<void(const Progress&)>;

}  // namespace lineament
