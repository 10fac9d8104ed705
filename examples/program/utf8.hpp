// The program works in UTF-8 on every system.
#pragma once

#include <string>
#include <vector>

#if defined(_WIN32)
#include <windows.h>

#include <lineament/serial/paths.hpp>
#endif

namespace program {

/// Gives the words of the command line. Windows would give them, and print, in a code page.
inline std::vector<std::string> use_utf8(int count, [[maybe_unused]] char** words) {
#if defined(_WIN32)
  ::SetConsoleOutputCP(CP_UTF8);
  wchar_t** const wide = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> result;
  for (int i = 0; i < count; ++i) result.push_back(lineament::utf8_of(wide[i]));
  ::LocalFree(wide);
  return result;
#else
  return {words, words + count};
#endif
}

}  // namespace program
