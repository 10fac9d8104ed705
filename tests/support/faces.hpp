// Drawn faces that the recognisers' tests share.
#pragma once

#include <algorithm>
#include <vector>

#include <lineament/gallery/results.hpp>
#include <lineament/testing/drawn_faces.hpp>

namespace faces {

inline constexpr lineament::Size size{46, 56};

inline lineament::Faces draw(lineament::testing::DrawnFaces set) {
  set.size = size;
  return set.draw();
}

inline const lineament::Faces& staff() {
  static const auto drawn = draw({.people = 20, .photos = 4});
  return drawn;
}

/// Other photos of the staff.
inline const lineament::Faces& probes() {
  static const auto drawn = draw({.people = 20, .photos = 2, .first_photo = 10});
  return drawn;
}

inline const lineament::Faces& strangers() {
  static const auto drawn = draw({.people = 200, .photos = 1, .first_person = 1000});
  return drawn;
}

inline lineament::Faces reduced(lineament::Faces set, lineament::Index side) {
  for (lineament::Image& image : set.samples)
    image = lineament::to_image(lineament::resampled(lineament::to_grey(image), {side, side}));
  return set;
}

/// Shares of the probes, from 0 to 1.
struct Tally {
  double ranked_first = 0;
  double named = 0;
  double misnamed = 0;

  Tally(const std::vector<lineament::Identification>& results, const std::vector<std::string>& truth) {
    const double each = 1 / static_cast<double>(truth.size());
    for (std::size_t i = 0; i < truth.size(); ++i) {
      if (results.at(i).candidates.at(0).person == truth[i]) ranked_first += each;
      if (results[i].person) (results[i].person == truth[i] ? named : misnamed) += each;
    }
  }
};

template <class Gallery, class Labelled>
Tally tally(const Gallery& gallery, const Labelled& probes) {
  return {gallery.identify(probes.samples), probes.people};
}

/// The share of the probes that `verify` takes for this person.
template <class Gallery>
double share_verified(const Gallery& gallery, const std::string& name, const lineament::Faces& probes) {
  const auto results = gallery.verify(name, probes.samples);
  return static_cast<double>(
             std::ranges::count(results, lineament::Verdict::match, &lineament::Verification::verdict)) /
         static_cast<double>(results.size());
}

}  // namespace faces
