// The peer's side of the search jobs.
#include <vector>

#include <faiss/IndexFlat.h>

#include "search_job.hpp"

namespace bench::faiss_side {
namespace {

void search(benchmark::State& state, lm::Index count) {
  const SearchJob& job = million_embeddings();
  faiss::IndexFlatL2 index(SearchJob::length);
  index.add(job.embeddings.cols(), job.embeddings.data());
  std::vector<float> distances(lm::detail::to_size(count * SearchJob::top));
  std::vector<std::int64_t> found(distances.size());
  for ([[maybe_unused]] auto step : state)
    index.search(count, job.probes.data(), SearchJob::top, distances.data(), found.data());
  job.check(state, {found.begin(), found.begin() + SearchJob::top});
}

[[maybe_unused]] const bool added = [] {
  add("vs/search_one/peer", [](benchmark::State& state) { search(state, 1); });
  return add("vs/search_batch/peer", [](benchmark::State& state) { search(state, SearchJob::batch); });
}();

}  // namespace
}  // namespace bench::faiss_side
