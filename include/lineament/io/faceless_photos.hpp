// For an evaluation: the photos that showed no usable face.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include <lineament/eval/naming.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/io/face_file.hpp>
#include <lineament/serial/paths.hpp>

namespace lineament {

/// The files that `read_portraits` left out of these faces.
inline std::vector<FacelessPhoto> faceless_photos(const std::vector<FaceFile>& files, const Faces& faces) {
  const std::unordered_set<std::string> kept(faces.sources.begin(), faces.sources.end());
  std::vector<FacelessPhoto> photos;
  for (const auto& [path, person] : files) {
    if (!kept.contains(utf8_of(path))) photos.push_back({utf8_of(path), person});
  }
  return photos;
}

}  // namespace lineament
