// A list of path;person lines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <lineament/core/text.hpp>
#include <lineament/io/face_file.hpp>
#include <lineament/io/image_formats.hpp>
#include <lineament/io/names.hpp>
#include <lineament/io/table.hpp>
#include <lineament/serial/files.hpp>
#include <lineament/serial/model_file.hpp>
#include <lineament/serial/paths.hpp>

namespace lineament::detail {

inline constexpr std::size_t max_list_bytes = std::size_t{1} << 28;

/// Which columns of a list hold what: the first two, unless the first row shows otherwise.
struct ListColumns {
  std::size_t path = 0;
  std::size_t person = 1;
  std::size_t count = 2;

  static std::optional<ListColumns> from_header(const std::vector<std::string>& fields) {
    std::vector<std::string> titles;
    for (const std::string& field : fields)
      std::erase_if(titles.emplace_back(lower_case(field)),
                    [](char c) { return c == ' ' || c == '_' || c == '-' || c == '#'; });
    const auto refuse = [&](std::size_t one, std::size_t other, std::string_view title) {
      fail("either \"", fields[one], "\" or \"", fields[other], "\" could be the ", title,
           ": head one of them \"", title, '"');
    };
    // The first of the choices wins. Between the others, the user has to choose.
    const auto column_of = [&](std::initializer_list<std::string_view> choices) {
      std::vector<std::size_t> found;
      for (std::size_t i = 0; i < titles.size(); ++i) {
        if (titles[i] == *choices.begin()) return i;
        if (is_one_of(titles[i], choices)) found.push_back(i);
      }
      if (found.size() > 1) refuse(found[0], found[1], *choices.begin());
      return found.empty() ? fields.size() : found[0];
    };
    const std::size_t path =
        column_of({"path", "file", "filename", "filepath", "image", "imagepath", "img", "photo", "picture"});
    if (path == fields.size()) return std::nullopt;
    std::size_t person = column_of({"person", "name", "fullname", "label", "subject", "identity"});
    // Beside "First name", a "Name" is a surname, which several people may share.
    for (std::size_t i = 0; person < titles.size() && titles[person] != "person" && i < titles.size(); ++i) {
      if (i != path && i != person && titles[i].find("name") != std::string::npos)
        refuse(i, person, "person");
    }
    if (person == fields.size() && fields.size() <= 2) person = 1 - path;
    require(person < std::max<std::size_t>(2, fields.size()), "expected a column headed \"person\"");
    return ListColumns{path, person, std::max<std::size_t>(2, fields.size())};
  }
};

/// Backslashes separate folders, unless a file has them in its name.
inline std::filesystem::path located(const std::filesystem::path& base, std::string path) {
  std::error_code unknown;
  if (path.find('\\') != std::string::npos && !std::filesystem::exists(base / path_of(path), unknown))
    std::ranges::replace(path, '\\', '/');
  return base / path_of(path);
}

inline FaceFile list_entry(const Row& row, ListColumns columns, const std::filesystem::path& base,
                           Unnamed unnamed) {
  for (const std::string& field : row.fields) {
    require(is_plain_text(field), "expected UTF-8 text with no control character, got \"",
            printable(field.substr(0, 80)), "\": save the list as UTF-8");
  }
  const bool named = columns.person < row.fields.size();
  require(columns.path < row.fields.size() && (named || unnamed == Unnamed::separate_person),
          "expected path;person, got \"", row.fields[0].substr(0, 200), '"');
  require(row.fields.size() <= columns.count, "expected ", columns.count, " fields, got ", row.fields.size(),
          ": put quotes round one that holds the delimiter, or add a header row");

  const std::string& given = row.fields[columns.path];
  const std::filesystem::path path = located(base, given);
  require(!given.empty(), "there is no file ", utf8_of(path));
  if (!named) return {path, given};
  std::string person = normal_name(row.fields[columns.person]);
  require_name(person);
  return {path, std::move(person)};
}

/// What a spreadsheet leaves where a formula failed would pass for a comment, or for a name.
inline void require_no_failed_formula(const Row& row, ListColumns columns) {
  for (const std::size_t i : {columns.path, columns.person}) {
    if (i < row.fields.size() && is_one_of(row.fields[i], {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!",
                                                           "#DIV/0!", "#NULL!", "#SPILL!", "#ERROR!"}))
      fail("expected a path and a person, got a spreadsheet's error ", row.fields[i]);
  }
}

inline std::string read_text(const std::filesystem::path& list) {
  const Bytes bytes = read_file(list, max_list_bytes, [](std::span<const std::byte> start) {
    require(sniff(as_text(start)).name.empty(),
            "expected a folder or a list of path;person lines, got an image");
    require(!has_magic(start), "expected a folder or a list of path;person lines, got a model");
    require(!as_text(start).starts_with("PK\3\4"),
            "expected a list in text, got a workbook or archive: save it as CSV");
  });
  return to_utf8(std::string(as_text(bytes)));
}

inline std::vector<Row> read_table(const std::filesystem::path& list) {
  std::vector<Row> rows;
  for_each_row(read_text(list), [&](const Row& row) { rows.push_back(row); });
  return rows;
}

/// Takes a list's rows in turn. Those before the first entry may show its columns.
class ListReader {
 public:
  ListReader(std::filesystem::path base, Unnamed unnamed) : base_(std::move(base)), unnamed_(unnamed) {}

  /// Nothing for a header or a comment.
  std::optional<FaceFile> take(const Row& row) {
    if (!begun_ && !is_file(row, 0)) {
      if (const auto header = ListColumns::from_header(row.fields)) {
        columns_ = header;
        return std::nullopt;
      }
      if (!columns_ && is_file(row, 1) && !row.fields[0].starts_with('#'))
        columns_ = ListColumns{.path = 1, .person = 0};
    }
    require_no_failed_formula(row, columns_.value_or(ListColumns{}));
    if (!row.fields[0].starts_with('#') || is_file(row, 0)) {
      begun_ = true;
      return list_entry(row, columns_.value_or(ListColumns{}), base_, unnamed_);
    }
    require(
        !is_file(row, columns_.value_or(ListColumns{.path = begun_ ? 0U : 1U}).path),
        "the row begins with # but names a file: delete it if it is a comment, or else put the path first");
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_file(const Row& row, std::size_t column) const {
    std::error_code unknown;
    return column < row.fields.size() &&
           std::filesystem::is_regular_file(located(base_, row.fields[column]), unknown);
  }

  std::filesystem::path base_;
  Unnamed unnamed_;
  std::optional<ListColumns> columns_;
  bool begun_ = false;
};

inline std::vector<FaceFile> list_lines(const std::filesystem::path& list, Unnamed unnamed,
                                        OnMissing missing) {
  std::vector<FaceFile> files;
  ListReader reader(list.parent_path(), unnamed);
  for_each_row(read_text(list), [&](const Row& row) {
    const std::string line = text("line ", row.line);
    const std::optional<FaceFile> file = blaming(line, [&] { return reader.take(row); });
    if (!file) return;
    if (std::error_code unknown; std::filesystem::exists(file->path, unknown)) return files.push_back(*file);
    missing(text(line, ": there is no file ", utf8_of(file->path),
                 row.line == 1 ? ". If this is a header row, title the columns path and person" : ""));
  });
  return files;
}

}  // namespace lineament::detail
