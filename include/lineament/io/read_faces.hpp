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

#if LINEAMENT_DEFINITIONS
#include <lineament/io/face_folder.hpp>
#include <lineament/io/face_list.hpp>
#endif

namespace lineament {

/// `source` is a folder with one folder per person, or a list of `path;person` lines whose paths are
/// relative to the list.
LINEAMENT_FUNCTION std::vector<FaceFile> list_faces(const std::filesystem::path& source,
                                                    Unnamed unnamed = Unnamed::error);

/// The images in a folder and its subfolders, in the order of their names, or else the path itself. Throws
/// `FileError` for a folder that cannot be read, or holds no image.
LINEAMENT_FUNCTION std::vector<std::filesystem::path> list_images(const std::filesystem::path& path);

namespace detail {

inline Faces without_images(const std::vector<FaceFile>& files) {
  Faces faces;
  for (const auto& [path, person] : files) {
    faces.people.push_back(person);
    faces.sources.push_back(path.string());
  }
  return faces;
}

inline Faces read_each(const std::vector<FaceFile>& files, const OnProgress& progress,
                       const Execution& policy, FunctionRef<Image(Image)> keep) {
  std::vector<std::optional<Image>> images(files.size());
  run_reporting("reading", std::ssize(files), progress, policy,
                [&](Index i) { at(images, i).emplace(keep(read_image(at(files, i).path))); });
  Faces faces = without_images(files);
  for (std::optional<Image>& image : images) faces.samples.push_back(*std::move(image));
  return faces;
}

}  // namespace detail

/// An image that cannot be read is an error that gives its path and the cause.
inline Faces read_faces(const std::vector<FaceFile>& files, const Execution& policy = {}) {
  return detail::read_each(files, {}, policy, [](Image image) { return image; });
}

/// The options of `read_crops`.
struct CropOptions {
  /// Crops that would take more than this in all are shrunk, but no side below 128 pixels, which is twice
  /// what the built-in methods look at.
  std::size_t most_bytes = std::size_t{1} << 28;
  OnProgress progress{};
};

/// As `read_faces`, but in grey and within a budget.
inline Faces read_crops(const std::vector<FaceFile>& files, const CropOptions& options = {},
                        const Execution& policy = {}) {
  const Index largest = std::max<Index>(
      128, std::lround(std::sqrt(options.most_bytes / std::max<std::size_t>(files.size(), 1))));
  return detail::read_each(files, options.progress, policy, [=](Image crop) {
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
  return blaming(source.string(), [&] {
    try {
      return list();
    } catch (const std::filesystem::filesystem_error& error) {
      fail<FileError>("cannot read ", error.path1().string(), ": ", error.code().message());
    }
  });
}

}  // namespace detail

std::vector<FaceFile> list_faces(const std::filesystem::path& source, Unnamed unnamed) {
  return detail::listing(source, [&] {
    auto files = std::filesystem::is_directory(source) ? detail::list_folder(source, unnamed)
                                                       : detail::list_lines(source, unnamed);
    detail::require(!files.empty(), "it holds no face");
    detail::Spellings usual;
    for (FaceFile& file : files) file.person = usual(file.person);
    return files;
  });
}

std::vector<std::filesystem::path> list_images(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::is_directory(path, unknown)) return {path};
  return detail::listing(path, [&] {
    std::vector<FaceFile> files;
    detail::add_images_under(path, {}, files);
    detail::require<FileError>(!files.empty(), "the folder holds no image");
    std::vector<std::filesystem::path> images;
    for (FaceFile& file : files) images.push_back(std::move(file.path));
    return images;
  });
}
#endif

}  // namespace lineament
