// From pixels to boxes, points and names.
#include <vector>

#include <lineament/execution/threads.hpp>
#include <lineament/face/portraits.hpp>
#include <lineament/face/tracker.hpp>
#include <lineament/recipes/any_recogniser.hpp>
#include <lineament/skin/detectors.hpp>

#include "jobs.hpp"

namespace bench::photos {
namespace {

void detect(benchmark::State& state, const GroupPhoto& photo, const lm::Execution& policy) {
  const auto run = [&] { return lm::face_detector().detect(photo.image, policy); };
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(run());
  std::vector<lm::Box> boxes;
  for (const lm::Detection& face : run()) boxes.push_back(face.box);
  photo.check(state, boxes);
}

/// Forty people are enrolled, and five are in view, in colour.
void name_faces(benchmark::State& state, lm::Size size) {
  const lm::AnyRecogniser gallery =
      lm::train_method(lm::Standard::name, lm::portraits(two_hundred_faces().training));
  const lm::Image frame = lm::to_rgb(GroupPhoto(size, 5).image);
  const PeakMemory memory(state);
  lm::Tracker tracker;
  const auto run = [&] { return tracker.update(lm::identify_faces(gallery, frame)); };
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(run());
  if (run().size() != 5) state.SkipWithError("not five faces were found");
  state.counters["frames_a_second"] = {1, benchmark::Counter::kIsIterationInvariantRate};
}

/// The default on one photo of 250x250, or on its portrait, against 200 templates.
void identify(benchmark::State& state, bool whole_photo) {
  const lm::AnyRecogniser gallery =
      lm::train_method(lm::Standard::name, lm::portraits(two_hundred_faces().training));
  const lm::Image photo = lm::testing::DrawnScene{{250, 250}, {{7, {125, 125}, 130, 0.1, 20}}}.draw();
  const lm::Image face = lm::portrait(photo);
  const auto run = [&] {
    return whole_photo ? lm::identify_faces(gallery, photo).at(0).identity : gallery.identify(face);
  };
  repeat(state, run);
  if (run().person != "synthetic-7") state.SkipWithError("the face was not named");
}

void train(benchmark::State& state, lm::Index scale, const lm::Execution& policy) {
  const lm::Faces people =
      lm::portraits(odd_faces(scale).training, {.everybody = false}, lm::face_detector(), policy);
  repeat(state, [&] { return lm::train_method(lm::Standard::name, people, {}, {}, policy); });
}

template <class Locator>
void locate(benchmark::State& state, const Locator& locator) {
  const GroupPhoto& photo = fifteen_people();
  const lm::Box box = photo.scene.figures[1].box();
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(locator.locate(photo.image, box));
}

void skin_mask(benchmark::State& state) {
  const lm::Image frame = lm::to_rgb(fifteen_people().image);
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(lm::skin_model().mask(frame));
}

[[maybe_unused]] const bool added = [] {
  using State = benchmark::State;
  add("vs/detect/lineament", [](State& state) { detect(state, fifteen_people(), {}); });
  add_scaled("photos/detect", [](State& state, lm::Index scale, const lm::Execution& policy) {
    detect(state, {lm::zoomed({401, 301}, std::sqrt(static_cast<double>(scale))), 10}, policy);
  });
  add("photos/name/640x480", [](State& state) { name_faces(state, {640, 480}); });
  add("photos/name/4000x3000", [](State& state) { name_faces(state, {4000, 3000}); });
  add("photos/identify/photo", [](State& state) { identify(state, true); });
  add("photos/identify/portrait", [](State& state) { identify(state, false); });
  add_scaled("photos/train", train);
  add("photos/landmarks/5", [](State& state) { locate(state, lm::five_point_landmarks()); });
  add("photos/landmarks/77", [](State& state) { locate(state, lm::dense_landmarks()); });
  return add("photos/skin_mask/640x480", skin_mask);
}();

}  // namespace
}  // namespace bench::photos
