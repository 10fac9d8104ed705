// Calibration speaks for the cameras of training. Photos that are enrolled later may come from another
// camera, whose look they share with all of its strangers. That shrinks every gap to a perfect score alike,
// so it also shows in how close the newcomer's own photos are. A floor asks a probe to be nearly as close.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <lineament/gallery/decision.hpp>

namespace lineament::detail {

/// The first photo of each newcomer who has several.
inline std::vector<Index> first_photos(const EnrolmentPlan& plan, Index known) {
  std::vector<Index> firsts;
  for (std::size_t i = 0; i < plan.people.size(); ++i) {
    if (plan.people[i].first >= known && plan.samples[i].size() > 1)
      firsts.push_back(plan.samples[i].front());
  }
  return firsts;
}

/// `closeness` is that of a person's photos among themselves, as -log(1 - score).
inline double floor_at(double closeness) {
  constexpr double leeway = 0.65;    // a match may have about twice the gap that the photos have
  constexpr double steadiest = 2.6;  // closer photos are near copies, which say no more
  return ScoreScale{1}.restore(std::min(closeness, steadiest) - leeway);
}

/// A lone photo is assumed to be of a steady camera.
inline double lone_floor() { return floor_at(2.2); }

/// Further photos can only lower a floor, and somebody who was in the fit never gets one.
/// score_of(person, photos) scores against one of the `known` people, or after them against each of
/// `first_photos`.
template <class Scalar>
void set_floors(EnrolmentPlan& plan, Index known,
                FunctionRef<Matrix<Scalar>(Index, const std::vector<Index>&)> score_of) {
  const ScoreScale scale{1};
  Index stand_in = known;
  auto photos = plan.samples.begin();
  for (auto& [number, person] : plan.people) {
    const auto closeness = [&](Index owner, Index skipped) {
      const auto first = photos->begin() + skipped;
      const Matrix<Scalar> scores =
          score_of(owner, {first, first + std::min<Index>(photos->end() - first, 16)});
      double sum = 0;
      for (Index j = 0; j < scores.cols(); ++j) sum += scale.stretch(static_cast<double>(scores(0, j)));
      return sum / static_cast<double>(scores.cols());
    };
    if (number >= known) {
      person.floor = photos->size() > 1 ? floor_at(closeness(stand_in++, 1)) : lone_floor();
    } else if (person.floor) {
      person.floor = std::min(*person.floor, floor_at(closeness(number, 0)));
    }
    ++photos;
  }
}

}  // namespace lineament::detail
