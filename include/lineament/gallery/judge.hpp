// Decides whether a score is enough to name somebody.
#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <lineament/calibration/calibration.hpp>
#include <lineament/core/execution.hpp>
#include <lineament/gallery/batches.hpp>
#include <lineament/gallery/results.hpp>
#include <lineament/gallery/roster.hpp>
#include <lineament/match/top_k.hpp>

namespace lineament::detail {

/// What a gallery asks of its model: the `top` best people for each probe, or the score of one `person`.
struct Question {
  const Calibration& calibration;
  const Roster& roster;
  Index top;
  std::optional<Index> person;

  /// How many people a stranger could be taken for, and the calibration's thresholds for them.
  Index rivals;
  Thresholds thresholds;
};

/// For one probe. The verdict is on the first of the leaders.
struct Answer {
  TopK leaders;

  /// The score that each of the first two must pass.
  std::vector<double> thresholds{};
  Verdict verdict = Verdict::stranger;
};

/// A model that has thresholds of its own. Any other is judged by those of the gallery's calibration.
template <class Model>
concept SelfJudging = Model::self_judging;

template <class Model>
Thresholds thresholds_of(const Model& model, const Question& question) {
  if constexpr (SelfJudging<Model>) {
    return model.thresholds(question);
  } else {
    if (!question.person) return question.thresholds;
    return question.calibration.for_person(question.thresholds, question.roster[*question.person]);
  }
}

/// Calibration speaks only for photos like those of training. Two that share a dim light or a flat contrast
/// can pass on that alone, so a match stands only if the probe's setting, without the face, does not pass.
template <class Model>
void cross_examine(const Model& model, const ImageBatch& probes, const Question& question,
                   std::vector<Answer>& answers, const Execution& policy) {
  std::vector<Index> examined;
  std::vector<Setting> settings;
  for (Index j = 0; j < probes.count(); ++j) {
    Answer& answer = at(answers, j);
    if (answer.verdict != Verdict::match) continue;
    const auto [person, score] = answer.leaders.front();
    const Thresholds own = question.calibration.for_person(question.thresholds, question.roster[person]);
    const Plane<float> thumbnail = thumbnail_of(probes[j]);
    if (is_noise(thumbnail)) {
      answer.verdict = Verdict::featureless;
    } else if (score <= own[Condition::shadowed] && is_shadowed(thumbnail)) {
      answer.verdict = Verdict::stranger;
    } else {
      settings.push_back(setting_of(thumbnail, probes[j].size()));
      examined.push_back(j);
    }
  }
  if (examined.empty()) return;
  const auto scores = model.score_settings(settings, policy);
  for (Index i = 0; i < scores.cols(); ++i) {
    Answer& answer = at(answers, at(examined, i));
    if (static_cast<double>(scores(answer.leaders.front().person, i)) > answer.thresholds.front())
      answer.verdict = Verdict::inconclusive;
  }
}

/// By the calibration's thresholds, for a probe with this shorter side.
inline Answer judged(TopK leaders, const Question& question, Index side, bool blank) {
  Answer answer{std::move(leaders)};
  for (std::size_t i = 0; i < 2 && i < answer.leaders.size(); ++i) {
    const Person person = question.roster[answer.leaders[i].person];
    answer.thresholds.push_back(question.calibration.for_person(question.thresholds, person).for_side(side));
  }
  if (blank) {
    answer.verdict = Verdict::featureless;
  } else if (side < least_sides[conditions.back()]) {
    answer.verdict = Verdict::too_small;
  } else if (std::isinf(question.thresholds[Condition::clear])) {
    answer.verdict = Verdict::uncalibrated;
  } else if (answer.leaders.front().score > answer.thresholds.front()) {
    answer.verdict = Verdict::match;
  }
  return answer;
}

/// Somebody is enrolled.
template <class Model, class Batch>
std::vector<Answer> answers_of(const Model& model, const Batch& probes, const Question& question,
                               const Execution& policy) {
  if constexpr (SelfJudging<Model>) {
    return model.answer(probes, question, policy);
  } else {
    std::vector<TopK> lists;
    if (question.person) {
      const auto scores = lineament::score_of(model, *question.person, probes, policy);
      for (Index j = 0; j < scores.cols(); ++j)
        lists.push_back({{*question.person, static_cast<double>(scores(0, j))}});
    } else {
      lists = lineament::top_k(model, probes, question.top, policy);
    }
    std::vector<Answer> answers;
    for (Index j = 0; j < probes.count(); ++j)
      answers.push_back(judged(std::move(at(lists, j)), question, probes.side(j), probes.blank(j)));
    if constexpr (std::same_as<Batch, ImageBatch>) cross_examine(model, probes, question, answers, policy);
    return answers;
  }
}

}  // namespace lineament::detail
