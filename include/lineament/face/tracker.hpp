// Follows faces from frame to frame, names each track by its frames together, and tells of each visit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/face/photos.hpp>
#include <lineament/face/track_evidence.hpp>
#include <lineament/image/lighting.hpp>

namespace lineament {

/// The options of a `Tracker`.
struct TrackerOptions {
  /// How many of a track's frames count as recent.
  Index memory = 10;

  /// A track ends when its face has been missing for more frames than this.
  Index patience = 5;

  /// A face that is seen in fewer frames is not a visit, and gives no event.
  Index least_frames = 3;

  /// A track also ends when its face has been missing for more seconds than this, as between a motion
  /// camera's recordings.
  std::optional<double> longest_gap{};
};

/// A face in the latest frame, as its track sees it.
struct TrackedFace {
  Index track = 0;          // counted from 0, and never used again
  Detection place;          ///< Where it is now.
  Identification identity;  ///< By the track's frames together.
};

/// When and where a face was seen.
struct Sighting {
  Index frame = 0;     ///< Counted from 0, by the calls to the tracker.
  double seconds = 0;  ///< As the caller gave it.
  Box box{};           ///< Where.
};

/// A step in a visit. Each visit arrives once and leaves once, and in between it may be named.
struct TrackEvent {
  /// What happened.
  enum class Kind { arrived, named, left };

  Kind kind = Kind::arrived;            ///< What happened.
  Index track = 0;                      ///< As in `TrackedFace`.
  Sighting seen{};                      ///< The first for an arrival, and otherwise the last.
  std::optional<std::string> person{};  ///< The visit's name, once it has one.
};

/// "arrived", "named" or "left".
constexpr std::string_view describe(TrackEvent::Kind kind) {
  if (kind == TrackEvent::Kind::named) return "named";
  return kind == TrackEvent::Kind::arrived ? "arrived" : "left";
}

/// One for each camera. Its memory does not grow with the number of frames. The gallery's false-accept rate
/// is for each track, and not for each frame.
class Tracker {
 public:
  /// Throws `InputError` for options out of range.
  explicit Tracker(TrackerOptions options = {}) : options_(options) {
    detail::require(options.memory >= 1 && options.patience >= 0 && options.least_frames >= 1,
                    "expected a memory and a least_frames of at least 1, and a patience of at least 0, got ",
                    options.memory, ", ", options.least_frames, " and ", options.patience);
  }

  /// Finds and follows the faces of the next frame, and gives its `events`. With the default method, a track
  /// is named by its frames' pooled embeddings.
  template <class Gallery, Detector Detect = FaceDetector>
  std::vector<TrackEvent> watch(const Gallery& gallery, const ImageView& frame, double seconds = 0,
                                const Detect& detector = face_detector(), const Execution& policy = {}) {
    const detail::SeenFaces seen = detail::see_faces(gallery, frame, detector, {}, policy);
    advance(seen.faces, seen.encoded, seconds, [&](const EmbeddingTemplate& pooled, Index tries) {
      return gallery.identify(FaceBatch({EncodedSample{pooled}}), Top{.count = 1, .tries = tries}, policy)
          .front();
    });
    return events_;
  }

  /// Takes the faces of the next frame, as `identify_faces` gives them, and returns them in the same order.
  /// It has no embeddings to pool, so a track is named once most of its frames match one person.
  std::vector<TrackedFace> update(const std::vector<SeenFace>& faces) {
    advance(faces, {}, 0,
            [](const EmbeddingTemplate& /*pooled*/, Index /*tries*/) { return Identification(); });
    return faces_;
  }

  /// The faces of the last frame.
  [[nodiscard]] const std::vector<TrackedFace>& faces() const { return faces_; }
  /// What happened in the last frame.
  [[nodiscard]] const std::vector<TrackEvent>& events() const { return events_; }

  /// Ends every track, at the end of a video, and gives those `events`.
  std::vector<TrackEvent> finish() {
    faces_.clear();
    events_.clear();
    end_tracks([](const Sighting& /*last*/) { return true; });
    return events_;
  }

 private:
  struct Track {
    Index number = 0;
    Sighting first{};
    Sighting last{};
    Index frames = 0;
    std::optional<Image> aligned{};  // the last face
    detail::PooledFrames pooled{};
    detail::FrameAnswers answers{};
    std::optional<std::string> earned{};
    std::optional<std::string> announced{};
  };

  using Encoded = std::span<const EncodedSample>;

  /// The face's embedding, if it has one that can be trusted.
  static const EmbeddingTemplate* code_of(Encoded encoded, std::size_t face) {
    return face < encoded.size() && !encoded[face].fault ? &encoded[face].code : nullptr;
  }

  LINEAMENT_FUNCTION void advance(const std::vector<SeenFace>& faces, Encoded encoded, double seconds,
                                  detail::AskGallery ask);
  LINEAMENT_FUNCTION Identification name(Track& track, detail::AskGallery ask) const;
  LINEAMENT_FUNCTION void announce(Track& track, const Identification& identity);
  LINEAMENT_FUNCTION void end_tracks(detail::FunctionRef<bool(const Sighting&)> is_over);

  /// The track of each face. The most alike go first, among those that have moved by under two of their
  /// widths.
  [[nodiscard]] LINEAMENT_FUNCTION std::vector<std::optional<std::size_t>> pair_up(
      const std::vector<SeenFace>& faces, Encoded encoded) const;

  /// A face must look like the last of its track, or somebody who took another's place would take their name.
  LINEAMENT_FUNCTION static std::optional<double> continuity(const Track& track, const SeenFace& face,
                                                             const EmbeddingTemplate* code);

  /// A unit vector of the face's fine detail, which changes little from one frame to the next.
  LINEAMENT_FUNCTION static Plane<float> detail_of(const Image& aligned);

  TrackerOptions options_;
  std::vector<Track> tracks_;
  std::vector<TrackedFace> faces_;
  std::vector<TrackEvent> events_;
  Index frame_ = 0;
  Index started_ = 0;
};

#if LINEAMENT_DEFINITIONS
void Tracker::advance(const std::vector<SeenFace>& faces, Encoded encoded, double seconds,
                      detail::AskGallery ask) {
  faces_.clear();
  events_.clear();
  if (options_.longest_gap)
    end_tracks([&](const Sighting& last) { return seconds - last.seconds > options_.longest_gap; });
  const std::vector<std::optional<std::size_t>> owners = pair_up(faces, encoded);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Sighting now{frame_, seconds, faces[i].place.box};
    Track& track = owners[i] ? tracks_[*owners[i]] : tracks_.emplace_back(Track{started_++, now});
    track.last = now;
    track.aligned = faces[i].aligned;
    ++track.frames;
    track.answers.add(faces[i].identity, options_.memory);
    if (const EmbeddingTemplate* const code = code_of(encoded, i)) track.pooled.add(*code, options_.memory);
    faces_.push_back({track.number, faces[i].place, name(track, ask)});
    announce(track, faces_.back().identity);
  }
  end_tracks([&](const Sighting& last) { return frame_ - last.frame > options_.patience; });
  ++frame_;
}

Identification Tracker::name(Track& track, detail::AskGallery ask) const {
  Identification identity = track.answers.answer(track.earned);
  if (identity.person) return identity;
  // A name that has lapsed must be earned again.
  track.earned = track.pooled.empty() ? track.answers.majority(options_.memory)
                                      : track.pooled.name(ask, options_.memory);
  return track.answers.answer(track.earned);
}

void Tracker::announce(Track& track, const Identification& identity) {
  if (track.frames < options_.least_frames) return;
  if (track.frames == options_.least_frames)
    events_.push_back({TrackEvent::Kind::arrived, track.number, track.first});
  if (!identity.person || identity.person == track.announced) return;
  track.announced = identity.person;
  events_.push_back({TrackEvent::Kind::named, track.number, track.last, track.announced});
}

void Tracker::end_tracks(detail::FunctionRef<bool(const Sighting&)> is_over) {
  for (const Track& track : tracks_) {
    if (is_over(track.last) && track.frames >= options_.least_frames)
      events_.push_back({TrackEvent::Kind::left, track.number, track.last, track.announced});
  }
  std::erase_if(tracks_, [&](const Track& track) { return is_over(track.last); });
}

std::vector<std::optional<std::size_t>> Tracker::pair_up(const std::vector<SeenFace>& faces,
                                                         Encoded encoded) const {
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t track = 0; track < tracks_.size(); ++track) {
    const Similarity before = pose_of(tracks_[track].last.box);
    for (std::size_t face = 0; face < faces.size(); ++face) {
      if ((pose_of(faces[face].place.box).origin - before.origin).length() > 2 * before.scale()) continue;
      if (const std::optional<double> score = continuity(tracks_[track], faces[face], code_of(encoded, face)))
        pairs.emplace_back(*score, track, face);
    }
  }
  std::ranges::sort(pairs, std::greater{});
  std::vector<std::optional<std::size_t>> owners(faces.size());
  for (const auto& [score, track, face] : pairs) {
    if (!owners[face] && std::ranges::find(owners, std::optional(track)) == owners.end())
      owners[face] = track;
  }
  return owners;
}

std::optional<double> Tracker::continuity(const Track& track, const SeenFace& face,
                                          const EmbeddingTemplate* code) {
  if (!track.pooled.empty() && code != nullptr) {
    const double score = track.pooled.similarity(*code);
    return score >= 0.5 ? std::optional(score) : std::nullopt;  // strangers at one camera seldom reach this
  }
  const Plane<float> before = detail_of(*track.aligned);
  const auto score =
      static_cast<double>(kernels::dot(before.data(), detail_of(face.aligned).data(), before.size()));
  return score >= 0.75 ? std::optional(score) : std::nullopt;
}

Plane<float> Tracker::detail_of(const Image& aligned) {
  const Image face =
      Framing::loose().is_shape_of(aligned.size()) ? reframed(aligned, Framing::loose(), Framing{}) : aligned;
  Plane<float> detail = LocalContrast{0.5, 1.5}.filter(resampled(to_grey(face), {32, 32}));
  kernels::normalise(detail.data(), detail.size());
  return detail;
}
#endif

}  // namespace lineament
