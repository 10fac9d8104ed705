// Labelled photos, reduced to the aligned face of each.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/progress.hpp>
#include <lineament/core/text.hpp>
#include <lineament/face/photos.hpp>
#include <lineament/gallery/batches.hpp>

namespace lineament {

struct PortraitOptions {
  Framing framing = Framing::loose();

  /// Whether it is an error if all of a person's photos are left out.
  bool everybody = true;

  /// An aligned face with a shorter side is left out too.
  Index least_side = 0;

  OnProgress progress{};

  OnNote notify{};
};

namespace detail {

/// photo_at(i) gives each photo in turn, so that few are held at once.
template <class PhotoAt, Detector Detect>
Faces portraits(const std::vector<std::string>& people, const std::vector<std::string>& sources,
                const PhotoAt& photo_at, const PortraitOptions& options, const Detect& detector,
                const Execution& policy) {
  std::vector<std::string> faults(people.size());
  const auto source = [&](Index i) {
    return i < std::ssize(sources) ? at(sources, i) : text("photo ", i + 1);
  };
  const auto take = [&](Index i) -> std::optional<Image> {
    try {
      Image face = portrait(photo_at(i), options.framing, detector, policy);
      require<NoPortrait>(shorter_side(face) >= options.least_side,
                          "its face is too small: ", shorter_side(face),
                          " pixels across once aligned, where ", options.least_side, " are needed");
      return face;
    } catch (const NoPortrait& error) {
      at(faults, i) = printable(text("left out ", source(i), ": ", error.what()));
      return std::nullopt;
    }
  };
  Faces faces{.framing = options.framing};
  Index i = 0;
  for (std::optional<Image>& face :
       collect_reporting("finding faces", std::ssize(people), take, options.progress, policy)) {
    if (face) {
      faces.samples.push_back(*std::move(face));
      faces.people.push_back(at(people, i));
      faces.sources.push_back(source(i));
    } else if (options.notify) {
      options.notify(at(faults, i));
    }
    ++i;
  }
  const std::set<std::string> kept(faces.people.begin(), faces.people.end());
  for (i = 0; options.everybody && i < std::ssize(people); ++i)
    require<NoPortrait>(kept.contains(at(people, i)), '"', printable(at(people, i)),
                        "\" has no usable photo; ", at(faults, i));
  return faces;
}

}  // namespace detail

/// The dominant face of each photo, to `train` on. A photo with no face, or with no dominant one, is left
/// out.
template <ImageRange Photos, Detector Detect = FaceDetector>
Faces portraits(const Labelled<Photos>& photos, const PortraitOptions& options = {},
                const Detect& detector = face_detector(), const Execution& policy = {}) {
  const detail::ImageBatch views(photos.samples);
  detail::require(views.count() == std::ssize(photos.people), "expected a name for each of ", views.count(),
                  " photos, got ", photos.people.size());
  return detail::portraits(
      photos.people, photos.sources, [&](Index i) { return views[i]; }, options, detector, policy);
}

}  // namespace lineament
