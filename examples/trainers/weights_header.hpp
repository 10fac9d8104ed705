// What the trainers share: each prints one header of include/lineament/weights/.
#pragma once

#include <exception>
#include <filesystem>
#include <iostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/execution/threads.hpp>
#include <lineament/io/face_list.hpp>
#include <lineament/io/read_faces.hpp>

namespace lm = lineament;

namespace trainer {

inline void print_header(std::string_view credit, std::string_view includes, std::string_view definitions) {
  std::cout << credit << "#pragma once\n\n#include <array>\n"
            << includes << "\nnamespace lineament::weights {\n\n// clang-format off\n"
            << definitions << "// clang-format on\n\n}  // namespace lineament::weights\n";
}

/// The rows of a table, after its heading.
inline std::vector<lm::detail::Row> read_table(const std::filesystem::path& path) {
  auto rows = lm::detail::blaming(path.string(), [&] { return lm::detail::read_table(path); });
  lm::detail::require(rows.size() > 1, path.string(), " holds no row");
  rows.erase(rows.begin());
  return rows;
}

using Arguments = std::span<char* const>;

inline int run(Arguments words, std::size_t wanted, std::string_view usage,
               void (*train)(Arguments, const lm::Execution&)) try {
  lm::detail::require(words.size() == wanted + 1, "expected the arguments ", usage);
  lm::ThreadPool pool;
  train(words.subspan(1), lm::Threads(pool));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

}  // namespace trainer
