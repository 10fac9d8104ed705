// Single parts.
#include <lineament/lineament.hpp>

#include "jobs.hpp"

namespace bench {
namespace {

template <class Work>
bool add_image_job(const std::string& name, Work work) {
  return add(name, [work](benchmark::State& state) {
    const lm::Plane<float> face = lm::to_grey(lm::testing::draw_face(0, 0));
    for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(work(face));
  });
}

void kmeans(benchmark::State& state) {
  const ClusterJob& job = hundred_thousand_points();
  const lm::KMeans recipe{.clusters = ClusterJob::clusters, .iterations = ClusterJob::iterations};
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(recipe.fit(job.points));
  job.check(state, recipe.fit(job.points).nearest(job.points).squared_distance.cast<double>().sum());
}

void ridge(benchmark::State& state) {
  lm::Random random(0);
  const lm::Matrix<float> inputs = random.normal(64, 3000);
  const lm::Matrix<float> targets = random.normal(3072, 3000);
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(lm::Ridge{}.fit(inputs, targets));
}

void product(benchmark::State& state) {
  constexpr lm::Index size = 1000;
  const lm::Matrix<float> matrix = lm::Random(0).normal(size, size);
  for ([[maybe_unused]] auto step : state)
    benchmark::DoNotOptimize(lm::kernels::product<float>(matrix, matrix, {}));
  state.counters["flops"] = {2.0 * size * size * size, benchmark::Counter::kIsIterationInvariantRate};
}

[[maybe_unused]] const bool added = [] {
  add_image_job("vs/resize/lineament", [](const auto& face) {
    return lm::Resize{64, 64, lm::Resampling::area}.filter(face);
  });
  add_image_job("vs/smooth/lineament", [](const auto& face) { return lm::Smooth{1.5}.filter(face); });
  add_image_job("part/lbp", [](const auto& face) { return lm::LbpHistograms{}.describe(face); });
  add("vs/kmeans/lineament", kmeans);
  add("part/ridge_fit", ridge);
  return add("part/product", product);
}();

}  // namespace
}  // namespace bench
