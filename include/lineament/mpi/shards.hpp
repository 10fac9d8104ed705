// One gallery over several processes. Each holds an ordinary gallery, with the same fitted stages and
// calibration, and people of its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <lineament/gallery/gallery.hpp>
#include <lineament/mpi/communicator.hpp>

namespace lineament::mpi {

/// This process's share of the people, when each has trained or loaded the same gallery. It forgets the rest
/// one by one, so share out a gallery while it is small, and enrol afterwards.
template <class Model>
Gallery<Model> shard_of(Gallery<Model> whole, const Communicator& processes = Communicator()) {
  const std::vector<Person> people = whole.people();
  for (Index i = whole.size() - 1; i >= 0; --i) {
    if (i % processes.size() != processes.rank()) whole.forget(detail::at(people, i).name);
  }
  return whole;
}

/// From the answers of two shards. The best candidate's shard has judged.
inline Identification joined(Identification best, Identification other) {
  if (other.candidates.empty()) return best;
  if (best.candidates.empty()) return other;
  if (other.candidates[0].score > best.candidates[0].score) std::swap(best, other);
  if (best.person && other.candidates[0].score == best.candidates[0].score)
    best = {std::nullopt, Verdict::ambiguous, best.candidates};
  best.candidates.insert(best.candidates.end(), other.candidates.begin(), other.candidates.end());
  std::ranges::stable_sort(best.candidates, std::greater{}, &Candidate::score);
  return best;
}

/// As `identify` on a gallery of everybody, with its thresholds, for the same probes on every process.
/// Collective: all get the answers, or all throw.
template <class Model, class Probes>
std::vector<Identification> identify(const Gallery<Model>& shard, const Probes& probes, Top top = {},
                                     const Communicator& processes = Communicator(),
                                     const Execution& policy = {}) {
  static_assert(Model::pairwise,
                "lineament: a sharded gallery needs a matcher that scores each person alone");
  std::tuple<std::uint64_t, TemplateCounts> state;
  processes.together([&] {
    state = {detail::checksum(to_bytes(shard.calibration())), shard.template_counts()};
  });
  TemplateCounts everybody;
  processes.share(state, [&](const auto& theirs) {
    detail::require(std::get<0>(theirs) == std::get<0>(state),
                    "expected shards of one trained gallery, at one false-accept rate");
    everybody.merge(std::get<1>(theirs));
  });

  std::vector<Identification> own;
  processes.together([&] { own = shard.identify_among(everybody, probes, top, policy); });

  std::optional<std::vector<Identification>> results;
  processes.share(own, [&](const std::vector<Identification>& answers) {
    if (!results) results.emplace(answers.size(), Identification{std::nullopt, Verdict::empty_gallery, {}});
    detail::require(answers.size() == results->size(), "expected the same probes on every process");
    std::ranges::transform(*results, answers, results->begin(), joined);
  });
  for (Identification& result : *results)
    result.candidates.resize(std::min(result.candidates.size(), detail::to_size(top.count)));
  return *std::move(results);
}

}  // namespace lineament::mpi
