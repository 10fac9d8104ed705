// What the program says on standard error.
#pragma once

#include <chrono>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include <lineament/core/errors.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/core/text.hpp>
#include <lineament/serial/paths.hpp>

namespace program {

/// A stream would put a path in quotes and, on Windows, in a code page.
inline std::string shown(const std::filesystem::path& path) { return lineament::utf8_of(path); }
template <class Part>
const Part& shown(const Part& part) {
  return part;
}

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << shown(parts));
  return out.str();
}

/// Throws an error of these parts, unless the condition holds.
template <class Exception = lineament::InputError, class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) throw Exception(text(parts...));
}

/// Paths and names cannot smuggle control characters to the terminal.
template <class... Parts>
void say(const Parts&... parts) {
  std::cerr << "lineament: " + lineament::printable(text(parts...)) + '\n';
}

inline std::string count_of(lineament::Index count, std::string_view one, std::string_view several) {
  return text(count, ' ', count == 1 ? one : several);
}

/// Speaks at most once a second, so short work stays quiet.
class ProgressMeter {
 public:
  void operator()(const lineament::Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::seconds(1)) return;
    last_ = now;
    say(progress.step, ": ", progress.done, " of ", progress.total);
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace program
