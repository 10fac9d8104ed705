// Reading labelled photos, and keeping only the aligned face of each.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <lineament/face/portraits.hpp>
#include <lineament/io/read_faces.hpp>

namespace lineament {

/// As `portraits(read_faces(files))`, but the photos are never all held at once.
template <Detector Detect = FaceDetector>
Portraits read_portraits(const std::vector<FaceFile>& files, const PortraitOptions& options = {},
                         const Detect& detector = face_detector(), const Execution& policy = {}) {
  const Faces listed = detail::without_images(files);
  const auto faces_at = [&](Index i) {
    std::string fault;
    const std::optional<Image> photo =
        detail::read_unless(options.unreadable ? &fault : nullptr, detail::at(files, i).path);
    return photo ? detail::faces_of(*photo, detector.detect(*photo, policy), options)
                 : detail::PhotoFaces{{}, fault, /*unreadable=*/true};
  };
  return detail::collect_portraits(listed.people, listed.sources, faces_at, options, policy);
}

/// The same, for a folder or a list.
LINEAMENT_FUNCTION Portraits read_portraits(const std::filesystem::path& source,
                                            const PortraitOptions& options = {},
                                            const Execution& policy = {});

#if LINEAMENT_DEFINITIONS
Portraits read_portraits(const std::filesystem::path& source, const PortraitOptions& options,
                         const Execution& policy) {
  return read_portraits(list_faces(source), options, face_detector(), policy);
}
#endif

}  // namespace lineament
