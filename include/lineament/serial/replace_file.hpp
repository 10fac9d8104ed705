// Writing a file whole or not at all, on POSIX.
#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <lineament/core/function_ref.hpp>
#include <lineament/serial/file_lock.hpp>

#if defined(__linux__)
#include <sys/xattr.h>
#endif

namespace lineament::detail {

inline void write_all(const FileDescriptor& file, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    require_call(written >= 0, "write it");
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

enum class Content {
  secret,  // a new file is for its owner only, and it is on the disk before the call returns
  result,  // it can be made again, so neither holds
};

/// Afterwards, even after a crash, the path holds all of the old content or all of the new. A file that is
/// replaced keeps its owner, group and permissions. A symbolic link stays, and its target is written.
LINEAMENT_FUNCTION void replace_file(const std::filesystem::path& path,
                                     FunctionRef<void(const ByteSink&)> content,
                                     Content kind = Content::secret);

inline void write_file(const std::filesystem::path& path, std::string_view content,
                       Content kind = Content::result) {
  blaming(path.string(), [&] {
    replace_file(
        path, [&](const ByteSink& sink) { sink(std::as_bytes(std::span(content))); }, kind);
  });
}

#if LINEAMENT_DEFINITIONS
/// Makes a new file, and locks it. One that is there already is waited for, and removed if its writer died,
/// so that no templates outlive their model in it.
inline FileDescriptor begin_draft(const std::filesystem::path& draft, mode_t mode) {
  while (true) {
    const int fresh = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fresh >= 0 || errno != EEXIST) {
      FileDescriptor file(fresh, "write in its folder");
      if (lock_in_place(file, draft)) return file;
      continue;
    }
    blaming(draft.filename().string(), [&] {
      const int old = ::open(draft.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
      if (old < 0 && errno == ENOENT) return;
      const FileDescriptor file(old, "remove this unfinished save");
      if (lock_in_place(file, draft))
        require_call(::unlink(draft.c_str()) == 0, "remove this unfinished save");
    });
  }
}

/// Only root can give a file away. If the group cannot be kept either, its permissions must not pass to the
/// writer's.
inline void copy_access([[maybe_unused]] const std::filesystem::path& from, const struct stat& old,
                        const FileDescriptor& to) {
  const bool same_group = ::fchown(to.number(), old.st_uid, old.st_gid) == 0 ||
                          ::fchown(to.number(), static_cast<uid_t>(-1), old.st_gid) == 0;
#if defined(__linux__)
  // With an access control list, the group's bits are only a mask over it.
  constexpr const char* acl = "system.posix_acl_access";
  std::string entries(std::size_t{1} << 16, '\0');
  const ssize_t length = ::getxattr(from.c_str(), acl, entries.data(), entries.size());
  if (length <= 0) ::fremovexattr(to.number(), acl);
  require_call(
      length <= 0 || ::fsetxattr(to.number(), acl, entries.data(), static_cast<std::size_t>(length), 0) == 0,
      "keep its permissions");
#endif
  ::fchmod(to.number(), old.st_mode & (same_group ? 0777U : 0707U));  // a disk without permissions may refuse
}

void replace_file(const std::filesystem::path& path, FunctionRef<void(const ByteSink&)> content,
                  Content kind) {
  const std::filesystem::path target = target_of(path);
  struct stat old {};
  const bool exists = ::stat(target.c_str(), &old) == 0;
  require<FileError>(!exists || S_ISREG(old.st_mode), "cannot write it: it is not an ordinary file");

  const std::filesystem::path draft = companion_of(target, "");
  const FileDescriptor file = begin_draft(draft, exists || kind == Content::secret ? 0600 : 0666);
  try {
    if (exists) copy_access(target, old, file);
    content([&](std::span<const std::byte> bytes) { write_all(file, bytes); });
    require_call(kind == Content::result || ::fsync(file.number()) == 0, "write it");
    require_call(::rename(draft.c_str(), target.c_str()) == 0, "replace it");
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
  if (kind == Content::result) return;
  // The new content is in place, so a folder that cannot be flushed is no failure.
  if (const int folder = ::open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0)
    ::fsync(FileDescriptor(folder, "open its folder").number());
}
#endif

}  // namespace lineament::detail
