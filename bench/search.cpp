// Exact search of a large gallery.
#include <string>
#include <vector>

#include <lineament/face/train.hpp>
#include <lineament/match/nearest_neighbour.hpp>

#include "search_job.hpp"
#include "support/folder.hpp"

namespace bench::search {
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

/// From a file in the system's cache.
void load(benchmark::State& state) {
  const Folder folder;
  million_people().save(folder / "million.lmt");
  const PeakMemory memory(state);
  repeat(state, [&] {
    return std::remove_cvref_t<decltype(million_people())>::load(folder / "million.lmt").size();
  });
}

void enrol_and_forget(benchmark::State& state) {
  auto gallery = million_people();
  const auto visit = [&] {
    gallery.enrol("Ada", million_embeddings().probes.col(0));
    return gallery.forget("Ada");
  };
  visit();  // a copy has no room to spare, so this moves its templates
  repeat(state, visit);
}

[[maybe_unused]] const bool added = [] {
  add("million/load", load);
  add("million/enrol_and_forget", enrol_and_forget);
  add("million/verify", [](benchmark::State& state) {
    const auto& gallery = million_people();
    repeat(state, [&] { return gallery.verify("999999", million_embeddings().probes.col(0)); });
  });
  add("vs/search_one/lineament", [](benchmark::State& state) { search(state, 1); });
  return add("vs/search_batch/lineament", [](benchmark::State& state) { search(state, SearchJob::batch); });
}();

}  // namespace
}  // namespace bench::search
