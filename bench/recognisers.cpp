// Whole recognisers. The subspace methods work at the images' full size here, as OpenCV's do.
#include <cstddef>

#include <lineament/execution/threads.hpp>
#include <lineament/recipes/any_recogniser.hpp>

#include "jobs.hpp"

namespace bench::recognisers {
namespace {

lm::Eigenfaces eigenfaces(lm::Size size) {
  return {.resize = {size.width, size.height}, .pca = {.components = components}};
}

template <class Gallery>
void check(benchmark::State& state, const FaceJob& job, const Gallery& gallery) {
  job.check(state,
            [&](std::size_t i) { return gallery.identify(job.probes.samples[i]).candidates.front().person; });
}

template <class Recipe>
void fit(benchmark::State& state, const Recipe& recipe, const FaceJob& job) {
  const lm::TrainOptions options{.calibrate = false};
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(lm::train(recipe, job.training, options));
  check(state, job, lm::train(recipe, job.training, options));
}

template <class Gallery>
void probe(benchmark::State& state, const Gallery& gallery) {
  const FaceJob& job = two_hundred_faces();
  std::size_t next = 0;
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(gallery.identify(job.probes.samples[next++ % job.probes.samples.size()]));
  }
  check(state, job, gallery);
}

template <class Recipe>
void identify(benchmark::State& state, const Recipe& recipe) {
  probe(state, lm::train(recipe, two_hundred_faces().training));
}

void identify(benchmark::State& state, std::string_view method) {
  probe(state, lm::train_method(method, two_hundred_faces().training));
}

void identify_batch(benchmark::State& state) {
  const FaceJob& job = two_hundred_faces();
  const auto gallery = lm::train(eigenfaces(face_size), job.training);
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(gallery.identify(job.probes.samples));
  const auto results = gallery.identify(job.probes.samples);
  job.check(state, [&](std::size_t i) { return results[i].candidates.front().person; });
}

/// Default settings, calibration included.
void train(benchmark::State& state, std::string_view method, lm::Index scale, const lm::Execution& policy) {
  const FaceJob& job = odd_faces(scale);
  const PeakMemory memory(state);
  repeat(state, [&] { return lm::train_method(method, job.training, {}, {}, policy); });
}

/// 200 probes.
void identify_many(benchmark::State& state, std::string_view method, lm::Index scale,
                   const lm::Execution& policy) {
  static std::string kept;  // a benchmark is called several times in a row
  static std::optional<lm::AnyRecogniser> gallery;
  const FaceJob& job = odd_faces(scale);
  if (const std::string wanted = lm::detail::text(method, scale); std::exchange(kept, wanted) != wanted) {
    lm::ThreadPool pool;
    gallery.emplace(
        lm::train_method(method, job.training, {}, {.calibrate = scale < 100}, lm::Threads(pool)));
  }
  repeat(state, [&] { return gallery->identify(job.probes.samples, policy); });
}

void load(benchmark::State& state) {
  const lm::Bytes file = lm::to_bytes(lm::train(eigenfaces(face_size), two_hundred_faces().training));
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(lm::load<lm::AnyRecogniser>(file));
  state.SetBytesProcessed(state.iterations() * std::ssize(file));
}

[[maybe_unused]] const bool added = [] {
  using State = benchmark::State;
  add("vs/eigenfaces_fit/lineament",
      [](State& state) { fit(state, eigenfaces(face_size), two_hundred_faces()); });
  add("vs/eigenfaces_fit_large/lineament",
      [](State& state) { fit(state, eigenfaces(small_size), twelve_hundred_faces()); });
  add("vs/fisherfaces_fit/lineament", [](State& state) {
    fit(state, lm::Fisherfaces{.resize = {face_size.width, face_size.height}}, two_hundred_faces());
  });
  add("vs/lbph_fit/lineament", [](State& state) { fit(state, lm::Lbph{}, two_hundred_faces()); });
  add("vs/eigenfaces_identify/lineament", [](State& state) { identify(state, eigenfaces(face_size)); });
  add("vs/eigenfaces_identify_batch/lineament", identify_batch);
  add("vs/fisherfaces_identify/lineament", [](State& state) {
    identify(state, lm::Fisherfaces{.resize = {face_size.width, face_size.height}});
  });
  add("vs/lbph_identify/lineament", [](State& state) { identify(state, lm::Lbph::name); });
  add("vs/default_identify/lineament", [](State& state) { identify(state, lm::Standard::name); });
  add("vs/msvd_identify/lineament", [](State& state) { identify(state, lm::MsvdPsa::name); });
  for (const std::string_view method : lm::BuiltInMethods::methods) {
    add_scaled("train/" + std::string(method),
               [=](State& state, lm::Index scale, const lm::Execution& policy) {
                 train(state, method, scale, policy);
               });
    add_scaled("identify/" + std::string(method),
               [=](State& state, lm::Index scale, const lm::Execution& policy) {
                 identify_many(state, method, scale, policy);
               });
  }
  return add("load/eigenfaces", load);
}();

}  // namespace
}  // namespace bench::recognisers
