// Single parts.
#include <lineament/lineament.hpp>

#include "jobs.hpp"

namespace bench::parts {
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

/// The 121 zero-padded 6x6 blocks of a 64x64 face, by Eigen.
lm::Vector<float> eigen_block_svd(const lm::Plane<float>& face) {
  lm::Plane<float> padded = lm::Plane<float>::Zero(66, 66);
  padded.topLeftCorner(64, 64) = face;
  lm::Vector<float> values(6 * 121);
  for (lm::Index i = 0; i < 121; ++i) {
    values.segment<6>(6 * i) =
        Eigen::JacobiSVD<Eigen::Matrix<float, 6, 6>>(padded.block<6, 6>(i / 11 * 6, i % 11 * 6))
            .singularValues();
  }
  return values;
}

lm::Vector<float> our_block_svd(const lm::Plane<float>& face) {
  return lm::BlockSvd{{6}, false}.describe(face);
}

void block_svd(benchmark::State& state, lm::Vector<float> (*side)(const lm::Plane<float>&)) {
  const lm::Plane<float> face = lm::to_grey(lm::testing::draw_face(0, 0, small_size));
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(side(face));
  if ((our_block_svd(face) - eigen_block_svd(face)).cwiseAbs().maxCoeff() > 1e-4F)
    state.SkipWithError("the sides disagree");
}

void svm(benchmark::State& state) {
  const auto data = svm_job.draw();
  const auto fit = [&] {
    auto store = lm::LinearSvm{}.fit(data.samples, data.labels);
    store.enrol(data.samples, data.labels);
    return store;
  };
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(fit());
  const lm::Matrix<float> scores = fit().score(data.samples.col(7));
  if (scores(7, 0) < scores.maxCoeff()) state.SkipWithError("a training sample got the wrong class");
}

void upscale(benchmark::State& state) {
  const FaceJob& job = two_hundred_faces();
  const auto model = lm::Alsr{}.restorer().fit(lm::to_planes(job.training.samples, {48, 64}));
  const lm::Planes<float> truth = lm::to_planes(job.probes.samples, {48, 64});
  const lm::Planes<float> small = lm::to_planes(job.probes.samples, {8, 8});
  lm::Index next = 0;
  for ([[maybe_unused]] auto step : state)
    benchmark::DoNotOptimize(model.restore(small[next++ % small.count()]));
  if (lm::psnr(model.restore(small[0]), truth[0]) < lm::psnr(lm::resampled(small[0], truth.size), truth[0]))
    state.SkipWithError("the face is worse than a bicubic one");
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
  add("vs/kmeans/lineament", kmeans);
  add("vs/upscale/lineament", upscale);
  add("vs/block_svd/lineament", [](benchmark::State& state) { block_svd(state, our_block_svd); });
  add("vs/block_svd/peer", [](benchmark::State& state) { block_svd(state, eigen_block_svd); });
  add_image_job("vs/factorise/lineament", [](const auto& face) { return lm::factorise(face, 8); });
  add("vs/svm_fit/lineament", svm);
  return add("stage/product", product);
}();

}  // namespace
}  // namespace bench::parts
