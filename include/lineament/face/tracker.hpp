// Follows faces from frame to frame, and names each track by its recent frames together.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/face/photos.hpp>
#include <lineament/image/lighting.hpp>

namespace lineament {

/// The options of a `Tracker`.
struct TrackerOptions {
  /// How many of its last frames a track weighs.
  Index memory = 10;

  /// A track ends when its face has been missing for more frames than this.
  Index patience = 5;
};

/// A face in the latest frame, as its track sees it.
struct TrackedFace {
  Index track = 0;          // counted from 0, and never used again
  Detection place;          ///< Where it is now.
  Identification identity;  ///< By the track's recent frames together.
};

namespace detail {

/// What a track's recent frames say.
class TrackHistory {
 public:
  /// A name is given once it leads the mean scores and most frames match it, so one lucky frame of a stranger
  /// gives none. It is kept while it leads and any frame still matches it.
  Identification add(Identification now, Index memory) {
    frames_.push_back(now);
    if (std::ssize(frames_) > memory) frames_.pop_front();
    for (Candidate& candidate : now.candidates) candidate.score = mean_score(candidate.person);
    std::ranges::stable_sort(now.candidates, std::greater{}, &Candidate::score);

    const auto leader = now.candidates.empty() ? std::nullopt : std::optional(now.candidates.front().person);
    const Index matches = std::ranges::count(frames_, leader, &Identification::person);
    const bool named =
        leader && (leader == name_ ? matches > 0
                                   : 2 * matches > std::max(std::ssize(frames_), std::min<Index>(memory, 2)));
    now.person = name_ = named ? leader : std::nullopt;
    if (named || now.verdict == Verdict::match) now.verdict = named ? Verdict::match : Verdict::unconfirmed;
    return now;
  }

 private:
  /// A frame that does not list the person counts with its last candidate's score.
  [[nodiscard]] double mean_score(const std::string& person) const {
    double sum = 0;
    for (const Identification& frame : frames_) {
      if (!frame.candidates.empty())
        sum += std::ranges::find(frame.candidates.begin(), frame.candidates.end() - 1, person,
                                 &Candidate::person)
                   ->score;
    }
    return sum / static_cast<double>(frames_.size());
  }

  std::deque<Identification> frames_;
  std::optional<std::string> name_;
};

/// A unit vector of the face's fine detail, which changes little from one frame to the next.
inline Plane<float> appearance_of(const Image& aligned) {
  const Image face =
      Framing::loose().is_shape_of(aligned.size()) ? reframed(aligned, Framing::loose(), Framing{}) : aligned;
  Plane<float> appearance = LocalContrast{0.5, 1.5}.filter(resampled(to_grey(face), {32, 32}));
  kernels::normalise(appearance.data(), appearance.size());
  return appearance;
}

}  // namespace detail

/// One for each camera. Its memory does not grow with the number of frames.
class Tracker {
 public:
  /// Throws `InputError` for options out of range.
  explicit Tracker(TrackerOptions options = {}) : options_(options) {
    detail::require(options.memory >= 1 && options.patience >= 0,
                    "expected a memory of at least 1 and a patience of at least 0, got ", options.memory,
                    " and ", options.patience);
  }

  /// Takes the faces of the next frame, as `identify_faces` gives them, and returns them in the same order.
  std::vector<TrackedFace> update(const std::vector<SeenFace>& faces) {
    std::vector<Plane<float>> appearance;
    for (const SeenFace& face : faces) appearance.push_back(detail::appearance_of(face.aligned));
    std::vector<std::optional<std::size_t>> owners = pair_up(faces, appearance);

    std::vector<TrackedFace> tracked;
    for (std::size_t i = 0; i < faces.size(); ++i) {
      Track& track = owners[i] ? tracks_[*owners[i]] : tracks_.emplace_back(Track{.number = started_++});
      track.box = faces[i].place.box;
      track.appearance = std::move(appearance[i]);
      track.seen = frame_;
      tracked.push_back(
          {track.number, faces[i].place, track.history.add(faces[i].identity, options_.memory)});
    }
    std::erase_if(tracks_, [&](const Track& track) { return frame_ - track.seen > options_.patience; });
    ++frame_;
    return tracked;
  }

 private:
  /// A face must look like the last of its track, or somebody who took another's place would take their name.
  static constexpr float least_likeness = 0.75F;

  struct Track {
    Index number = 0;
    Index seen = 0;
    Box box{};
    Plane<float> appearance{};
    detail::TrackHistory history{};
  };

  /// The track of each face. The most alike go first, among those that have moved by under two of their
  /// widths.
  [[nodiscard]] std::vector<std::optional<std::size_t>> pair_up(
      const std::vector<SeenFace>& faces, const std::vector<Plane<float>>& appearance) const {
    std::vector<std::tuple<float, std::size_t, std::size_t>> pairs;
    for (std::size_t track = 0; track < tracks_.size(); ++track) {
      const Similarity before = pose_of(tracks_[track].box);
      for (std::size_t face = 0; face < faces.size(); ++face) {
        if ((pose_of(faces[face].place.box).origin - before.origin).length() > 2 * before.scale()) continue;
        const float likeness =
            kernels::dot(appearance[face].data(), tracks_[track].appearance.data(), appearance[face].size());
        if (likeness >= least_likeness) pairs.emplace_back(likeness, track, face);
      }
    }
    std::ranges::sort(pairs, std::greater{});
    std::vector<std::optional<std::size_t>> owners(faces.size());
    for (const auto& [likeness, track, face] : pairs) {
      if (!owners[face] && std::ranges::find(owners, std::optional(track)) == owners.end())
        owners[face] = track;
    }
    return owners;
  }

  TrackerOptions options_;
  std::vector<Track> tracks_;
  Index frame_ = 0;
  Index started_ = 0;
};

}  // namespace lineament
