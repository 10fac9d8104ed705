// Checking and tidying text that people type.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <lineament/core/compiler.hpp>

namespace lineament {

namespace detail {

/// Takes one character off the front, or gives nothing if the bytes there are not UTF-8 (RFC 3629).
inline std::optional<char32_t> take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    text.remove_prefix(1);
    return lead;
  }
  if (length == 1 || length > 4 || length > text.size()) return std::nullopt;
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | static_cast<char32_t>(next & 0x3F);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  if (code < least || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
  text.remove_prefix(length);
  return code;
}

constexpr bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

/// Without the white space at either end, the no-break space of spreadsheets and web pages included.
constexpr std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\xC2\xA0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

inline std::string lower_case(std::string text) {
  for (char& c : text) c = lower_case(c);
  return text;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

/// The text with "?" for each byte that is not UTF-8, and each character that is unwanted.
inline std::string masked(std::string_view text, bool (*unwanted)(char32_t)) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> code = take_character(text);
    if (!code) text.remove_prefix(1);
    result += code && !unwanted(*code) ? before.substr(0, before.size() - text.size()) : "?";
  }
  return result;
}

/// Whether it is UTF-8 with no control character.
inline bool is_plain_text(std::string_view text) { return masked(text, is_control) == text; }

}  // namespace detail

/// The text made safe to show on a terminal. A "?" stands for each byte that is not UTF-8, each control
/// character, and each that would break the line or change the direction of what follows.
inline std::string printable(std::string_view text) {
  return detail::masked(text, [](char32_t code) {
    return detail::is_control(code) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
  });
}

}  // namespace lineament
