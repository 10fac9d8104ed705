// The input of each job, and the check of its answers. lineament and the peer share both.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <lineament/testing/blobs.hpp>
#include <lineament/testing/drawn_faces.hpp>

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

/// Registers a benchmark from a namespace-scope initialiser.
template <class Body>
bool add(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond);
  return true;
}

}  // namespace bench
