// Between paths and UTF-8. On Windows, a path's own conversions may use a code page that lacks most scripts.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <lineament/core/compiler.hpp>

namespace lineament {

/// The path that this UTF-8 text names.
inline std::filesystem::path path_of(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

/// On POSIX, these are the path's own bytes, whether or not they are valid UTF-8.
inline std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace lineament
