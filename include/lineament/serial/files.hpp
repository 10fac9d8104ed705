// Reading, replacing and locking files, on POSIX.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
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

#include <lineament/core/errors.hpp>
#include <lineament/core/function_ref.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/serial/archive.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {
namespace detail {

inline void require_call(bool succeeded, const char* action) {
  if (!succeeded) fail<FileError>("cannot ", action, ": ", std::generic_category().message(errno));
}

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

inline std::ifstream open_file(const std::filesystem::path& path) {
  std::error_code unknown;
  require<FileError>(!std::filesystem::is_directory(path, unknown), "expected a file, got a folder");
  std::ifstream in(path, std::ios::binary);
  require_call(in.is_open(), "open it");
  return in;
}

/// Appends from the stream until `bytes` has `total` or the stream ends. Memory follows what really arrives.
LINEAMENT_FUNCTION void read_up_to(std::istream& in, Bytes& bytes, std::size_t total);

inline constexpr std::size_t signature_bytes = 16;

/// The first `signature_bytes` of a file, or all of a shorter one.
inline Bytes read_start(std::istream& in) {
  Bytes start;
  read_up_to(in, start, signature_bytes);
  return start;
}

/// A whole file. `check_start` may refuse it by its first bytes, before the rest is read.
template <class Check>
Bytes read_file(const std::filesystem::path& path, std::size_t limit, const Check& check_start) {
  std::ifstream in = open_file(path);
  Bytes bytes = read_start(in);
  check_start(std::span<const std::byte>(bytes));
  std::error_code unknown;  // a pipe has no size
  const std::uintmax_t size = std::filesystem::file_size(path, unknown);
  if (unknown || size <= limit) read_up_to(in, bytes, limit);
  require<FileError>(in.peek() == std::istream::traits_type::eof(), "expected a file of at most ", limit,
                     " bytes");
  return bytes;
}

/// For results that can be made again. `replace_file` is for those that cannot.
inline void write_file(const std::filesystem::path& path, std::string_view content) {
  std::ofstream out(path, std::ios::binary);
  blaming(path.string(), [&] { require_call((out << content).flush().good(), "write it"); });
}

inline void write_all(const FileDescriptor& file, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    require_call(written >= 0, "write it");
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

/// Waits for the file's lock. False if its last holder has meanwhile replaced or removed what the path names.
inline bool lock_in_place(const FileDescriptor& file, const std::filesystem::path& path) {
  struct stat locked {};
  struct stat current {};
  require_call(::flock(file.number(), LOCK_EX) == 0 && ::fstat(file.number(), &locked) == 0, "lock it");
  return ::stat(path.c_str(), &current) == 0 && locked.st_dev == current.st_dev &&
         locked.st_ino == current.st_ino;
}

/// Makes a new file for its owner only, and locks it. One that is there already is waited for, and removed if
/// its writer died, so that no templates outlive their model in it.
LINEAMENT_FUNCTION FileDescriptor begin_draft(const std::filesystem::path& draft);

/// Afterwards, even after a crash, the path holds all of the old content or all of the new, and a new
/// file is readable by its owner only. A symbolic link stays, and its target is replaced.
LINEAMENT_FUNCTION void replace_file(const std::filesystem::path& path,
                                     FunctionRef<void(const ByteSink&)> content);

}  // namespace detail

/// Hold one from loading a model file until saving it, and no other holder's change can be lost. To
/// create a file, lock its folder.
class FileLock {
 public:
  /// Waits for the lock. Throws `FileError` if the path cannot be opened.
  explicit FileLock(const std::filesystem::path& path)
      : file_(detail::blaming(path.string(), [&] { return acquire(path); })) {}

 private:
  static detail::FileDescriptor acquire(const std::filesystem::path& path) {
    while (true) {
      std::error_code unknown;
      const int access = std::filesystem::is_directory(path, unknown) ? O_RDONLY : O_RDWR;
      detail::FileDescriptor file(::open(path.c_str(), access | O_CLOEXEC), "open it");
      if (detail::lock_in_place(file, path)) return file;
    }
  }

  detail::FileDescriptor file_;
};

#if LINEAMENT_DEFINITIONS
namespace detail {

FileDescriptor begin_draft(const std::filesystem::path& draft) {
  while (true) {
    const int fresh = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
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

void replace_file(const std::filesystem::path& path, FunctionRef<void(const ByteSink&)> content) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  require<FileError>(!error, "cannot write it: ", error.message());
  const fs::file_status status = fs::status(target, error);
  require<FileError>(fs::is_regular_file(status) || !fs::exists(status),
                     "cannot write it: it is not an ordinary file");

  const std::string name = target.filename().string();
  const fs::path draft = target.parent_path() / text(".lineament-", checksum(std::as_bytes(std::span(name))));
  const FileDescriptor file = begin_draft(draft);
  try {
    content([&](std::span<const std::byte> bytes) { write_all(file, bytes); });
    require_call(::fsync(file.number()) == 0, "write it");
    require_call(::rename(draft.c_str(), target.c_str()) == 0, "replace it");
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
  // The new content is in place, so a folder that cannot be flushed is no failure.
  if (const int folder = ::open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    ::fsync(FileDescriptor(folder, "open its folder").number());
  }
}

void read_up_to(std::istream& in, Bytes& bytes, std::size_t total) {
  while (bytes.size() < total && in.peek() != std::istream::traits_type::eof()) {
    const std::size_t have = bytes.size();
    const std::size_t waiting =
        static_cast<std::size_t>(std::max<std::streamsize>(in.rdbuf()->in_avail(), 1));
    bytes.resize(have + std::min(total - have, std::max(waiting, 3 * have)));
    in.read(reinterpret_cast<char*>(&bytes[have]), static_cast<std::streamsize>(bytes.size() - have));
    bytes.resize(have + static_cast<std::size_t>(in.gcount()));
  }
  require<FileError>(!in.bad(), "cannot read it");
}

}  // namespace detail
#endif

}  // namespace lineament
