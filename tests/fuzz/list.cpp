// Any list gives files that exist, under valid names, or a FileError. It works in the current folder.
#include <cstdint>
#include <cstdlib>

#include <lineament/io/read_faces.hpp>
#include <lineament/serial/replace_file.hpp>

namespace lm = lineament;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  lm::detail::write_file("list.csv", lm::detail::as_text(std::as_bytes(std::span(data, size))));
  const lm::Unnamed unnamed = size % 2 == 0 ? lm::Unnamed::error : lm::Unnamed::separate_person;
  for (const auto& [path, person] : lm::list_faces("list.csv", unnamed)) {
    if (!std::filesystem::exists(path) || person.empty() || lm::printable(person) != person) std::abort();
  }
  return 0;
} catch (const lm::FileError&) {
  return 0;
}
