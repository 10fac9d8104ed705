// What `system.hpp` asks for, on Windows. A file that is opened without sharing is its own lock.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <lineament/serial/files.hpp>
#include <lineament/serial/windows_api.hpp>

namespace lineament::detail {
namespace win32 {

struct Close {
  void operator()(void* handle) const { ::CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, Close>;

inline void require_call(bool succeeded, const char* action) {
  if (!succeeded)
    fail<FileError>("cannot ", action, ": ",
                    std::system_category().message(static_cast<int>(::GetLastError())));
}

/// Nobody else can open the file while the handle lives. Null if it fails.
inline Handle open_alone(const std::filesystem::path& path, Word disposition) {
  void* const handle = ::CreateFileW(path.c_str(), generic_write, 0, nullptr, disposition, 0, nullptr);
  return Handle(reinterpret_cast<std::intptr_t>(handle) == -1 ? nullptr : handle);
}

/// A file that a reader or a virus scanner has open, or that is being deleted, refuses a call for a while.
template <class Call>
void insist(const char* action, const Call& call) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (!call()) {
    const Word error = ::GetLastError();
    require_call((error == error_access_denied || error == error_sharing_violation) &&
                     std::chrono::steady_clock::now() < end,
                 action);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace win32

class LockFile {
 public:
  LockFile(std::filesystem::path path, std::function<void()> on_wait) : path_(std::move(path)) {
    while (true) {
      win32::insist("write in its folder", [&] {
        file_ = win32::open_alone(path_, win32::open_always);
        return file_ || ::GetLastError() == win32::error_sharing_violation;
      });
      if (file_) return;
      if (on_wait) std::exchange(on_wait, {})();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  LockFile(LockFile&&) noexcept = default;
  ~LockFile() {
    if (!file_) return;
    file_.reset();
    std::error_code taken;  // by the next holder
    std::filesystem::remove(path_, taken);
  }

 private:
  std::filesystem::path path_;
  win32::Handle file_;
};

class Draft {
 public:
  Draft(std::filesystem::path path, std::filesystem::path target, Content content)
      : path_(std::move(path)), target_(std::move(target)), content_(content) {
    win32::insist("write in its folder", [&] {
      file_ = win32::open_alone(path_, win32::create_new);
      return file_ != nullptr;
    });
    if (!copy_access() && content == Content::secret) make_private();
  }

  void write(std::span<const std::byte> bytes) const {
    for (win32::Word written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
      const auto length = static_cast<win32::Word>(std::min<std::size_t>(bytes.size(), 1 << 30));
      win32::require_call(::WriteFile(file_.get(), bytes.data(), length, &written, nullptr) != 0, "write it");
    }
  }

  void finish() {
    win32::require_call(content_ == Content::result || ::FlushFileBuffers(file_.get()) != 0, "write it");
    file_.reset();
    win32::insist("replace it", [&] {
      return ::MoveFileExW(path_.c_str(), target_.c_str(),
                           win32::move_replace_existing | win32::move_write_through) != 0;
    });
  }

 private:
  /// False if there is none to copy. Only an administrator can give a file away.
  bool copy_access() const {
    constexpr win32::Word parts =
        win32::owner_information | win32::group_information | win32::dacl_information;
    std::vector<std::byte> access(std::size_t{1} << 17);
    auto length = static_cast<win32::Word>(access.size());
    return ::GetFileSecurityW(target_.c_str(), parts, access.data(), length, &length) != 0 &&
           (::SetFileSecurityW(path_.c_str(), parts, access.data()) != 0 ||
            ::SetFileSecurityW(path_.c_str(), win32::dacl_information, access.data()) != 0);
  }

  /// For the owner, the system and administrators, with nothing inherited. A disk without permissions
  /// refuses.
  void make_private() const {
    void* access = nullptr;
    win32::require_call(::ConvertStringSecurityDescriptorToSecurityDescriptorW(
                            L"D:P(A;;FA;;;OW)(A;;FA;;;SY)(A;;FA;;;BA)", 1, &access, nullptr) != 0,
                        "make it private");
    ::SetFileSecurityW(path_.c_str(), win32::dacl_information, access);
    ::LocalFree(access);
  }

  std::filesystem::path path_;
  std::filesystem::path target_;
  Content content_;
  win32::Handle file_;
};

}  // namespace lineament::detail
