// How many are named when a gallery runs at other false-accept rates.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/eval/naming.hpp>
#include <lineament/gallery/person.hpp>

namespace lineament {

/// A gallery's answers when it is set to one rate.
struct NamingAtRate {
  double false_accept = 0;     ///< The rate.
  Estimate named{};            ///< Known probes that got their own name.
  Estimate misnamed{};         ///< Known probes that got another's.
  Estimate strangers_named{};  ///< Strangers' probes that got a name.
};

namespace detail {

inline bool can_name_at(Calibration calibration, double rate) {
  if (!calibration.evidence().vouches_for(rate)) return false;
  calibration.set_false_accept(rate);
  return calibration.can_name();
}

/// Pools the verdicts of each split's gallery at several rates.
class RateSweep {
 public:
  explicit RateSweep(const std::vector<double>& rates) {
    for (const double rate : rates) verdicts_.try_emplace(rate);
  }

  /// `probes` is what the gallery's `encode` gave. A rate that one gallery cannot run at is dropped for all.
  template <class Gallery, class Batch>
  void add(Gallery gallery, const Batch& probes, const std::vector<std::string>& truth,
           const Execution& policy) {
    std::erase_if(verdicts_,
                  [&](const auto& at_rate) { return !can_name_at(gallery.calibration(), at_rate.first); });
    if (verdicts_.empty()) return;
    const auto identify = [&](double rate, const Batch& some) {
      gallery.set_false_accept(rate);
      return gallery.identify(some, Top{1}, policy);
    };
    const double highest = verdicts_.rbegin()->first;
    const std::vector<Identification> last = identify(highest, probes);
    const bool steady =
        std::ranges::none_of(gallery.people(), [](const Person& one) { return one.floor.has_value(); });

    std::vector<Identification> answers = last;
    std::vector<Index> open = numbers_from(0, probes.count());
    for (auto& [rate, verdicts] : verdicts_) {
      if (rate == highest) {
        answers = last;
      } else if (!open.empty()) {
        auto place = open.begin();
        for (Identification& answer : identify(rate, probes.select(open)))
          at(answers, *place++) = std::move(answer);
        std::erase_if(open, [&](Index i) { return steady && settled(at(answers, i), at(last, i)); });
      }
      for (std::size_t i = 0; i < truth.size(); ++i)
        verdicts.add(truth[i], gallery.knows(truth[i]), answers[i]);
    }
  }

  /// By rising rate.
  [[nodiscard]] std::vector<NamingAtRate> points() const {
    std::vector<NamingAtRate> all;
    for (const auto& [rate, verdicts] : verdicts_)
      all.push_back({rate, verdicts.named(), verdicts.misnamed(), verdicts.strangers_named()});
    return all;
  }

 private:
  /// Thresholds fall as the rate rises, unless somebody has a floor. So a probe that is a match at two rates,
  /// or a stranger at both, is the same between them, and need not be identified again.
  static bool settled(const Identification& low, const Identification& high) {
    return low == high && (low.verdict == Verdict::match || low.verdict == Verdict::stranger);
  }

  std::map<double, Verdicts> verdicts_;
};

}  // namespace detail

}  // namespace lineament
