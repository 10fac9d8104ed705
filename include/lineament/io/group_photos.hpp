// Sorts the faces in unlabelled photos by person.
#pragma once

#include <filesystem>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/face/embed.hpp>
#include <lineament/face/group.hpp>
#include <lineament/io/read_faces.hpp>

namespace lineament {

/// A face in a photo, and whose it is.
struct GroupedFace {
  Detection place;                 ///< Where it is.
  std::optional<Index> group{};    ///< As `group` gives it.
  std::optional<Verdict> fault{};  ///< Set if it is too small or featureless to be grouped.
};

/// One photo's faces.
struct GroupedPhoto {
  std::filesystem::path path;          ///< As it was given.
  std::vector<GroupedFace> faces{};    ///< In the detector's order.
  std::optional<std::string> error{};  ///< Why it could not be read, if it could not.
};

/// `faces_in` embeds the faces of one photo. A photo that cannot be read gets an error, and the rest go on.
/// Few photos are held at once.
inline std::vector<GroupedPhoto> group_photos(
    const std::vector<std::filesystem::path>& paths,
    const std::function<std::vector<EmbeddedFace>(const ImageView&)>& faces_in,
    const GroupOptions& options = {}, const Execution& policy = {}) {
  std::vector<GroupedPhoto> photos(paths.size());
  std::vector<std::vector<FaceVector>> found(paths.size());
  detail::run_reporting("embedding", std::ssize(paths), options.progress, policy, [&](Index i) {
    GroupedPhoto& photo = detail::at(photos, i) = {detail::at(paths, i)};
    try {
      for (EmbeddedFace& face : faces_in(read_image(photo.path))) {
        if (!face.vector && !face.fault) face.fault = Verdict::featureless;
        photo.faces.push_back({std::move(face.place), std::nullopt, face.fault});
        if (!face.fault) detail::at(found, i).push_back(*std::move(face.vector));
      }
    } catch (const FileError& error) {
      photo.error = error.what();
    }
  });

  std::vector<FaceVector> vectors;
  for (std::vector<FaceVector>& own : found) std::move(own.begin(), own.end(), std::back_inserter(vectors));
  const std::vector<std::optional<Index>> groups = group(vectors, options, policy);
  auto next = groups.begin();
  for (GroupedPhoto& photo : photos) {
    for (GroupedFace& face : photo.faces) face.group = face.fault ? std::nullopt : *next++;
  }
  return photos;
}

/// Every face in every photo of the folder and its subfolders. Throws `FileError` as `list_images` does.
inline std::vector<GroupedPhoto> group_photos(const std::filesystem::path& folder,
                                              const GroupOptions& options = {},
                                              const Execution& policy = {}) {
  return group_photos(
      list_images(folder), [](const ImageView& photo) { return embed_faces(photo); }, options, policy);
}

}  // namespace lineament
