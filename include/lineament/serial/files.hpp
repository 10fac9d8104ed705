// Opening and reading files.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <lineament/core/errors.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/serial/archive.hpp>
#include <lineament/serial/paths.hpp>

namespace lineament {
namespace detail {

inline void require_call(bool succeeded, const char* action) {
  if (!succeeded) fail<FileError>("cannot ", action, ": ", std::generic_category().message(errno));
}

/// What a written file holds.
enum class Content {
  secret,  // a new file is for its owner only, and it is on the disk before the call returns
  result,  // it can be made again, so neither holds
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

/// Whether it is an ordinary file, with these bytes at this offset.
inline bool has_at(const std::filesystem::path& path, std::size_t offset, std::string_view bytes) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  std::string found(offset + bytes.size(), '\0');
  return std::ifstream(path, std::ios::binary).read(found.data(), std::ssize(found)) &&
         found.ends_with(bytes);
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

}  // namespace detail

#if LINEAMENT_DEFINITIONS
namespace detail {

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
