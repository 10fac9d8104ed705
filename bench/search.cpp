// Exact search of a large gallery.
#include <string>
#include <vector>

#include <lineament/gallery/train.hpp>
#include <lineament/match/nearest_neighbour.hpp>

#include "search_job.hpp"

namespace bench {
namespace {

const auto& million_people() {
  static const auto gallery = [] {
    lm::Labelled<lm::Matrix<float>> people{million_embeddings().embeddings};
    for (lm::Index i = 0; i < people.samples.cols(); ++i) people.people.push_back(std::to_string(i));
    return lm::train(lm::pipeline(lm::NearestNeighbour<lm::Euclidean>{}), people, {.calibrate = false});
  }();
  return gallery;
}

void search(benchmark::State& state, lm::Index count) {
  const auto& gallery = million_people();
  const lm::Matrix<float> probes = million_embeddings().probes.leftCols(count);
  std::vector<lm::Identification> results;
  for ([[maybe_unused]] auto step : state) results = gallery.identify(probes, lm::Top{SearchJob::top});
  std::vector<lm::Index> found;
  for (const lm::Candidate& candidate : results.front().candidates)
    found.push_back(std::stol(candidate.person));
  million_embeddings().check(state, found);
}

[[maybe_unused]] const bool added = [] {
  add("vs/search_one/lineament", [](benchmark::State& state) { search(state, 1); });
  return add("vs/search_batch/lineament", [](benchmark::State& state) { search(state, SearchJob::batch); });
}();

}  // namespace
}  // namespace bench
