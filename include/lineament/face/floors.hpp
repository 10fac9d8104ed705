// Calibration speaks for the cameras of training. Photos that are enrolled later may come from another, whose
// look they share with all of its strangers. That shrinks every gap to a perfect score alike, and so shows in
// how close the newcomer's own photos are.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/judge.hpp>
#include <lineament/gallery/roster.hpp>
#include <lineament/match/top_k.hpp>

namespace lineament::detail {

template <class Batch>
void require_enrollable(const Batch& samples, Index i, std::string_view name,
                        const Calibration& calibration) {
  require(!samples.blank(i) && !samples.noise(i), "cannot enrol sample ", i + 1, " of \"", name,
          "\": it is one flat tone, or noise");
  require(samples.side(i) >= calibration.least_side(), "cannot enrol sample ", i + 1, " of \"", name,
          "\": small strangers would match a photo of ", samples.side(i),
          " pixels a side; use one of at least ", calibration.least_side(), " pixels");
}

/// An enrolment that is about to be made. `albums` has the photos of each of the `people`.
struct Newcomers {
  Roster::Changes& people;
  const Calibration& calibration;
  const ImageBatch& photos;
  const Groups& albums;
};

/// Sets what each newcomer must score once their photos are enrolled. Further photos can only lower a floor,
/// and somebody who was in the fit never gets one. It is for matchers like the cosine. The constants are on
/// the scale of the tails.
template <class Model>
void set_floors(const Model& model, Newcomers& newcomers, const Execution& policy) {
  Roster::Changes& people = newcomers.people;
  const ImageBatch& photos = newcomers.photos;
  const Groups& albums = newcomers.albums;
  constexpr double leeway =
      0.65;  // a match may have about twice the gap that the photos have among themselves
  constexpr double steady = 2.2;     // what is assumed of a lone photo
  constexpr double steadiest = 2.6;  // closer photos are near copies, which say no more
  const ScoreScale scale = newcomers.calibration.tails().scale;
  if (!newcomers.calibration.can_name() || scale.perfect != 1) return;

  // In a copy of the model, the first photo of each newcomer with several stands for a person of its own.
  std::vector<Index> firsts;
  for (std::size_t i = 0; i < albums.size(); ++i) {
    if (people[i].first >= model.people() && albums[i].size() > 1) firsts.push_back(albums[i].front());
  }
  std::optional<Model> trial;
  if (!firsts.empty())
    trial.emplace(model).enrol(photos.select(firsts), numbers_from(model.people(), std::ssize(firsts)),
                               policy);

  Index stand_in = model.people();
  auto album = albums.begin();
  for (auto& [number, person] : people) {
    const auto mean_against = [&](const Model& holder, Index owner, Index first) {
      const auto some = album->begin() + first;
      const auto scores = lineament::score_of(
          holder, owner, photos.select({some, some + std::min<Index>(album->end() - some, 16)}), policy);
      double sum = 0;
      for (Index j = 0; j < scores.cols(); ++j) sum += scale.stretch(static_cast<double>(scores(0, j)));
      return sum / static_cast<double>(scores.cols());
    };
    const auto floor_at = [&](double closeness) {
      return scale.restore(std::min(closeness, steadiest) - leeway);
    };
    if (number >= model.people()) {
      person.floor = floor_at(album->size() > 1 ? mean_against(*trial, stand_in++, 1) : steady);
    } else if (person.floor) {
      person.floor = std::min(*person.floor, floor_at(mean_against(model, number, 0)));
    }
    ++album;
  }
}

template <SelfJudging Model>
void set_floors(const Model& model, Newcomers& newcomers, const Execution& policy) {
  model.set_floors(newcomers, policy);
}

}  // namespace lineament::detail
