// A whole model as text, for a header to carry.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <lineament/serial/model_file.hpp>

namespace lineament {

/// The C++ definition of an array that holds the model's file, six bits to a character from '0' up.
template <class Model>
std::string embedded_source(const Model& model, std::string_view name) {
  constexpr Index line = 4000;
  const Bytes bytes = to_bytes(model);
  std::string characters(detail::to_size(detail::ceil_div(8 * std::ssize(bytes), 6)), '0');
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit)
    characters[bit / 6] = static_cast<char>(
        characters[bit / 6] + ((std::to_integer<int>(bytes[bit / 8]) >> bit % 8 & 1) << bit % 6));

  std::string source = detail::text("inline constexpr std::array<std::string_view, ",
                                    detail::ceil_div(std::ssize(characters), line), "> ", name, "{{\n");
  for (std::size_t first = 0; first < characters.size(); first += line) {
    const std::string part = characters.substr(first, line);
    source += detail::text("{R\"(", part, ")\", ", part.size(), "},\n");
  }
  return source + "}};\n";
}

template <class Model>
Model load_embedded(std::span<const std::string_view> lines) {
  std::size_t characters = 0;
  for (const std::string_view line : lines) characters += line.size();
  Bytes bytes(characters * 3 / 4 + 3);
  std::byte* next = bytes.data();
  for (const std::string_view line : lines) {  // only the last may end in a part of four characters
    for (std::size_t first = 0; first < line.size(); first += 4) {
      const auto digit = [&](std::size_t i) { return first + i < line.size() ? line[first + i] - '0' : 0; };
      const int bits = digit(0) | digit(1) << 6 | digit(2) << 12 | digit(3) << 18;
      for (const int shift : {0, 8, 16}) *next++ = static_cast<std::byte>(bits >> shift);
    }
  }
  bytes.resize(characters * 3 / 4);
  return load<Model>(std::span(bytes));
}

}  // namespace lineament
