// Visits to a camera, simulated from still photos.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include <lineament/detect/given.hpp>
#include <lineament/face/tracker.hpp>
#include <lineament/gallery/names.hpp>
#include <lineament/image/cutout.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/recipes/standard.hpp>

struct VisitTally {
  lineament::Index visits = 0;
  lineament::Index named = 0;          // a known person rightly, or a stranger at all
  lineament::Index in_some_frame = 0;  // for strangers: had any single frame been enough
  lineament::Index tracks = 0;
};

/// Each visit has a gallery of its own, of 8 people with 3 photos each. Its frames show the visitor's photos
/// in turn, 20 frames each, while the face drifts, leans and changes its size, light, focus and noise.
class Visits {
  using Index = lineament::Index;

 public:
  /// Each photo has a dominant face. They must outlive it.
  explicit Visits(const lineament::Faces& photos)
      : photos_(photos), people_(lineament::members_of(lineament::number_people(photos.people))) {
    std::erase_if(people_, [](const std::vector<Index>& own) { return own.size() < 5; });
    for (const lineament::Image& photo : photos.samples)
      boxes_.push_back(lineament::dominant(lineament::face_detector().detect(photo)).box);
  }

  [[nodiscard]] VisitTally run(bool known, Index visits, Index frames,
                               const lineament::Execution& policy) const {
    VisitTally total;
    for (const VisitTally& one :
         policy.collect(visits, [&](Index number) { return visit(known, number, frames); }))
      total = {total.visits + 1, total.named + one.named, total.in_some_frame + one.in_some_frame,
               total.tracks + one.tracks};
    return total;
  }

 private:
  [[nodiscard]] VisitTally visit(bool known, Index number, Index frames) const {
    namespace lm = lineament;
    using lm::detail::at;
    lm::Random random = lm::Random::numbered(0, number);
    const std::vector<Index> order = random.permutation(std::ssize(people_));
    auto gallery = lm::empty_gallery();
    for (Index k = 0; k < 8 * Index{3}; ++k) {
      const Index i = at(at(people_, at(order, k / 3)), k % 3);
      gallery.enrol(at(photos_.people, i),
                    lm::portrait(at(photos_.samples, i), lm::Framing::loose(), lm::Boxes{{at(boxes_, i)}}));
    }
    const std::vector<Index>& own = at(people_, at(order, known ? 0 : 8));
    const auto counts = [&](const std::optional<std::string>& name) {
      return known ? name == at(photos_.people, own.front()) : name.has_value();
    };

    VisitTally tally{1};
    lm::Tracker tracker({.patience = 25});
    const Index first = random.below(std::ssize(own));
    const double phase = random.uniform(0, 2 * std::numbers::pi);
    for (Index frame = 0; frame < frames; ++frame) {
      const lm::Image image = frame_of(at(own, 3 + (first + frame / 20) % (std::ssize(own) - 3)),
                                       phase + 0.05 * static_cast<double>(frame), random);
      for (const lm::TrackEvent& event : tracker.watch(gallery, image))
        tally.tracks += Index{event.kind == lm::TrackEvent::Kind::arrived};
      for (const lm::TrackedFace& face : tracker.faces()) {
        if (counts(face.identity.person)) tally.named = 1;
        if (face.identity.person || face.identity.verdict == lm::Verdict::unconfirmed)
          tally.in_some_frame = 1;
      }
    }
    return tally;
  }

  [[nodiscard]] lineament::Image frame_of(Index photo, double time, lineament::Random& random) const {
    namespace lm = lineament;
    const lm::Image& source = lm::detail::at(photos_.samples, photo);
    const lm::Similarity face = pose_of(lm::detail::at(boxes_, photo));
    const double width = 55 + 20 * std::sin(time);
    const lm::Similarity view =
        face * lm::Similarity::of({0.15 * std::sin(2 * time), 0.1 * std::cos(3 * time)}, 1 / width,
                                  0.2 * std::sin(2.5 * time));
    lm::Plane<float> plane = lm::Cutout(source, bounds_of(source), 1 / view.scale()).view(view, {128, 128});
    plane = lm::Smooth{random.uniform(0.3, 1.3)}.filter(plane) *
            static_cast<float>(0.85 + 0.25 * std::cos(1.7 * time));
    return lm::to_image<float>(plane +
                               static_cast<float>(random.uniform(0.005, 0.03)) * random.normal(128, 128));
  }

  const lineament::Faces& photos_;
  lineament::Groups people_;
  std::vector<lineament::Box> boxes_;
};
