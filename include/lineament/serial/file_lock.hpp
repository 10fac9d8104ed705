// Locking a file against other writers, on POSIX.
#pragma once

#include <cerrno>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <lineament/serial/checksum.hpp>
#include <lineament/serial/files.hpp>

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

/// A hidden file beside the target. Its name is short, however long the target's is.
inline std::filesystem::path companion_of(const std::filesystem::path& target, std::string_view ending) {
  const std::string name = target.filename().string();
  return target.parent_path() / text(".lineament-", checksum(std::as_bytes(std::span(name))), ending);
}

/// Waits for the file's lock. False if its last holder has meanwhile replaced or removed what the path names.
inline bool lock_in_place(const FileDescriptor& file, const std::filesystem::path& path) {
  struct stat locked {};
  struct stat current {};
  require_call(::flock(file.number(), LOCK_EX) == 0 && ::fstat(file.number(), &locked) == 0, "lock it");
  return ::stat(path.c_str(), &current) == 0 && locked.st_dev == current.st_dev &&
         locked.st_ino == current.st_ino;
}

}  // namespace detail

/// Hold one from loading a model file until saving it, and no other holder's change can be lost. It lasts
/// through any number of saves, and the file need not exist yet.
class FileLock {
 public:
  /// Waits for the lock, and first calls `on_wait` if another has it. Throws `FileError` if the file's folder
  /// cannot be written.
  explicit FileLock(const std::filesystem::path& path, const std::function<void()>& on_wait = {})
      : path_(detail::blaming(path.string(),
                              [&] { return detail::companion_of(detail::target_of(path), ".lock"); })),
        file_(detail::blaming(path.string(), [&] { return acquire(path_, on_wait); })) {}

  /// Takes over the lock.
  FileLock(FileLock&&) noexcept = default;

  ~FileLock() {
    if (file_.number() >= 0) ::unlink(path_.c_str());
  }

 private:
  /// A save replaces the model's own file, so the lock is on an empty one beside it, which any user can open.
  static detail::FileDescriptor acquire(const std::filesystem::path& path, std::function<void()> on_wait) {
    constexpr mode_t anybody = 0666;
    while (true) {
      const int fresh = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, anybody);
      if (fresh >= 0) ::fchmod(fresh, anybody);
      const bool exists = fresh < 0 && errno == EEXIST;
      const int number = exists ? ::open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC) : fresh;
      if (exists && number < 0 && errno == ENOENT) continue;
      detail::FileDescriptor file(number, "lock it in its folder");
      if (on_wait && ::flock(number, LOCK_EX | LOCK_NB) != 0) std::exchange(on_wait, {})();
      if (detail::lock_in_place(file, path)) return file;
    }
  }

  std::filesystem::path path_;
  detail::FileDescriptor file_;
};

}  // namespace lineament
