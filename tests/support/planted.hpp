// Mistakes that are planted in a training set, for the audit to find.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <lineament/face/audit.hpp>

/// In each round, everybody of one half of the people gets one photo of somebody in the other half, who is
/// not enrolled.
inline double share_of_bystanders_found(const lineament::Faces& clean, lineament::Index rounds) {
  namespace lm = lineament;
  using lm::detail::at;
  const lm::Groups people = lm::members_of(lm::number_people(clean.people));
  const lm::Index half = std::ssize(people) / 2;
  lm::Random random(0);
  lm::Index missed = 0;
  for (lm::Index round = 0; round < rounds; ++round) {
    const std::vector<lm::Index> order = random.permutation(std::ssize(people));
    lm::Faces planted{.framing = clean.framing};
    for (lm::Index k = 0; k < half; ++k) {
      std::vector<lm::Index> folder = at(people, at(order, k));
      const std::vector<lm::Index>& other = at(people, at(order, half + k));
      folder.push_back(at(other, random.below(std::ssize(other))));
      for (const lm::Index i : folder) {
        planted.samples.push_back(at(clean.samples, i));
        planted.people.push_back(at(clean.people, folder.front()));
        planted.sources.emplace_back(i == folder.back() ? "bystander" : "own");
      }
    }
    missed += std::ranges::count(lm::audited(std::move(planted)).sources, "bystander");
  }
  return 1 - static_cast<double>(missed) / static_cast<double>(rounds * half);
}
