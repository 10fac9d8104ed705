// What `system.hpp` asks for, on POSIX.
#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/xattr.h>
#endif

#include <lineament/serial/files.hpp>

namespace lineament::detail {

class FileDescriptor {
 public:
  FileDescriptor(int number, const char* action) : number_(number) { require_call(number >= 0, action); }
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  FileDescriptor& operator=(FileDescriptor&&) = delete;
  ~FileDescriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

inline void write_all(const FileDescriptor& file, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    require_call(written >= 0, "write it");
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

class LockFile {
 public:
  LockFile(std::filesystem::path path, const std::function<void()>& on_wait)
      : path_(std::move(path)), file_(acquire(path_, on_wait)) {}

  LockFile(LockFile&&) noexcept = default;
  ~LockFile() {
    if (file_.number() >= 0) ::unlink(path_.c_str());
  }

 private:
  /// Any user can open it, since any who can write the folder may be the next holder.
  static FileDescriptor acquire(const std::filesystem::path& path, std::function<void()> on_wait) {
    constexpr mode_t anybody = 0666;
    while (true) {
      const int fresh = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, anybody);
      if (fresh >= 0) ::fchmod(fresh, anybody);
      const bool exists = fresh < 0 && errno == EEXIST;
      const int number = exists ? ::open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC) : fresh;
      if (exists && number < 0 && errno == ENOENT) continue;
      FileDescriptor file(number, "write in its folder");
      if (on_wait && ::flock(number, LOCK_EX | LOCK_NB) != 0) std::exchange(on_wait, {})();
      while (::flock(number, LOCK_EX) != 0) require_call(errno == EINTR, "lock it");
      if (is_at(file, path)) return file;  // or else its last holder has removed it
    }
  }

  static bool is_at(const FileDescriptor& file, const std::filesystem::path& path) {
    struct stat held {};
    struct stat named {};
    require_call(::fstat(file.number(), &held) == 0, "lock it");
    return ::stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev && held.st_ino == named.st_ino;
  }

  std::filesystem::path path_;
  FileDescriptor file_;
};

class Draft {
 public:
  Draft(std::filesystem::path path, std::filesystem::path target, Content content)
      : path_(std::move(path)),
        target_(std::move(target)),
        content_(content),
        replaces_(::stat(target_.c_str(), &old_) == 0),
        file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                     replaces_ || content == Content::secret ? 0600 : 0666),
              "write in its folder") {}

  void write(std::span<const std::byte> bytes) const { write_all(file_, bytes); }

  void finish() const {
    if (replaces_) copy_access();
    require_call(content_ == Content::result || ::fsync(file_.number()) == 0, "write it");
    require_call(::rename(path_.c_str(), target_.c_str()) == 0, "replace it");
    if (content_ == Content::result) return;
    // The new content is in place, so a folder that cannot be flushed is no failure.
    if (const int folder = ::open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0)
      ::fsync(FileDescriptor(folder, "open its folder").number());
  }

 private:
  static gid_t group_of(int file) {
    struct stat found {};
    require_call(::fstat(file, &found) == 0, "write it");
    return found.st_gid;
  }

  /// Only root can give a file away. If the group cannot be kept either, it must not be locked out, and its
  /// permissions must not pass to the writer's.
  void copy_access() const {
    const int file = file_.number();
    const bool same_group = ::fchown(file, old_.st_uid, old_.st_gid) == 0 ||
                            ::fchown(file, static_cast<uid_t>(-1), old_.st_gid) == 0 ||
                            group_of(file) == old_.st_gid;
    require<FileError>(
        same_group || (old_.st_mode & (S_IRGRP | S_IROTH)) != S_IRGRP,
        "cannot replace it, since its group could no longer read it: save as a member of that group");
#if defined(__linux__)
    // With an access control list, the group's bits are only a mask over it.
    constexpr const char* acl = "system.posix_acl_access";
    std::string entries(std::size_t{1} << 16, '\0');
    const ssize_t length = ::getxattr(target_.c_str(), acl, entries.data(), entries.size());
    if (length <= 0) ::fremovexattr(file, acl);
    require_call(
        length <= 0 || ::fsetxattr(file, acl, entries.data(), static_cast<std::size_t>(length), 0) == 0,
        "keep its permissions");
#endif
    ::fchmod(file, old_.st_mode & (same_group ? 0777U : 0707U));  // a disk without permissions may refuse
  }

  std::filesystem::path path_;
  std::filesystem::path target_;
  Content content_;
  struct stat old_ {};
  bool replaces_;
  FileDescriptor file_;
};

}  // namespace lineament::detail
