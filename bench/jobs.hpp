// The input of each job, and the check of its answers. lineament and the peer share both.
#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <lineament/execution/threads.hpp>
#include <lineament/testing/blobs.hpp>
#include <lineament/testing/drawn_scenes.hpp>

namespace bench {

namespace lm = lineament;

inline constexpr int components = 100;
inline constexpr lm::Size face_size{92, 112};
inline constexpr lm::Size small_size{64, 64};

/// Faces to train on, and other photos of the same people.
struct FaceJob {
  lm::Faces training;
  lm::Faces probes;

  FaceJob(lm::Index people, lm::Index photos, lm::Size size)
      : training(lm::testing::DrawnFaces{.people = people, .photos = photos, .size = size}.draw()),
        probes(
            lm::testing::DrawnFaces{.people = 40, .photos = 5, .first_photo = photos, .size = size}.draw()) {}

  /// `best_match(i)` is the person that a side ranks first for probe i.
  template <class BestMatch>
  void check(benchmark::State& state, const BestMatch& best_match) const {
    int right = 0;
    for (std::size_t i = 0; i < probes.people.size(); i += 10)
      right += static_cast<int>(best_match(i) == probes.people[i]);
    if (right < 16) state.SkipWithError("fewer than 16 of 20 probes were ranked first");
  }
};

inline const FaceJob& two_hundred_faces() {
  static const FaceJob job(40, 5, face_size);
  return job;
}

inline const FaceJob& twelve_hundred_faces() {
  static const FaceJob job(120, 10, small_size);
  return job;
}

/// People of several sizes and tilts, five to a row.
struct GroupPhoto {
  lm::testing::DrawnScene scene;
  lm::Image image;

  GroupPhoto(lm::Size size, lm::Index people) : scene{size, figures(size, people)}, image(scene.draw()) {}

  void check(benchmark::State& state, const std::vector<lm::Box>& boxes) const {
    const auto found = std::ranges::count_if(scene.figures, [&](const lm::testing::Figure& figure) {
      return std::ranges::any_of(boxes, [&](lm::Box box) { return overlap(box, figure.box()) > 0.4; });
    });
    state.counters["faces_found"] = static_cast<double>(found);
    if (2 * found < std::ssize(scene.figures)) state.SkipWithError("under half of the faces were found");
  }

 private:
  static std::vector<lm::testing::Figure> figures(lm::Size size, lm::Index people) {
    const double pitch = static_cast<double>(size.width) / 5;
    std::vector<lm::testing::Figure> all;
    for (lm::Index i = 0; i < people; ++i) {
      const auto place = [](lm::Index number) { return static_cast<double>(number) + 0.5; };
      all.push_back({i, pitch * lm::Point{place(i % 5), 1.2 * place(i / 5)},
                     pitch * (0.4 + 0.12 * place(i * 3 % 5)), 0.05 * (place(i % 4) - 2), 20});
    }
    return all;
  }
};

inline const GroupPhoto& fifteen_people() {
  static const GroupPhoto photo({640, 480}, 15);
  return photo;
}

/// Classes that overlap, so that every iteration has work to do.
struct ClusterJob {
  static constexpr int clusters = 32;
  static constexpr int iterations = 20;
  lm::Matrix<float> points =
      lm::testing::Blobs{.classes = 1000, .each = 100, .length = 64, .spread = 1}.draw().samples;

  void check(benchmark::State& state, double squared_error) const {
    const lm::Vector<float> mean = points.rowwise().mean();
    const double about_the_mean = (points.colwise() - mean).colwise().squaredNorm().cast<double>().sum();
    if (squared_error > 0.95 * about_the_mean) state.SkipWithError("the clusters explain too little");
  }
};

inline const ClusterJob& hundred_thousand_points() {
  static const ClusterJob job;
  return job;
}

inline constexpr lm::testing::Blobs svm_job{.classes = 100, .each = 10, .length = 150, .spread = 1};

/// Reports, as it ends, how far this process's memory rose above what it was at the start. For Linux.
class PeakMemory {
 public:
  explicit PeakMemory(benchmark::State& state) : state_(state) {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
    start_ = peak();
  }

  ~PeakMemory() { state_.counters["MB"] = peak() - start_; }

 private:
  static double peak() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
  }

  benchmark::State& state_;
  double start_;
};

/// Registers a benchmark from a namespace-scope initialiser.
template <class Body>
bool add(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
  return true;
}

/// Registers body(state, scale, policy) as NAME/x:SCALE/threads:COUNT, at 1, 10 and 100 times a small size.
template <class Body>
bool add_scaled(const std::string& name, const Body& body) {
  const auto run = [body](benchmark::State& state) {
    lm::ThreadPool pool(state.range(1));
    body(state, state.range(0), lm::Execution(lm::Threads(pool)));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->ArgsProduct({{1, 10, 100}, {1, 2}})
      ->ArgNames({"x", "threads"})
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
  return true;
}

/// 19 people with 7 photos each, times the scale, at a size that suits no vector or tile.
inline const FaceJob& odd_faces(lm::Index scale) {
  static std::map<lm::Index, FaceJob> jobs;
  return jobs.try_emplace(scale, 19 * scale, 7, lm::Size{77, 91}).first->second;
}

template <class Work>
void repeat(benchmark::State& state, const Work& work) {
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(work());
}

}  // namespace bench
