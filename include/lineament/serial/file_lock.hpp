// Locking a file against other writers.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <lineament/serial/checksum.hpp>
#include <lineament/serial/system.hpp>

namespace lineament {

namespace detail {

/// Where a write to the path lands. Links are followed, even to a file that does not exist yet.
inline std::filesystem::path target_of(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  std::error_code unknown;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  while (!error && fs::is_symlink(target, unknown))
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target, unknown), error);
  require<FileError>(!error, "cannot write it: ", error.message());
  return target;
}

/// A name for hidden files beside the target, which is short however long the target's is.
inline std::string short_name(const std::filesystem::path& target) {
  const std::string name = utf8_of(target.filename());
  return text(".lineament-", checksum(std::as_bytes(std::span(name))));
}

/// A save replaces the target's own file, so a lock is on another beside it. That has the target's name in
/// its own, since only the disk knows whether "a" and "A" are one name.
inline LockFile lock_beside(const std::filesystem::path& target, std::string_view ending,
                            const std::function<void()>& on_wait = {}) {
  const std::string name = utf8_of(target.filename());
  return {target.parent_path() / path_of(text(name.size() <= 230 ? '.' + name : short_name(target), ending)),
          on_wait};
}

}  // namespace detail

/// Hold one from loading a model file until saving it, and no other holder's change can be lost. It lasts
/// through any number of saves, and the file need not exist yet.
class FileLock {
 public:
  /// Waits for the lock, and first calls `on_wait` if another has it. Throws `FileError` if the file's folder
  /// cannot be written.
  explicit FileLock(const std::filesystem::path& path, const std::function<void()>& on_wait = {})
      : file_(detail::blaming(utf8_of(path), [&] {
          return detail::lock_beside(detail::target_of(path), ".lineament-lock", on_wait);
        })) {}

 private:
  detail::LockFile file_;
};

}  // namespace lineament
