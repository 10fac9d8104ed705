// From a false-accept rate and the people now enrolled to the score that a probe must pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/calibration/impostor_distribution.hpp>
#include <lineament/calibration/impostor_model.hpp>
#include <lineament/gallery/person.hpp>
#include <lineament/image/condition.hpp>

namespace lineament {

inline constexpr double default_false_accept = 0.01;

/// How many people calibration had to go on. A rate r takes 1 / r distinct pairs of people.
struct Evidence {
  Index people = 0;
  Index strangers = 0;

  /// Whether the method ships a model of strangers' scores, which needs no people down to its least rate.
  bool shipped = false;

  /// Two for each fifth that is held out.
  static constexpr Index least_people = 10;

  /// How many people make enough pairs among themselves.
  static Index people_needed(double rate) {
    return std::max<Index>(least_people, std::lround(std::ceil((1 + std::sqrt(1 + 8 / rate)) / 2)));
  }

  /// How many strangers make enough pairs, both among themselves and with the people.
  [[nodiscard]] Index strangers_needed(double rate) const {
    return std::max<Index>(
        people_needed(rate),
        std::lround(std::ceil(1 / (rate * static_cast<double>(std::max<Index>(people, 1))))));
  }

  /// Whether the people are too few to say much about the scores of others like them.
  [[nodiscard]] bool rests_on_strangers() const { return people < people_needed(default_false_accept); }

  /// Whether the people or the strangers are enough by themselves.
  [[nodiscard]] bool measures(double rate) const {
    return people >= people_needed(rate) || strangers >= strangers_needed(rate);
  }

  [[nodiscard]] bool vouches_for(double rate) const {
    return measures(rate) || (shipped && rate >= ImpostorModel::least_rate);
  }

  [[nodiscard]] std::string shortfall(double rate) const {
    return detail::text("a false-accept rate of ", rate, " needs ", people_needed(rate),
                        " people to train on, or ", strangers_needed(rate), " strangers beside them; got ",
                        people, people == 1 ? " person and " : " people and ", strangers,
                        strangers == 1 ? " stranger" : " strangers");
  }

  /// The default rate is never an error: with too little evidence, nobody is named.
  void require_for(double rate) const {
    detail::require(rate >= 1e-9 && rate <= 0.5, "expected a false-accept rate from 1e-9 to 0.5, got ", rate);
    if (rate != default_false_accept && !vouches_for(rate)) detail::fail(shortfall(rate));
  }
};

namespace detail {

/// Scores crowd together below a perfect score, so tails are fitted to minus the log of the gap to it.
struct ScoreScale {
  std::optional<double> perfect;

  static constexpr double least_gap = 1e-30;

  [[nodiscard]] double stretch(double score) const {
    return perfect ? -std::log(std::max(*perfect - score, least_gap)) : score;
  }

  [[nodiscard]] double restore(double stretched) const {
    if (!perfect) return stretched;
    return stretched < stretch(*perfect) - 1 ? *perfect - std::exp(-stretched) : *perfect;
  }
};

/// The templates that a tail bears on.
enum class Against { all, added, shadowed };

struct TailFor {
  Condition probes;
  Against templates;
  Tail tail;

  void save(Writer& out) const { out.write(probes, templates, tail); }
  static TailFor load(Reader& in) { return {in.read<Condition>(), in.read<Against>(), in.read<Tail>()}; }
};

/// Where several tails bear on a comparison, the most cautious one counts.
struct Tails {
  ScoreScale scale{};
  std::vector<TailFor> all{};
  Index least_side = 0;  // of the templates that they speak for
};

}  // namespace detail

/// The score that a probe must pass to be named.
struct Thresholds : ByCondition<double> {
  Thresholds() { values.fill(std::numeric_limits<double>::infinity()); }

  /// By its shorter side. One between two calibrated sizes must pass for both.
  [[nodiscard]] double for_side(Index side) const {
    const Condition below = size_condition(side);
    if (side < least_sides[below]) return std::numeric_limits<double>::infinity();
    const bool between = side > least_sides[below] && below > Condition::side_20;
    return std::max((*this)[below],
                    (*this)[between ? static_cast<Condition>(static_cast<int>(below) - 1) : below]);
  }
};

class Calibration {
 public:
  /// With no tails and no shipped model, nobody is ever named.
  Calibration(Evidence evidence, double false_accept, detail::Tails tails)
      : evidence_(evidence), tails_(std::move(tails)) {
    set_false_accept(false_accept);
  }

  [[nodiscard]] Evidence evidence() const { return evidence_; }
  [[nodiscard]] const detail::Tails& tails() const { return tails_; }
  [[nodiscard]] double false_accept() const { return false_accept_; }

  [[nodiscard]] bool can_name() const {
    return (evidence_.shipped || !tails_.all.empty()) && evidence_.vouches_for(false_accept_);
  }

  /// The shorter side that a photo needs to be enrolled. Tiny strangers look like anybody's tiny photo.
  [[nodiscard]] Index least_side() const { return tails_.least_side; }

  /// Why `can_name()` is false, and what to do about it.
  [[nodiscard]] std::string advice() const {
    if (can_name()) return {};
    return "nobody will be named, as " + (evidence_.vouches_for(false_accept_)
                                              ? "calibration was turned off, or does not suit the matcher"
                                              : evidence_.shortfall(false_accept_));
  }

  void set_false_accept(double rate) {
    evidence_.require_for(rate);
    false_accept_ = rate;
  }

  /// The scores that a stranger passes, against any of these people, with at most the false-accept rate.
  [[nodiscard]] Thresholds thresholds(const TemplateCounts& people) const {
    Thresholds result;
    if (!can_name() || tails_.all.empty() || people.empty()) return result;
    for (const Condition probes : conditions) result[probes] = threshold(people, probes);
    return result;
  }

  /// Those thresholds, all raised by as much as takes the one for clear probes to the person's floor.
  [[nodiscard]] Thresholds for_person(Thresholds shared, const Person& person) const {
    if (!person.floor || *person.floor <= shared[Condition::clear]) return shared;
    const detail::ScoreScale& scale = tails_.scale;
    const double rise = scale.stretch(*person.floor) - scale.stretch(shared[Condition::clear]);
    for (double& bar : shared.values) bar = scale.restore(scale.stretch(bar) + rise);
    return shared;
  }

  void save(Writer& out) const {
    out.write(evidence_.people, evidence_.strangers, evidence_.shipped, false_accept_, tails_.scale.perfect,
              tails_.all, tails_.least_side);
  }

  static Calibration load(Reader& in) {
    Evidence evidence{in.read<Index>(), in.read<Index>(), in.read<bool>()};
    Reader::expect(evidence.people >= 0 && evidence.strangers >= 0, "a count of people");
    const auto rate = in.read<double>();
    const auto perfect = in.read<std::optional<double>>();
    auto all = in.read<std::vector<detail::TailFor>>();
    Reader::expect(all.empty() || (all.front().probes == Condition::clear &&
                                   all.front().templates == detail::Against::all),
                   "a summary of strangers against the trained people");
    if (in.version() == 1 && all.empty()) evidence.shipped = false;  // what was shipped then lay in the tails
    return {evidence, rate, {{perfect}, std::move(all), in.read<Index>()}};
  }

 private:
  /// What a further photo of somebody in the fit counts for, against a newcomer's: it lies near their others,
  /// and so draws few more strangers. Chosen by cross-validation over the people of ORL.
  static constexpr double further_photo = 0.2;

  /// The chances against each person are added up, which can only overstate that of passing once.
  [[nodiscard]] double threshold(const TemplateCounts& people, Condition probes) const {
    std::vector<Exposure> trained;
    std::vector<Exposure> added;
    std::vector<Exposure> shadowed;
    double low = std::numeric_limits<double>::max();
    double high = -low;
    for (const detail::TailFor& kind : tails_.all) {
      if (kind.probes != probes && kind.probes != Condition::clear) continue;
      const detail::Tail& tail = kind.tail;
      const auto expose = [&](std::vector<Exposure>& exposures, const auto& comparisons) {
        exposures.push_back({&tail, people.sum(comparisons)});
      };
      if (kind.templates == detail::Against::all)
        expose(trained,
               [&](Index fitted, Index /*later*/, Index /*dark*/) { return tail.comparisons(fitted); });
      if (kind.templates == detail::Against::shadowed) {
        expose(shadowed,
               [&](Index /*fitted*/, Index /*later*/, Index dark) { return tail.comparisons(dark); });
      } else {  // few pairs stand behind the added tails alone
        expose(added, [&](Index fitted, Index later, Index /*dark*/) {
          return fitted > 0 ? further_photo * tail.share_of_person(later) : tail.comparisons(later);
        });
      }
      low = std::min(low, kind.tail.lowest());
      high = std::max(high, kind.tail.highest());
    }
    for (int halving = 0; halving < 32; ++halving) {
      const double middle = (low + high) / 2;
      (std::max(worst_chance(trained, middle) + worst_chance(added, middle), worst_chance(shadowed, middle)) >
               false_accept_
           ? low
           : high) = middle;
    }
    return tails_.scale.restore(high);
  }

  /// How many comparisons of one tail's kind a probe gets.
  struct Exposure {
    const detail::Tail* tail;
    double comparisons;
  };

  static double worst_chance(const std::vector<Exposure>& exposures, double score) {
    double worst = 0;
    for (const Exposure& exposure : exposures) {
      worst = std::max(worst, exposure.comparisons * exposure.tail->chance(score));
    }
    return worst;
  }

  Evidence evidence_;
  double false_accept_ = default_false_accept;
  detail::Tails tails_;
};

}  // namespace lineament
