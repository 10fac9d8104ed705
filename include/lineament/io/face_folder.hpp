// A folder with one folder per person.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <lineament/core/text.hpp>
#include <lineament/io/face_file.hpp>
#include <lineament/io/names.hpp>
#include <lineament/io/read_image.hpp>
#include <lineament/serial/files.hpp>
#include <lineament/serial/paths.hpp>

namespace lineament::detail {

/// In the order of their names, without what file managers and archivers leave behind.
inline std::vector<std::filesystem::path> visible_entries(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::string name = utf8_of(entry.path().filename());
    if (!name.starts_with('.') && !is_one_of(name, {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "lost+found"}))
      names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  std::vector<std::filesystem::path> entries(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) entries[i] = folder / path_of(names[i]);
  return entries;
}

/// Calls visit(entry) for each. One that this user may not read is missing, and the rest go on.
inline void for_each_entry(const std::filesystem::path& folder, OnMissing missing,
                           FunctionRef<void(const std::filesystem::path&)> visit) {
  for (const auto& entry : visible_entries(folder)) {
    try {
      visit(entry);
    } catch (const std::filesystem::filesystem_error& error) {
      if (error.code() != std::errc::permission_denied) throw;
      missing(text("cannot read ", utf8_of(entry), ": ", error.code().message()));
    } catch (const FileError& error) {
      missing(error.what());
    }
  }
}

/// Subfolders count, and so do links to them. The system cuts a loop of links short, with an error.
inline void add_images_under(const std::filesystem::path& folder, const std::string& person,
                             std::vector<FaceFile>& files, OnMissing missing) {
  for_each_entry(folder, missing, [&](const std::filesystem::path& entry) {
    if (std::filesystem::is_directory(entry)) {
      add_images_under(entry, person, files, missing);
    } else if (is_meant_as_image(entry)) {
      files.push_back({entry, person});
    }
  });
}

inline std::vector<FaceFile> list_folder(const std::filesystem::path& folder, Unnamed unnamed,
                                         OnMissing missing) {
  std::vector<FaceFile> files;
  for_each_entry(folder, missing, [&](const std::filesystem::path& entry) {
    if (std::filesystem::is_directory(entry)) {
      const std::string person = normal_name(trimmed(utf8_of(entry.filename())));
      const std::size_t before = files.size();
      require_name(person);
      add_images_under(entry, person, files, missing);
      if (files.size() == before) missing(text("the folder of \"", person, "\" holds no image"));
    } else if (is_meant_as_image(entry)) {
      require(unnamed == Unnamed::separate_person, "expected one folder per person, but ",
              printable(utf8_of(entry.filename())), " is in none");
      files.push_back({entry, utf8_of(entry)});
    }
  });
  return files;
}

}  // namespace lineament::detail
