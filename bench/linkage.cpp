// Average linkage of vectors of 256 values, and the grouping of faces that rests on it.
#include <cmath>
#include <string>

#include <lineament/cluster/average_linkage.hpp>
#include <lineament/face/group.hpp>

#include "jobs.hpp"
#include "support/face_vectors.hpp"

namespace bench::linkage {
namespace {

/// The samples belong to so many groups in turn. Two of one group have a cosine of about `alike`.
void cluster(benchmark::State& state, lm::Index count, lm::Index groups, float alike) {
  lm::Random random(0);
  const lm::Matrix<float> samples =
      std::sqrt(alike) * random.normal(256, groups).replicate(1, count / groups) +
      std::sqrt(1 - alike) * random.normal(256, count);
  const PeakMemory memory(state);
  lm::Index found = 0;
  repeat(state,
         [&] { return found = lm::AverageLinkage{.least_similarity = 0.2}.fit(samples).centres().cols(); });
  state.counters["clusters"] = static_cast<double>(found);
  if (alike > 0 && (found > groups || 10 * found < 9 * groups))
    state.SkipWithError("the groups were not found");
}

void group(benchmark::State& state, SimulatedFaces faces) {
  const PeakMemory memory(state);  // with the vectors
  const std::vector<lm::FaceVector> vectors = faces.draw();
  std::vector<std::optional<lm::Index>> groups;
  repeat(state, [&] { return (groups = lm::group(vectors)).size(); });
  state.counters["F"] = faces.f_measure(groups);
  if (faces.f_measure(groups) < 0.9) state.SkipWithError("the people were not found");
}

[[maybe_unused]] const bool added = [] {
  for (const lm::Index count : {1'000, 10'000, 100'000}) {
    const auto add_job = [count](const std::string& name, lm::Index groups, float alike) {
      add("linkage/" + name + "/" + std::to_string(count),
          [=](benchmark::State& state) { cluster(state, count, groups, alike); });
    };
    add_job("one_group", 1, 0.4F);
    add_job("groups_of_100", count / 100, 0.6F);
    add_job("strangers", 1, 0);
    for (const lm::Index people : {lm::Index{1}, count / 100, count / 5}) {
      add("group/faces:" + std::to_string(count) + "/people:" + std::to_string(people),
          [=](benchmark::State& state) {
            group(state, {people, count / people});
          });
    }
  }
  return true;
}();

}  // namespace
}  // namespace bench::linkage
