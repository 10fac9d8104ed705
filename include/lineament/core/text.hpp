// Checking and tidying text that people type.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace lineament::detail {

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

/// The text with "?" for each control character and each byte that is not UTF-8, safe to show on a terminal.
inline std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> code = take_character(text);
    if (!code) text.remove_prefix(1);
    result += code && !is_control(*code) ? before.substr(0, before.size() - text.size()) : "?";
  }
  return result;
}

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

/// A Latin letter with an accent as its base and a combining accent, as macOS spells it in file
/// names.
inline std::optional<std::string> decomposed(char32_t code) {
  constexpr std::string_view bases =  // from U+00C0
      "AAAAAA-CEEEEIIII-NOOOOO--UUUUY--aaaaaa-ceeeeiiii-nooooo--uuuuy-y"
      "AaAaAaCcCcCcCcDd--EeEeEeEeEeGgGgGgGgHh--IiIiIiIiI---JjKk-LlLlLl-"
      "---NnNnNn---OoOoOo--RrRrRrSsSsSsSsTtTt--UuUuUuUuUuUuWwYyYZzZzZz-";
  constexpr std::string_view accents =  // '0' is U+0300
      "01238:-W01280128-301238--01281--01238:-W01280128-301238--01281-8"
      "4466XX112277<<<<--446677XX<<226677WW22--334466XX7---22WW-11WW<<-"
      "---11WW<<---4466;;--11WW<<1122WW<<WW<<--334466::;;XX222281177<<-";
  if (code - 0xC0 >= bases.size() || bases[code - 0xC0] == '-') return std::nullopt;
  return std::string{bases[code - 0xC0], '\xCC', static_cast<char>(0x80 + accents[code - 0xC0] - '0')};
}

/// The same for texts that read the same: Latin letters are `decomposed` and of the usual width, and a run of
/// spaces is one plain space.
inline std::string canonical(std::string_view text) {
  std::string result;
  for (text = trimmed(text); !text.empty();) {
    std::string_view rest = text;
    const char32_t code = take_character(rest).value_or(0);
    if (code == ' ' || code == 0xA0) {
      result += ' ';
      text = trimmed(rest);
    } else if (const std::optional<std::string> letter = decomposed(code)) {
      result += *letter;
      text = rest;
    } else if (code >= 0xFF01 && code <= 0xFF5E) {
      result += static_cast<char>(code - 0xFEE0);
      text = rest;
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

/// `canonical`, with A to Z in lower case, and without a last full stop.
inline std::string folded(std::string_view text) {
  std::string plain = lower_case(canonical(text));
  if (plain.ends_with('.')) plain.pop_back();
  return plain;
}

/// The first spelling of each `canonical` name stands for the rest.
class Spellings {
 public:
  const std::string& operator()(std::string_view name) {
    return first_.try_emplace(canonical(name), name).first->second;
  }

 private:
  std::unordered_map<std::string, std::string> first_;
};

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace lineament::detail
