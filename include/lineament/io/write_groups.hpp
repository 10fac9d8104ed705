// Writes grouped photos as a folder or a list that `train` reads. No photo is moved or replaced.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <lineament/io/group_photos.hpp>
#include <lineament/io/write_image.hpp>
#include <lineament/serial/paths.hpp>

namespace lineament {

/// "person-001" for group 0.
inline std::string group_name(Index group) {
  const std::string number = std::to_string(group + 1);
  return "person-" + std::string(3 - std::min<std::size_t>(3, number.size()), '0') + number;
}

/// Throws `FileError` unless `write_groups` may write there: it is new, or an empty folder.
inline void require_place_for_groups(const std::filesystem::path& output) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  detail::require<FileError>(!output.empty(), "expected a name for the groups' folder or list");
  detail::require<FileError>(!fs::exists(fs::symlink_status(output, unknown)) ||
                                 (fs::is_directory(output, unknown) && fs::is_empty(output, unknown)),
                             printable(utf8_of(output)),
                             " exists, and nothing is ever replaced: choose a new name, or an empty folder");
}

/// What `write_groups` did.
struct WrittenGroups {
  Index faces = 0;     ///< How many are in the folder or list.
  Index left_out = 0;  ///< How many have a group, but cannot stand in a list.
};

namespace detail {

/// Whether `train` would take this face from the photo.
inline bool is_dominant(const GroupedFace& face, const GroupedPhoto& photo) {
  std::vector<Box> boxes;
  for (const GroupedFace& each : photo.faces) boxes.push_back(each.place.box);
  return dominant_box(boxes) == static_cast<std::size_t>(&face - photo.faces.data());
}

inline WrittenGroups write_group_list(const std::vector<GroupedPhoto>& photos,
                                      const std::filesystem::path& list) {
  namespace fs = std::filesystem;
  const fs::path base = fs::weakly_canonical(fs::absolute(list)).parent_path();
  fs::create_directories(base);
  WrittenGroups written;
  std::string lines = "path;person\n";
  for (const GroupedPhoto& photo : photos) {
    for (const GroupedFace& face : photo.faces) {
      if (!face.group) continue;
      // With "./" before it, no spreadsheet takes a name for a formula.
      const std::u8string relative = (fs::path(".") / fs::proximate(photo.path, base)).generic_u8string();
      const std::string path(relative.begin(), relative.end());
      const bool fits = is_dominant(face, photo) && printable(path) == path && trimmed(path) == path;
      ++(fits ? written.faces : written.left_out);
      if (!fits) continue;
      lines += '"';
      for (const char letter : path) lines.append(letter == '"' ? 2 : 1, letter);
      lines += "\";" + group_name(*face.group) + '\n';
    }
  }
  write_file(list, lines);
  return written;
}

inline WrittenGroups write_group_folders(const std::vector<GroupedPhoto>& photos,
                                         const std::filesystem::path& output) {
  namespace fs = std::filesystem;
  fs::create_directories(output);
  WrittenGroups written;
  for (const GroupedPhoto& photo : photos) {
    std::optional<Image> image;
    for (const GroupedFace& face : photo.faces) {
      if (!face.group) continue;
      const fs::path folder = output / group_name(*face.group);
      fs::create_directories(folder);
      const bool whole = is_dominant(face, photo);
      const std::string ending = whole ? utf8_of(photo.path.extension()) : ".png";
      const std::string stem = utf8_of(photo.path.stem());
      const std::string name = stem.starts_with('.') ? '_' + stem : stem;  // `train` passes over hidden files
      fs::path path = folder / path_of(name + ending);
      if (fs::exists(path)) path = folder / path_of(text(name, " (", written.faces, ')', ending));
      require<FileError>(!fs::exists(path), printable(utf8_of(path)), " exists already");
      if (whole) {
        const fs::path draft = folder / ".lineament-copy";  // so that no cut photo has the name
        fs::copy_file(photo.path, draft);
        fs::rename(draft, path);
      } else {
        if (!image) image = read_image(photo.path);
        write_image(path, image->view().crop(visible_part(
                              box_of(pose_of(face.place.box) * Similarity::of({}, 1.8)), *image)));
      }
      ++written.faces;
    }
  }
  return written;
}

}  // namespace detail

/// Makes a folder with a folder for each group. That gets a copy of each photo whose dominant face is theirs,
/// and a cutting of their face from any other. A name that ends in .csv gives a list instead, which can hold
/// only dominant faces. Throws `FileError` as `require_place_for_groups` does, or if a file cannot be
/// written.
inline WrittenGroups write_groups(const std::vector<GroupedPhoto>& photos,
                                  const std::filesystem::path& output) try {
  require_place_for_groups(output);
  return detail::lower_case(utf8_of(output.extension())) == ".csv" && !std::filesystem::is_directory(output)
             ? detail::write_group_list(photos, output)
             : detail::write_group_folders(photos, output);
} catch (const std::filesystem::filesystem_error& error) {
  detail::fail<FileError>("cannot write the groups to ", printable(utf8_of(output)), ": ",
                          error.code().message());
}

}  // namespace lineament
