// Running another program and reading what it writes. Each system supplies a `Process`.
//   Process(arguments, shares_input)  starts it, and kills it when destroyed
//   wait(wants_output, patience)      tells which of its streams can be read, or nothing once they have ended
//   read(stream, room)                takes what is there
//   succeeded()                       waits for its end
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/function_ref.hpp>

#if defined(_WIN32)
#include <lineament/io/process_windows.hpp>
#else
#include <lineament/io/process_posix.hpp>
#endif

namespace lineament::detail {

/// A program that runs no longer than this object lives. Its log is its standard error.
class ChildProcess {
 public:
  /// No shell reads the arguments, of which the first names the program. Its standard input is empty unless
  /// it shares ours.
  ChildProcess(std::vector<std::string> arguments, bool shares_input)
      : process_(std::move(arguments), shares_input) {}

  /// Waits up to `patience` for output or log, and passes on each whole line of the log. Gives the number of
  /// bytes put in `room`, or nothing once both have ended. With no room, only the log counts.
  std::optional<std::size_t> read(std::span<std::uint8_t> room, std::chrono::milliseconds patience,
                                  FunctionRef<void(std::string_view)> on_line) {
    const std::optional<ReadyStreams> ready = process_.wait(!room.empty(), patience);
    if (!ready) return std::nullopt;
    if (ready->log) read_log(on_line);
    return ready->output ? process_.read(Stream::output, std::as_writable_bytes(room)) : 0;
  }

  /// Waits for the program to end.
  bool succeeded() { return process_.succeeded(); }

 private:
  static constexpr std::size_t longest_line = 8192;  // the rest of a line is dropped

  void read_log(FunctionRef<void(std::string_view)> on_line) {
    std::array<char, 4096> buffer;
    const std::size_t count = process_.read(Stream::log, std::as_writable_bytes(std::span(buffer)));
    for (const char c : std::span(buffer).first(count)) {
      if (c == '\n') {
        on_line(line_);
        line_.clear();
      } else if (c != '\r' && line_.size() < longest_line) {
        line_ += c;
      }
    }
  }

  Process process_;
  std::string line_;
};

}  // namespace lineament::detail
