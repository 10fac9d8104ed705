// Trains a face detector, with the hard negatives mined from random views of the backgrounds.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/progress.hpp>
#include <lineament/core/stop_token.hpp>
#include <lineament/detect/augmentation.hpp>
#include <lineament/detect/boosting.hpp>
#include <lineament/detect/face_detector.hpp>
#include <lineament/image/orientation.hpp>

namespace lineament {

/// The options of `train_detector`.
struct DetectorOptions {
  Boosting windows{.stages = 44, .loss = 0.0025};                 ///< For the cascade that proposes faces.
  Boosting verifier{.stages = 112, .loss = 0.0001, .rate = 0.2};  ///< For the cascade that judges them.

  /// Random augmentations of each face.
  Index augmentations = 8;

  /// When half of the hard negatives have been rejected, they are made up to this many again, from at most
  /// so many views of the backgrounds.
  Index negatives = 120'000;
  Index views = 40'000;  ///< The most views in one round of mining.

  /// False faces in a megapixel of the held-out backgrounds.
  double false_faces = 0.05;

  std::uint64_t seed = 0;
  OnProgress progress{};
  StopToken stop{};
};

namespace detail {

/// The last eighth of the faces and of the backgrounds is held out, to set the thresholds.
class DetectorTrainer {
 public:
  DetectorTrainer(const Landmarks& landmarks, std::span<const MarkedFace> faces,
                  std::span<const Image> backgrounds, const DetectorOptions& options, const Execution& policy)
      : landmarks_(landmarks),
        faces_(faces),
        backgrounds_(backgrounds),
        options_(options),
        policy_(policy),
        random_(options.seed) {
    require(faces.size() >= 8 && backgrounds.size() >= 8, "expected at least 8 faces and 8 backgrounds, got ",
            faces.size(), " and ", backgrounds.size());
    require(
        options.augmentations >= 1 && options.negatives >= 1 && options.views >= 1 && options.false_faces > 0,
        "expected at least 1 example, negative and view, and a rate of false faces above 0");
    for (const MarkedFace& face : faces)
      require(face.points.size() == landmarks.mean().size(), "expected ", landmarks.mean().size(),
              " points on each face, got ", face.points.size());
  }

  FaceDetector train() {
    const WindowDetector windows(grow(
        "windows", options_.windows, WindowDetector::window,
        [&](const MarkedFace& example, Random& random) { return window_on(example, random); },
        [](const Cascade& cascade, const Image& view, Random& random) {
          return false_windows(cascade, view, random);
        }));
    const Cascade verifier = grow(
        "verifier", options_.verifier, RectifiedFace::window,
        [&](const MarkedFace& example, Random& random) { return rectified(example, random); },
        [&](const Cascade& cascade, const Image& view, Random& /*random*/) {
          return false_faces(windows, cascade, view);
        });
    return {windows, landmarks_, verifier, threshold_for({windows, landmarks_, verifier, 0})};
  }

 private:
  using Windows = std::vector<Window>;

  template <class T>
  static std::span<T> fitted(std::span<T> all) {
    return all.first(all.size() - all.size() / 8);
  }

  template <class T>
  static std::span<T> held_out(std::span<T> all) {
    return all.last(all.size() / 8);
  }

  /// Joins what make(i, a generator of its own) gives.
  template <class Make>
  auto gather(Index count, const Make& make) {
    const std::uint64_t seed = random_.bits();
    std::invoke_result_t<Make, Index, Random&> all;
    for (auto& some : policy_.collect(count, [&](Index i) {
           Random random = Random::numbered(seed, i);
           return make(i, random);
         })) {
      std::ranges::move(some, std::back_inserter(all));
    }
    return all;
  }

  template <class Positive, class Negatives>
  Cascade grow(std::string_view step, const Boosting& boosting, Index side, const Positive& positive,
               const Negatives& negatives) {
    const auto examples_of = [&](std::span<const MarkedFace> faces) {
      return gather(std::ssize(faces) * options_.augmentations, [&](Index i, Random& random) {
        const MarkedFace& face = at(faces, i / options_.augmentations);
        return positive(augmented(face, landmarks_.pose(face.points), Random(random.bits())), random);
      });
    };
    Windows faces = examples_of(fitted(faces_));
    Booster booster(boosting, side, std::move(faces), examples_of(held_out(faces_)), policy_);
    Index mined = 0;
    for (Index stage = 0; stage < boosting.stages; ++stage) {
      if (options_.progress) options_.progress({step, stage, boosting.stages});
      if (2 * booster.others() <= mined) {
        const Index together = std::min<Index>(options_.views, 200);
        for (Index views = 0; views < options_.views && booster.others() < options_.negatives;
             views += together)
          booster.add_others(gather(together, [&](Index /*i*/, Random& random) {
            return negatives(booster.cascade(), clutter(random), random);
          }));
        mined = booster.others();
      }
      if (booster.others() == 0 || booster.faces() == 0) break;
      booster.add_stage(random_);
    }
    return booster.cascade();
  }

  Image clutter(Random& random) const {
    const auto any = [&](auto all) -> auto& { return at(all, random.below(std::ssize(all))); };
    if (random.below(5) == 0) return background_patch(any(fitted(faces_)), random);
    // The larger of two, as it has more to show.
    const Image& one = any(fitted(backgrounds_));
    const Image& other = any(fitted(backgrounds_));
    return background_patch(one.size().area() > other.size().area() ? one : other, random);
  }

  /// The face as the nearest window of a scan would hold it.
  Windows window_on(const MarkedFace& example, Random& random) const {
    constexpr Index margin = 6;
    constexpr Index side = 2 * (WindowDetector::window + 2 * margin);
    const Similarity pose = landmarks_.pose(example.points);
    const double step = pose.scale() / WindowDetector::face * std::exp2(random.uniform(-0.14, 0.14));
    const Similarity place =
        Similarity::of(pose.origin + step * Point{random.uniform(-1, 1), random.uniform(-1, 1)}, step);
    const Plane<float> view =
        Cutout(example.image, bounds_of(example.image), 1.2 / step).view(place, {side, side});
    return {Channels(random.below(2) == 0 ? view : view.rowwise().reverse())
                .window(margin, margin, WindowDetector::window)};
  }

  /// A few of each scale's.
  static Windows false_windows(const Cascade& cascade, const Image& view, Random& random) {
    const auto some = [&](const Channels& channels, Size level) {
      std::vector<Cascade::Hit> hits = cascade.scan(channels);
      Windows windows;
      for (Index wanted = 1 + level.area() / 8000; wanted > 0 && !hits.empty(); --wanted, hits.pop_back()) {
        std::swap(at(hits, random.below(std::ssize(hits))), hits.back());
        windows.push_back(channels.window(hits.back().x, hits.back().y, cascade.side()));
      }
      return windows;
    };
    return WindowDetector::at_every_scale(view, {}, some, {});
  }

  /// Nothing if the landmarks miss the face.
  Windows rectified(const MarkedFace& example, Random& random) const {
    const Similarity error = Similarity::of({random.uniform(-0.06, 0.06), random.uniform(-0.06, 0.06)},
                                            std::exp2(random.uniform(-0.2, 0.2)));
    const RectifiedFace face(example.image, box_of(pose_of(example.box) * error), landmarks_);
    if (!face.held() || overlap(box_of(face.pose()), example.box) < 0.6) return {};
    return {face.cells(random.below(2) == 0)};
  }

  [[nodiscard]] Windows false_faces(const WindowDetector& windows, const Cascade& verifier,
                                    const Image& view) const {
    Windows found;
    for (const Detection& candidate : windows.candidates(view, {}, {})) {
      const RectifiedFace face(view, candidate.box, landmarks_);
      if (!face.held()) continue;
      if (Window cells = face.cells(false); verifier.sum(cells)) found.push_back(std::move(cells));
    }
    return found;
  }

  /// Each held-out background is seen at several sizes and every quarter turn.
  double threshold_for(const FaceDetector& unthresholded) {
    const std::span<const Image> images = held_out(backgrounds_);
    constexpr Index ways = 16;
    const auto zoom = [](Index way) { return std::exp2(static_cast<double>(way) / ways - 0.5); };
    std::vector<double> sums = gather(std::ssize(images) * ways, [&](Index i, Random& /*random*/) {
      const Image& image = at(images, i / ways);
      std::vector<double> found;
      const Image view = upright(to_image(grey_at(image, zoomed(image.size(), zoom(i % ways)))),
                                 static_cast<int>(i % 8 + 1));
      for (const Detection& face : unthresholded.possible_faces(view, {}))
        found.push_back(face.score * FaceDetector::unit);
      return found;
    });
    double megapixels = 0;
    for (Index i = 0; i < std::ssize(images) * ways; ++i)
      megapixels += static_cast<double>(zoomed(at(images, i / ways).size(), zoom(i % ways)).area()) / 1e6;
    std::ranges::sort(sums, std::greater{});
    const double allowed = options_.false_faces * megapixels;
    if (allowed < static_cast<double>(sums.size())) return sums[static_cast<std::size_t>(allowed)];
    return -1e6;  // below any sum, as the cascades' own thresholds are enough
  }

  const Landmarks& landmarks_;
  std::span<const MarkedFace> faces_;
  std::span<const Image> backgrounds_;
  const DetectorOptions& options_;
  const Execution& policy_;
  Random random_;
};

}  // namespace detail

/// The faces have the points that `landmarks` finds, and no background has a face.
inline FaceDetector train_detector(const Landmarks& landmarks, std::span<const MarkedFace> faces,
                                   std::span<const Image> backgrounds, const DetectorOptions& options = {},
                                   const Execution& policy = {}) {
  const Execution stoppable = policy.until(options.stop);
  return detail::DetectorTrainer(landmarks, faces, backgrounds, options, stoppable).train();
}

}  // namespace lineament
