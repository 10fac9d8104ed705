// Labelled photos, reduced to the aligned face of each.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/linkage.hpp>
#include <lineament/core/progress.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/face/photos.hpp>
#include <lineament/gallery/names.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/face/subject_search.hpp>
#endif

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

  /// Whether a photo with no dominant face gives the one that matches the person's other photos. Turn it off
  /// for the probes of an evaluation, since it favours those that are easy to name.
  bool group_photos = true;

  /// If set, it is told of each file that cannot be read, which is then left out. Otherwise that is a
  /// `FileError`.
  OnNote unreadable{};
};

namespace detail {

/// What one photo offers.
struct PhotoFaces {
  /// The dominant face, or else the others if they are few enough to keep.
  std::vector<Image> faces{};
  /// Why the photo is left out, as things stand.
  std::string fault{};
  bool unreadable = false;
};

LINEAMENT_FUNCTION PhotoFaces faces_of(const ImageView& photo, const std::vector<Detection>& places,
                                       const PortraitOptions& options);

/// faces_at(i) reads each photo in turn, so that few photos are held at once.
LINEAMENT_FUNCTION Portraits collect_portraits(const std::vector<std::string>& people,
                                               const std::vector<std::string>& sources,
                                               FunctionRef<PhotoFaces(Index)> faces_at,
                                               const PortraitOptions& options, const Execution& policy);

#if LINEAMENT_DEFINITIONS
PhotoFaces faces_of(const ImageView& photo, const std::vector<Detection>& places,
                    const PortraitOptions& options) {
  try {
    return {{align(photo, dominant(places), options.framing)}};
  } catch (const NoPortrait& error) {
    const bool searched = options.group_photos && places.size() <= 16;
    return {searched ? align_each(photo, places, options.framing) : std::vector<Image>(), error.what()};
  }
}

/// Settles those of one person's photos that have no dominant face, by up to 32 that have.
inline void search_group_photos(std::vector<PhotoFaces>& photos, const std::vector<Index>& own,
                                const Framing& framing, const Execution& policy) {
  std::vector<ImageView> known;
  for (const Index i : own) {
    if (at(photos, i).fault.empty() && known.size() < 32) known.push_back(at(photos, i).faces.front());
  }
  std::optional<SubjectSearch> search;
  for (const Index i : own) {
    PhotoFaces& photo = at(photos, i);
    if (known.empty() || photo.fault.empty() || photo.faces.empty()) continue;
    if (!search) search.emplace(ImageBatch(known), framing, policy);
    if (const std::optional<Index> face = search->find(ImageBatch(photo.faces), policy))
      photo = {{at(photo.faces, *face)}};
  }
}

Portraits collect_portraits(const std::vector<std::string>& people, const std::vector<std::string>& sources,
                            FunctionRef<PhotoFaces(Index)> faces_at, const PortraitOptions& options,
                            const Execution& policy) {
  const auto source = [&](Index i) {
    return i < std::ssize(sources) ? at(sources, i) : text("photo ", i + 1);
  };
  std::vector<PhotoFaces> found(people.size());
  run_reporting("finding faces", std::ssize(people), options.progress, policy,
                [&](Index i) { at(found, i) = faces_at(i); });
  const Groups albums = members_of(number_people(people));
  policy.run(std::ssize(albums),
             [&](Index person) { search_group_photos(found, at(albums, person), options.framing, policy); });

  Portraits faces;
  faces.framing = options.framing;
  const auto note = [&](Index i) {
    return printable(text("left out ", at(found, i).unreadable ? "" : source(i) + ": ", at(found, i).fault));
  };
  for (Index i = 0; i < std::ssize(people); ++i) {
    PhotoFaces& photo = at(found, i);
    if (photo.fault.empty() && shorter_side(photo.faces.front()) < options.least_side)
      photo.fault = text("its face is too small: ", shorter_side(photo.faces.front()),
                         " pixels across once aligned, where ", options.least_side, " are needed");
    if (photo.fault.empty()) {
      faces.samples.push_back(std::move(photo.faces.front()));
      faces.people.push_back(at(people, i));
      faces.sources.push_back(source(i));
    } else if (const OnNote& tell = photo.unreadable ? options.unreadable : options.notify) {
      tell(note(i));
    }
  }
  for (const std::vector<Index>& own : albums) {
    if (options.everybody &&
        std::none_of(own.begin(), own.end(), [&](Index i) { return at(found, i).fault.empty(); }))
      fail<NoPortrait>('"', printable(at(people, own.front())), "\" has no usable photo; ",
                       note(own.front()));
  }
  return faces;
}
#endif

}  // namespace detail

/// The dominant face of each photo, to `train` on. A photo with no face is left out. So is one with no
/// dominant face, unless just one of its faces matches the person's other photos.
template <ImageRange Photos, Detector Detect = FaceDetector>
Portraits portraits(const Labelled<Photos>& photos, const PortraitOptions& options = {},
                    const Detect& detector = face_detector(), const Execution& policy = {}) {
  const ImageBatch views(photos.samples);
  detail::require(views.count() == std::ssize(photos.people), "expected a name for each of ", views.count(),
                  " photos, got ", photos.people.size());
  const auto faces_at = [&](Index i) {
    return detail::faces_of(views[i], detector.detect(views[i], policy), options);
  };
  return detail::collect_portraits(photos.people, photos.sources, faces_at, options, policy);
}

}  // namespace lineament
