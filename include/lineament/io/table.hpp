// Delimited text as spreadsheets and people write it: RFC 4180 quoting, any line ending, and ; , or tab.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/function_ref.hpp>
#include <lineament/core/text.hpp>
#include <lineament/core/types.hpp>
#include <lineament/io/names.hpp>

namespace lineament::detail {

struct Row {
  Index line = 0;
  std::vector<std::string> fields{};  // trimmed, with no empty one at the end
};

/// Its byte-order mark shows which byte of a unit is the high one.
inline std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.starts_with("\xFF") ? 1 : 0;
  const char* const fault = "it begins as UTF-16 text, but is cut short or damaged";
  const auto take = [&] {
    require(bytes.size() >= 2, fault);
    const auto unit = static_cast<char32_t>((bytes[high] & 0xFF) << 8 | (bytes[1 - high] & 0xFF));
    bytes.remove_prefix(2);
    return unit;
  };
  std::string text;
  while (!bytes.empty()) {
    char32_t code = take();
    if (code >= 0xD800 && code <= 0xDFFF) {
      const char32_t low = take();
      require(code < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF, fault);
      code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
    }
    append_character(text, code);
  }
  return text;
}

/// UTF-8 without its byte-order mark, from UTF-8 or from UTF-16 that has a mark.
inline std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes);
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

/// Quotes cannot span lines, since neither a path nor a name does.
inline std::vector<std::string> split_fields(std::string_view line, char delimiter) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quoted && line[i] == '"') {
      quoted = line.substr(i).starts_with("\"\"");
      if (quoted) fields.back() += line[++i];
    } else if (!quoted && line[i] == delimiter) {
      fields.emplace_back();
    } else if (line[i] == '"' && trimmed(fields.back()).empty()) {
      quoted = true;
    } else {
      fields.back() += line[i];
    }
  }
  if (quoted) return {std::string(line)};
  for (std::string& field : fields) field = std::string(trimmed(field));
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

inline constexpr Index max_table_lines = 4'000'000;
inline constexpr std::size_t max_line_bytes = 65536;

/// Those that hold anything, with their numbers.
inline std::vector<std::pair<Index, std::string_view>> lines_of(std::string_view text) {
  std::vector<std::pair<Index, std::string_view>> lines;
  for (Index number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.substr(0, max_line_bytes + 1).find_first_of("\r\n"));
    require(number <= max_table_lines && line.size() <= max_line_bytes, "line ", number,
            ": expected at most ", max_table_lines, " lines of ", max_line_bytes, " bytes");
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    const bool excel_hint = number == 1 && line.size() == 5 && line.starts_with("sep=");
    if (!excel_hint && !trimmed(line).empty() && line != "\x1a") lines.emplace_back(number, line);
  }
  return lines;
}

/// Visits the rows that hold anything, without the empty columns on their left. The first lines show those,
/// and the delimiter: whichever splits the most of them, not counting those that may be comments.
inline void for_each_row(std::string_view text, FunctionRef<void(const Row&)> visit) {
  const auto lines = lines_of(text);
  const auto first_lines = std::span(lines).first(std::min<std::size_t>(lines.size(), 200));
  const auto lines_split_by = [&](char delimiter) {
    return std::ranges::count_if(first_lines, [&](const auto& line) {
      return !line.second.starts_with('#') && split_fields(line.second, delimiter).size() > 1;
    });
  };
  constexpr std::array delimiters{';', '\t', ','};
  const char delimiter = *std::ranges::max_element(delimiters, {}, lines_split_by);

  std::ptrdiff_t margin = std::numeric_limits<std::ptrdiff_t>::max();
  const auto narrow_to = [&](const std::vector<std::string>& fields) {
    if (!fields.empty())
      margin = std::min(margin, std::ranges::find_if_not(fields, &std::string::empty) - fields.begin());
  };
  for (const auto& [number, line] : first_lines) narrow_to(split_fields(line, delimiter));
  for (const auto& [number, line] : lines) {
    Row row{number, split_fields(line, delimiter)};
    if (row.fields.empty()) continue;
    narrow_to(row.fields);
    row.fields.erase(row.fields.begin(), row.fields.begin() + margin);
    visit(row);
  }
}

}  // namespace lineament::detail
