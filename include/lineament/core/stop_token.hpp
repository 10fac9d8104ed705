// Asking work to stop. These are the standard's types, except in a library that lacks them, as libc++ 16
// does.
#pragma once

#include <version>

#include <lineament/core/compiler.hpp>

#if defined(__cpp_lib_jthread)
#include <stop_token>

namespace lineament {

/// `std::stop_token`. Where there is none, a stand-in with `stop_possible` and `stop_requested`.
using StopToken = std::stop_token;
/// `std::stop_source`. Where there is none, a stand-in with `get_token` and `request_stop`.
using StopSource = std::stop_source;

}  // namespace lineament
#else
#include <atomic>
#include <memory>

namespace lineament {

/// Tells whether its source has asked for a stop.
class StopToken {
 public:
  /// Whether it has a source.
  [[nodiscard]] bool stop_possible() const { return stopped_ != nullptr; }
  /// Whether the source has asked.
  [[nodiscard]] bool stop_requested() const { return stopped_ && *stopped_; }

 private:
  friend class StopSource;
  std::shared_ptr<std::atomic<bool>> stopped_;
};

/// Asks for a stop, from any thread.
class StopSource {
 public:
  StopSource() { token_.stopped_ = std::make_shared<std::atomic<bool>>(false); }

  /// One that hears this source.
  [[nodiscard]] StopToken get_token() const { return token_; }
  /// True the first time.
  bool request_stop() const { return !token_.stopped_->exchange(true); }

 private:
  StopToken token_;
};

}  // namespace lineament
#endif
