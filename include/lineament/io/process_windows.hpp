// The `Process` of `child_process.hpp`, on Windows.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#if !defined(NOMINMAX)
#define NOMINMAX
#endif
#include <windows.h>

#include <lineament/io/process_streams.hpp>
#include <lineament/serial/windows.hpp>

namespace lineament::detail {

class Process {
 public:
  Process(const std::vector<std::string>& arguments, bool shares_input) {
    const win32::Handle output = open_pipe(output_);
    const win32::Handle log = open_pipe(log_);
    const win32::Handle input = shares_input ? inheritable(::GetStdHandle(STD_INPUT_HANDLE)) : nullptr;
    std::array inherited{output.get(), log.get(), input.get()};
    HandleList only({inherited.data(), input ? 3U : 2U});
    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = input.get();
    startup.StartupInfo.hStdOutput = output.get();
    startup.StartupInfo.hStdError = log.get();
    startup.lpAttributeList = only.get();

    std::wstring line;
    for (const std::string& argument : arguments) line += quoted(path_of(argument).native()) + L' ';
    PROCESS_INFORMATION started{};
    win32::require_call(::CreateProcessW(on_path(arguments[0]).c_str(), line.data(), nullptr, nullptr, TRUE,
                                         CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr,
                                         &startup.StartupInfo, &started) != 0,
                        "run a program");
    process_.reset(started.hProcess);
    ::CloseHandle(started.hThread);
  }

  ~Process() {
    ::TerminateProcess(process_.get(), 1);
    succeeded();
  }

  /// Windows cannot wait on these pipes, so they are looked at each millisecond.
  std::optional<ReadyStreams> wait(bool wants_output, std::chrono::milliseconds patience) {
    for (const auto end = std::chrono::steady_clock::now() + patience;; ::Sleep(1)) {
      const ReadyStreams ready{wants_output && has_bytes(output_), has_bytes(log_)};
      if (!log_ && !(wants_output && output_)) return std::nullopt;
      if (ready.output || ready.log || std::chrono::steady_clock::now() >= end) return ready;
    }
  }

  std::size_t read(Stream stream, std::span<std::byte> room) {
    DWORD count = 0;
    win32::require_call(::ReadFile((stream == Stream::log ? log_ : output_).get(), room.data(),
                                   static_cast<DWORD>(room.size()), &count, nullptr) != 0,
                        "read from a program");
    return count;
  }

  bool succeeded() {
    DWORD status = 1;
    ::WaitForSingleObject(process_.get(), INFINITE);
    ::GetExitCodeProcess(process_.get(), &status);
    return status == 0;
  }

 private:
  static constexpr DWORD pipe_bytes = 1 << 23;  // a whole frame, so that few looks find it empty

  /// The only handles that a child inherits. With another child's pipe, it would keep that from closing.
  class HandleList {
   public:
    explicit HandleList(std::span<HANDLE> handles) {
      SIZE_T bytes = 0;
      ::InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
      memory_.resize(bytes);
      win32::require_call(
          ::InitializeProcThreadAttributeList(get(), 1, 0, &bytes) != 0 &&
              ::UpdateProcThreadAttribute(get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles.data(),
                                          handles.size_bytes(), nullptr, nullptr) != 0,
          "share a stream");
    }
    HandleList(const HandleList&) = delete;
    HandleList& operator=(const HandleList&) = delete;
    ~HandleList() { ::DeleteProcThreadAttributeList(get()); }

    LPPROC_THREAD_ATTRIBUTE_LIST get() {
      return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory_.data());
    }

   private:
    std::vector<std::byte> memory_;
  };

  /// Left to itself, Windows would first look in the current folder, among the user's videos.
  static std::wstring on_path(const std::string& program) {
    constexpr DWORD longest = 1 << 15;
    std::wstring folders(longest, L'\0');
    std::wstring found(longest, L'\0');
    ::GetEnvironmentVariableW(L"PATH", folders.data(), longest);
    found.resize(
        ::SearchPathW(folders.c_str(), path_of(program).c_str(), L".exe", longest, found.data(), nullptr));
    require<MissingProgram>(!found.empty(), "cannot find ", program);
    return found;
  }

  /// Gives the writing end.
  static win32::Handle open_pipe(win32::Handle& reading) {
    std::array<HANDLE, 2> ends{};
    win32::require_call(::CreatePipe(&ends[0], &ends[1], nullptr, pipe_bytes) != 0, "make a pipe");
    reading.reset(ends[0]);
    return inheritable(win32::Handle(ends[1]).get());
  }

  static win32::Handle inheritable(HANDLE handle) {
    HANDLE copy = nullptr;
    win32::require_call(::DuplicateHandle(::GetCurrentProcess(), handle, ::GetCurrentProcess(), &copy, 0,
                                          TRUE, DUPLICATE_SAME_ACCESS) != 0,
                        "share a stream");
    return win32::Handle(copy);
  }

  /// Closes a pipe whose other end has closed.
  static bool has_bytes(win32::Handle& pipe) {
    DWORD count = 0;
    if (pipe && ::PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &count, nullptr) == 0) pipe.reset();
    return count > 0;
  }

  /// As a C runtime reads it: backslashes are doubled before a quote, which is itself escaped.
  static std::wstring quoted(const std::wstring& argument) {
    std::wstring result = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : argument) {
      if (letter == L'"') result.append(backslashes + 1, L'\\');
      backslashes = letter == L'\\' ? backslashes + 1 : 0;
      result += letter;
    }
    return result.append(backslashes, L'\\') + L'"';
  }

  win32::Handle output_;
  win32::Handle log_;
  win32::Handle process_;
};

}  // namespace lineament::detail
