// Reading labelled faces from a folder or a list.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include <lineament/core/execution.hpp>
#include <lineament/core/linkage.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/image/cutout.hpp>
#include <lineament/io/face_file.hpp>
#include <lineament/io/read_image.hpp>
#include <lineament/serial/paths.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/io/face_folder.hpp>
#include <lineament/io/face_list.hpp>
#endif

namespace lineament {

/// `source` is a folder with one folder per person, or a list of `path;person` lines whose paths are
/// relative to the list. If `missing` is set, it is told of each listed file that does not exist and of each
/// person's folder that holds no image. Otherwise those are errors.
LINEAMENT_FUNCTION std::vector<FaceFile> list_faces(const std::filesystem::path& source,
                                                    Unnamed unnamed = Unnamed::error,
                                                    const OnNote& missing = {});

/// The images in a folder and its subfolders, in the order of their names, or else the path itself. Throws
/// `FileError` for a folder that cannot be read, or holds no image.
LINEAMENT_FUNCTION std::vector<std::filesystem::path> list_images(const std::filesystem::path& path);

namespace detail {

inline Faces without_images(const std::vector<FaceFile>& files) {
  Faces faces;
  for (const auto& [path, person] : files) {
    faces.people.push_back(person);
    faces.sources.push_back(utf8_of(path));
  }
  return faces;
}

/// If there is a place for the `fault`, it goes there and is not thrown.
inline std::optional<Image> read_unless(std::string* fault, const std::filesystem::path& path) try {
  return read_image(path);
} catch (const FileError& error) {
  if (fault == nullptr) throw;
  *fault = error.what();
  return std::nullopt;
}

inline Faces read_each(const std::vector<FaceFile>& files, const OnProgress& progress,
                       const OnNote& unreadable, const Execution& policy, FunctionRef<Image(Image)> keep) {
  std::vector<std::optional<Image>> images(files.size());
  std::vector<std::string> faults(files.size());
  run_reporting("reading", std::ssize(files), progress, policy, [&](Index i) {
    if (std::optional<Image> image = read_unless(unreadable ? &at(faults, i) : nullptr, at(files, i).path))
      at(images, i).emplace(keep(*std::move(image)));
  });
  Faces faces;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (images[i]) {
      faces.samples.push_back(*std::move(images[i]));
      faces.people.push_back(files[i].person);
      faces.sources.push_back(utf8_of(files[i].path));
    } else {
      unreadable(printable("left out " + faults[i]));
    }
  }
  return faces;
}

}  // namespace detail

/// An image that cannot be read is an error that gives its path and the cause.
inline Faces read_faces(const std::vector<FaceFile>& files, const Execution& policy = {}) {
  return detail::read_each(files, {}, {}, policy, [](Image image) { return image; });
}

/// The options of `read_crops`.
struct CropOptions {
  /// Crops that would take more than this in all are shrunk, but no side below 128 pixels, which is twice
  /// what the built-in methods look at.
  std::size_t most_bytes = std::size_t{1} << 28;
  OnProgress progress{};
  /// As in `PortraitOptions`.
  OnNote unreadable{};
};

/// As `read_faces`, but in grey and within a budget.
inline Faces read_crops(const std::vector<FaceFile>& files, const CropOptions& options = {},
                        const Execution& policy = {}) {
  const Index largest = std::max<Index>(
      128, std::lround(std::sqrt(options.most_bytes / std::max<std::size_t>(files.size(), 1))));
  return detail::read_each(files, options.progress, options.unreadable, policy, [=](Image crop) {
    const Size size{std::min(crop.size().width, largest), std::min(crop.size().height, largest)};
    return size == crop.size() && crop.format() == PixelFormat::grey8 ? std::move(crop)
                                                                      : to_image(grey_at(crop, size));
  });
}

/// From a folder or a list. Throws `FileError` if that or an image cannot be read.
inline Faces read_faces(const std::filesystem::path& source, const Execution& policy = {}) {
  return read_faces(list_faces(source), policy);
}

/// As `read_faces`, but an image with no name counts as one more person.
inline Faces read_strangers(const std::filesystem::path& source, const Execution& policy = {}) {
  return read_faces(list_faces(source, Unnamed::separate_person), policy);
}

#if LINEAMENT_DEFINITIONS
namespace detail {

template <class List>
auto listing(const std::filesystem::path& source, const List& list) {
  return blaming(utf8_of(source), [&] {
    try {
      return list();
    } catch (const std::filesystem::filesystem_error& error) {
      fail<FileError>("cannot read ", utf8_of(error.path1()), ": ", error.code().message());
    }
  });
}

}  // namespace detail

std::vector<FaceFile> list_faces(const std::filesystem::path& source, Unnamed unnamed,
                                 const OnNote& missing) {
  return detail::listing(source, [&] {
    std::vector<std::string> faults;
    const auto tolerate = [&](const std::string& fault) {
      detail::require(static_cast<bool>(missing), fault);
      faults.push_back(fault);
    };
    auto files = std::filesystem::is_directory(source) ? detail::list_folder(source, unnamed, tolerate)
                                                       : detail::list_lines(source, unnamed, tolerate);
    detail::require(!files.empty(), faults.empty() ? "it holds no face" : faults.front());
    for (const std::string& fault : faults) missing(printable(detail::text(utf8_of(source), ": ", fault)));
    detail::Spellings usual(&detail::name_key);
    detail::Spellings in_any_case(&detail::caseless_key);
    for (FaceFile& file : files) {
      file.person = usual(file.person);
      if (unnamed == Unnamed::error) detail::require_same_case(in_any_case(file.person), file.person);
    }
    return files;
  });
}

std::vector<std::filesystem::path> list_images(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::is_directory(path, unknown)) return {path};
  return detail::listing(path, [&] {
    std::vector<FaceFile> files;
    detail::add_images_under(path, {}, files, [](const std::string& fault) { detail::fail(fault); });
    detail::require<FileError>(!files.empty(), "the folder holds no image");
    std::vector<std::filesystem::path> images;
    for (FaceFile& file : files) images.push_back(std::move(file.path));
    return images;
  });
}
#endif

}  // namespace lineament
