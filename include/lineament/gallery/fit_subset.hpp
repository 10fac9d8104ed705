// Which training samples a fit may see. The rest are only enrolled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <lineament/calibration/refit.hpp>
#include <lineament/core/labels.hpp>
#include <lineament/gallery/person.hpp>

namespace lineament::detail {

class FitSubset {
 public:
  /// What one fit takes, and who is enrolled in it.
  struct Fold {
    /// Places within the subset, and their labels.
    Selection fitted;
    /// Numbers of training samples, and their labels.
    Selection enrolled;
    /// Whether the enrolled samples are the first of the fitted ones.
    bool enrols_fitted;
  };

  /// Up to `most` of the members' samples, and as many of the strangers' if they join the fit.
  FitSubset(const Population& everybody, Index most) : everybody_(everybody) {
    require(most >= 100, "expected a limit of at least 100 samples to fit to, got ", most);
    for (const bool members : {true, false}) {
      const Selection some(everybody.labels, [&](Index person) {
        return takes_part(person) && everybody.is_member(person) == members;
      });
      for (const Index i : balanced_subset(some.labels, most)) {
        samples_.push_back(at(some.samples, i));
        labels_.push_back(at(everybody.labels, samples_.back()));
      }
    }
  }

  [[nodiscard]] const std::vector<Index>& samples() const { return samples_; }

  /// To somebody who is not in the fit, strangers come as close as to a newcomer, so they count as one.
  void mark_unfitted(std::vector<Person>& people) const {
    std::vector<bool> fitted(to_size(everybody_.members + everybody_.strangers));
    for (const Index label : labels_) at(fitted, label) = true;
    for (std::size_t i = 0; i < people.size(); ++i) {
      if (!fitted[i]) std::swap(people[i].trained, people[i].added);
    }
  }

  /// Without the people who are marked. An empty list marks nobody.
  [[nodiscard]] LINEAMENT_FUNCTION Fold without(const std::vector<bool>& held) const;

 private:
  [[nodiscard]] bool takes_part(Index person) const {
    return everybody_.is_member(person) || everybody_.fits_strangers();
  }

  const Population& everybody_;
  std::vector<Index> samples_;
  std::vector<Index> labels_;
};

#if LINEAMENT_DEFINITIONS
FitSubset::Fold FitSubset::without(const std::vector<bool>& held) const {
  const auto stays = [&](Index person) { return takes_part(person) && (held.empty() || !at(held, person)); };
  Selection fitted(labels_, stays);
  const bool whole =
      std::ssize(fitted.samples) == std::count_if(everybody_.labels.begin(), everybody_.labels.end(), stays);
  return {std::move(fitted),
          {everybody_.labels, [&](Index person) { return stays(person) && everybody_.is_member(person); }},
          whole};
}
#endif

}  // namespace lineament::detail
