// The `Process` of `child_process.hpp`, on POSIX.
#pragma once

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lineament/io/process_streams.hpp>
#include <lineament/serial/posix.hpp>

#if !defined(__linux__)
extern "C" char** environ;
#endif

namespace lineament::detail {

class Process {
 public:
  Process(std::vector<std::string> arguments, bool shares_input) {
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

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (!status_) ::kill(id_, SIGKILL);
    succeeded();
  }

  std::optional<ReadyStreams> wait(bool wants_output, std::chrono::milliseconds patience) {
    std::array<pollfd, 2> pipes{
        {{wants_output ? output_.number() : -1, POLLIN, 0}, {log_.number(), POLLIN, 0}}};
    if (pipes[0].fd < 0 && pipes[1].fd < 0) return std::nullopt;
    require_call(
        ::poll(pipes.data(), pipes.size(), static_cast<int>(patience.count())) >= 0 || errno == EINTR,
        "wait for a program");
    return ReadyStreams{pipes[0].revents != 0, pipes[1].revents != 0};
  }

  std::size_t read(Stream stream, std::span<std::byte> room) {
    return (stream == Stream::log ? log_ : output_).read(room.data(), room.size());
  }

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
#if defined(__APPLE__)  // which has no pipe2
      require_call(::pipe(ends.data()) == 0, "make a pipe");
      for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
#else
      require_call(::pipe2(ends.data(), O_CLOEXEC) == 0, "make a pipe");
#endif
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

  Pipe output_;
  Pipe log_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace lineament::detail
