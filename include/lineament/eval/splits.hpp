// Dividing labelled samples into some to train on and others to test with.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <lineament/core/columns.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/core/random.hpp>
#include <lineament/face/faces.hpp>

namespace lineament {

/// The numbers of the samples on each side, in rising order.
struct Split {
  std::vector<Index> train;  ///< To train on.
  std::vector<Index> test;   ///< To test with.
};

/// What a split keeps apart.
enum class SplitBy {
  image,   // each person is on both sides; one with a single photo is only trained on
  person,  // nobody is on both sides
};

namespace detail {

/// tested(place, count) says whether the item at that place among `count` shuffled ones is to be tested: a
/// person among all people, or a photo among that person's. `turn` numbers the photos across people.
template <class Tested>
Split split_where(Labels labels, SplitBy by, std::uint64_t seed, const Tested& tested) {
  Random random(seed);
  Groups people = members_of(labels);
  random.shuffle(people);
  Split split;
  Index turn = 0;
  for (Index person = 0; person < std::ssize(people); ++person) {
    std::vector<Index>& photos = at(people, person);
    random.shuffle(photos);
    const Index count = std::ssize(photos);
    for (Index i = 0; i < count; ++i) {
      const bool test = by == SplitBy::person ? tested(person, std::ssize(people), person)
                                              : count > 1 && tested(i, count, turn++);
      (test ? split.test : split.train).push_back(at(photos, i));
    }
  }
  std::sort(split.train.begin(), split.train.end());
  std::sort(split.test.begin(), split.test.end());
  return split;
}

}  // namespace detail

/// About that share of each person's photos, or of the people, is tested; at least one is on each side.
inline Split hold_out(Labels labels, double test_share, SplitBy by = SplitBy::image, std::uint64_t seed = 0) {
  detail::require(test_share > 0 && test_share < 1, "expected a share between 0 and 1, got ", test_share);
  return detail::split_where(labels, by, seed, [&](Index place, Index count, Index /*turn*/) {
    return place < std::min<Index>(std::max<Index>(std::lround(test_share * static_cast<double>(count)), 1),
                                   count - 1);
  });
}

/// Each sample that can be tested is tested in just one of the folds.
inline std::vector<Split> k_fold(Labels labels, Index folds, SplitBy by = SplitBy::image,
                                 std::uint64_t seed = 0) {
  detail::require(folds >= 2 && folds <= std::ssize(labels), "expected from 2 folds to one for each of ",
                  labels.size(), " samples, got ", folds);
  std::vector<Split> splits;
  for (Index fold = 0; fold < folds; ++fold) {
    splits.push_back(detail::split_where(labels, by, seed, [&](Index /*place*/, Index /*count*/, Index turn) {
      return turn % folds == fold;
    }));
  }
  return splits;
}

/// A copy of the chosen samples, with their names. Throws `InputError` for a number out of range.
template <class Samples>
Labelled<Samples> subset(const Labelled<Samples>& all, const std::vector<Index>& chosen) {
  Labelled<Samples> some;
  Index count = 0;
  if constexpr (ImageRange<Samples>) {
    some.framing = all.framing;
    count = std::ssize(all.samples);
  } else {
    count = all.samples.cols();
  }
  for (const Index i : chosen) {
    detail::require(i >= 0 && i < std::min(count, std::ssize(all.people)), "expected one of ", count,
                    " named samples, got number ", i);
    some.people.push_back(detail::at(all.people, i));
    if (i < std::ssize(all.sources)) some.sources.push_back(detail::at(all.sources, i));
    if constexpr (ImageRange<Samples>) some.samples.push_back(detail::at(all.samples, i));
  }
  if constexpr (!ImageRange<Samples>) some.samples = select_columns(all.samples, chosen);
  return some;
}

/// Adds the probes to the faces, and gives the split between the two.
inline Split join_for_testing(Faces& faces, const Faces& probes) {
  const Index before = std::ssize(faces.people);
  faces.sources.resize(faces.people.size());
  faces.samples.insert(faces.samples.end(), probes.samples.begin(), probes.samples.end());
  faces.people.insert(faces.people.end(), probes.people.begin(), probes.people.end());
  faces.sources.insert(faces.sources.end(), probes.sources.begin(), probes.sources.end());
  faces.sources.resize(faces.people.size());
  return {detail::numbers_from(0, before), detail::numbers_from(before, std::ssize(probes.people))};
}

}  // namespace lineament
