// Running another program and reading what it writes, on POSIX.
#pragma once

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lineament/core/errors.hpp>
#include <lineament/core/function_ref.hpp>
#include <lineament/serial/files.hpp>

namespace lineament::detail {

/// The program is not on the PATH.
struct MissingProgram : FileError {
  using FileError::FileError;
};

/// A program that runs no longer than this object lives. Its log is its standard error.
class ChildProcess {
 public:
  /// No shell reads the arguments, of which the first names the program. Its standard input is empty unless
  /// it shares ours.
  ChildProcess(std::vector<std::string> arguments, bool shares_input) {
    const FileDescriptor output = output_.open();
    const FileDescriptor log = log_.open();
    std::vector<char*> words;
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    int error = ::posix_spawn_file_actions_init(&actions);
    if (error == 0) {
      error = ::posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
      if (error == 0) error = ::posix_spawn_file_actions_adddup2(&actions, log.number(), STDERR_FILENO);
      if (error == 0 && !shares_input)
        error = ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
      if (error == 0) error = ::posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
      ::posix_spawn_file_actions_destroy(&actions);
    }
    require<MissingProgram>(error != ENOENT, "cannot find ", arguments[0]);
    require<FileError>(error == 0, "cannot run ", arguments[0], ": ", std::generic_category().message(error));
  }

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    if (!status_) ::kill(id_, SIGKILL);
    succeeded();
  }

  /// Waits up to `patience` for output or log, and passes on each whole line of the log. Gives the number of
  /// bytes put in `room`, or nothing once both have ended. With no room, only the log counts.
  std::optional<std::size_t> read(std::span<std::uint8_t> room, std::chrono::milliseconds patience,
                                  FunctionRef<void(std::string_view)> on_line) {
    std::array<pollfd, 2> pipes{
        {{room.empty() ? -1 : output_.number(), POLLIN, 0}, {log_.number(), POLLIN, 0}}};
    if (pipes[0].fd < 0 && pipes[1].fd < 0) return std::nullopt;
    require_call(
        ::poll(pipes.data(), pipes.size(), static_cast<int>(patience.count())) >= 0 || errno == EINTR,
        "wait for a program");
    if (pipes[1].revents != 0) read_log(on_line);
    return pipes[0].revents != 0 ? output_.read(room.data(), room.size()) : 0;
  }

  /// Waits for the program to end.
  bool succeeded() {
    for (int status = 0; !status_;) {
      if (::waitpid(id_, &status, 0) >= 0 || errno != EINTR) status_ = status;
    }
    return status_ == 0;
  }

 private:
  /// The reading end, which closes when the other has.
  class Pipe {
   public:
    /// Gives the writing end.
    FileDescriptor open() {
      std::array<int, 2> ends{};
      require_call(::pipe2(ends.data(), O_CLOEXEC) == 0, "make a pipe");
      end_.emplace(ends[0], "make a pipe");
      return {ends[1], "make a pipe"};
    }

    [[nodiscard]] int number() const { return end_ ? end_->number() : -1; }

    std::size_t read(void* room, std::size_t size) {
      const ssize_t count = ::read(number(), room, size);
      require_call(count >= 0 || errno == EINTR, "read from a program");
      if (count == 0) end_.reset();
      return count > 0 ? static_cast<std::size_t>(count) : 0;
    }

   private:
    std::optional<FileDescriptor> end_;
  };

  static constexpr std::size_t longest_line = 8192;  // the rest of a line is dropped

  void read_log(FunctionRef<void(std::string_view)> on_line) {
    std::array<char, 4096> buffer;
    for (const char c : std::span(buffer.data(), log_.read(buffer.data(), buffer.size()))) {
      if (c == '\n') {
        on_line(line_);
        line_.clear();
      } else if (line_.size() < longest_line) {
        line_ += c;
      }
    }
  }

  Pipe output_;
  Pipe log_;
  std::string line_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace lineament::detail
