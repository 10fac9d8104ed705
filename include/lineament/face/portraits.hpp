// Labelled photos, reduced to the aligned face of each.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/linkage.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/face/photos.hpp>
#include <lineament/gallery/names.hpp>

namespace lineament {

/// The options of `portraits` and `read_portraits`.
struct PortraitOptions {
  Framing framing = Framing::loose();  ///< To align the faces to.

  /// Whether it is an error if all of a person's photos are left out.
  bool everybody = true;

  /// An aligned face with a shorter side is left out too.
  Index least_side = 0;

  OnProgress progress{};

  OnNote notify{};
};

namespace detail {

/// portrait_at(i) gives the face of each photo in turn, so that few photos are held at once.
LINEAMENT_FUNCTION Portraits collect_portraits(const std::vector<std::string>& people,
                                               const std::vector<std::string>& sources,
                                               FunctionRef<Image(Index)> portrait_at,
                                               const PortraitOptions& options, const Execution& policy);

#if LINEAMENT_DEFINITIONS
Portraits collect_portraits(const std::vector<std::string>& people, const std::vector<std::string>& sources,
                            FunctionRef<Image(Index)> portrait_at, const PortraitOptions& options,
                            const Execution& policy) {
  const auto source = [&](Index i) {
    return i < std::ssize(sources) ? at(sources, i) : text("photo ", i + 1);
  };
  std::vector<std::optional<Image>> found(people.size());
  std::vector<std::string> faults(people.size());
  run_reporting("finding faces", std::ssize(people), options.progress, policy, [&](Index i) {
    try {
      Image face = portrait_at(i);
      require<NoPortrait>(shorter_side(face) >= options.least_side,
                          "its face is too small: ", shorter_side(face),
                          " pixels across once aligned, where ", options.least_side, " are needed");
      at(found, i).emplace(std::move(face));
    } catch (const NoPortrait& error) {
      at(faults, i) = printable(text("left out ", source(i), ": ", error.what()));
    }
  });

  Portraits faces;
  faces.framing = options.framing;
  Numbering kept;
  for (Index i = 0; i < std::ssize(people); ++i) {
    if (at(found, i)) {
      faces.samples.push_back(*std::move(at(found, i)));
      faces.people.push_back(at(people, i));
      faces.sources.push_back(source(i));
      kept(at(people, i));
    } else if (options.notify) {
      options.notify(at(faults, i));
    }
  }
  const Index present = kept.count();
  for (Index i = 0; options.everybody && i < std::ssize(people); ++i)
    require<NoPortrait>(kept(at(people, i)) < present, '"', printable(at(people, i)),
                        "\" has no usable photo; ", at(faults, i));
  return faces;
}
#endif

}  // namespace detail

/// The dominant face of each photo, to `train` on. A photo with no face, or with no dominant one, is left
/// out.
template <ImageRange Photos, Detector Detect = FaceDetector>
Portraits portraits(const Labelled<Photos>& photos, const PortraitOptions& options = {},
                    const Detect& detector = face_detector(), const Execution& policy = {}) {
  const ImageBatch views(photos.samples);
  detail::require(views.count() == std::ssize(photos.people), "expected a name for each of ", views.count(),
                  " photos, got ", photos.people.size());
  const auto portrait_at = [&](Index i) { return portrait(views[i], options.framing, detector, policy); };
  return detail::collect_portraits(photos.people, photos.sources, portrait_at, options, policy);
}

}  // namespace lineament
