// The peer's side of each job.
#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <opencv2/face.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/ml.hpp>
#include <opencv2/objdetect.hpp>

#include <lineament/image/planes.hpp>

#include "jobs.hpp"

namespace bench::opencv_side {
namespace {

using Recogniser = cv::Ptr<cv::face::FaceRecognizer>;

cv::Mat to_mat(const lm::Image& image) {
  cv::Mat mat(static_cast<int>(image.size().height), static_cast<int>(image.size().width), CV_8U);
  std::copy_n(image.row(0), image.size().area(), mat.data);
  return mat;
}

cv::Mat as_rows(const lm::Matrix<float>& columns) {
  cv::Mat rows(static_cast<int>(columns.cols()), static_cast<int>(columns.rows()), CV_32F);
  std::copy_n(columns.data(), columns.size(), rows.ptr<float>());
  return rows;
}

/// A job in OpenCV's types. A label is the position of the person's first photo.
struct PeerJob {
  const FaceJob& job;
  std::vector<cv::Mat> training;
  std::vector<cv::Mat> probes;
  std::vector<int> labels;

  explicit PeerJob(const FaceJob& faces) : job(faces) {
    for (const lm::Image& image : job.training.samples) training.push_back(to_mat(image));
    for (const lm::Image& image : job.probes.samples) probes.push_back(to_mat(image));
    const std::vector<std::string>& people = job.training.people;
    for (const std::string& person : people)
      labels.push_back(static_cast<int>(std::ranges::find(people, person) - people.begin()));
  }

  void check(benchmark::State& state, const Recogniser& model) const {
    job.check(state, [&](std::size_t i) {
      return job.training.people.at(static_cast<std::size_t>(model->predict(probes[i])));
    });
  }
};

void fit(benchmark::State& state, const Recogniser& model, const FaceJob& faces) {
  const PeerJob job(faces);
  for ([[maybe_unused]] auto step : state) model->train(job.training, job.labels);
  job.check(state, model);
}

void identify(benchmark::State& state, const Recogniser& model, int probes_per_step) {
  const PeerJob job(two_hundred_faces());
  model->train(job.training, job.labels);
  std::size_t next = 0;
  for ([[maybe_unused]] auto step : state) {
    for (int i = 0; i < probes_per_step; ++i)
      benchmark::DoNotOptimize(model->predict(job.probes[next++ % job.probes.size()]));
  }
  job.check(state, model);
}

void kmeans(benchmark::State& state) {
  const ClusterJob& job = hundred_thousand_points();
  const cv::Mat points = as_rows(job.points);
  cv::Mat labels;
  double error = 0;
  for ([[maybe_unused]] auto step : state) {
    error = cv::kmeans(points, ClusterJob::clusters, labels,
                       {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, ClusterJob::iterations, 0}, 1,
                       cv::KMEANS_PP_CENTERS);
  }
  job.check(state, error);
}

/// One float map from 64 values to 3,072.
void upscale(benchmark::State& state) {
  const lm::Matrix<float> weights = lm::Random(0).normal(64, 3072);
  const lm::Planes<float> small = lm::to_planes(two_hundred_faces().probes.samples, {8, 8});
  const cv::Mat map = as_rows(weights);
  const cv::Mat faces = as_rows(small.pixels);
  cv::Mat face;
  int next = 0;
  const auto apply = [&](int i) { cv::gemm(map, faces.row(i).reshape(1, 64), 1, cv::noArray(), 0, face); };
  for ([[maybe_unused]] auto step : state) apply(next++ % faces.rows);
  apply(0);
  if (std::abs(face.at<float>(7) - weights.col(7).dot(small.pixels.col(0))) > 1e-3F)
    state.SkipWithError("the product is wrong");
}

void svm(benchmark::State& state) {
  const auto [samples, labels] = svm_job.draw();
  const cv::Mat points = as_rows(samples);
  const cv::Mat classes(std::vector<int>(labels.begin(), labels.end()), true);
  const auto machine = cv::ml::SVM::create();
  machine->setKernel(cv::ml::SVM::LINEAR);
  for ([[maybe_unused]] auto step : state) machine->train(points, cv::ml::ROW_SAMPLE, classes);
  if (machine->predict(points.row(7)) != 7) state.SkipWithError("a training sample got the wrong class");
}

void detect(benchmark::State& state) {
  const cv::Mat photo = to_mat(fifteen_people().image);
  cv::CascadeClassifier haar(OPENCV_DATA "/haarcascades/haarcascade_frontalface_alt2.xml");
  std::vector<cv::Rect> faces;
  for ([[maybe_unused]] auto step : state) haar.detectMultiScale(photo, faces, 1.1, 3, 0, {24, 24});
  std::vector<lm::Box> boxes;
  for (const cv::Rect& face : faces) boxes.push_back({face.x, face.y, face.width, face.height});
  fifteen_people().check(state, boxes);
}

template <class Work>
bool add_image_job(const std::string& name, Work work) {
  return add(name, [work](benchmark::State& state) {
    cv::Mat face;
    to_mat(lm::testing::draw_face(0, 0)).convertTo(face, CV_32F, 1.0 / 255);
    for ([[maybe_unused]] auto step : state) {
      cv::Mat result;
      work(face, result);
      benchmark::DoNotOptimize(result.data);
    }
  });
}

[[maybe_unused]] const bool added = [] {
  using State = benchmark::State;
  using Eigenfaces = cv::face::EigenFaceRecognizer;
  using Fisherfaces = cv::face::FisherFaceRecognizer;
  using Lbph = cv::face::LBPHFaceRecognizer;
  cv::setNumThreads(1);
  add("vs/eigenfaces_fit/peer",
      [](State& state) { fit(state, Eigenfaces::create(components), two_hundred_faces()); });
  add("vs/eigenfaces_fit_large/peer",
      [](State& state) { fit(state, Eigenfaces::create(components), twelve_hundred_faces()); });
  add("vs/fisherfaces_fit/peer",
      [](State& state) { fit(state, Fisherfaces::create(), two_hundred_faces()); });
  add("vs/lbph_fit/peer", [](State& state) { fit(state, Lbph::create(), two_hundred_faces()); });
  add("vs/eigenfaces_identify/peer",
      [](State& state) { identify(state, Eigenfaces::create(components), 1); });
  add("vs/eigenfaces_identify_batch/peer",
      [](State& state) { identify(state, Eigenfaces::create(components), 200); });
  add("vs/fisherfaces_identify/peer", [](State& state) { identify(state, Fisherfaces::create(), 1); });
  add("vs/default_identify/peer", [](State& state) { identify(state, Lbph::create(), 1); });
  add("vs/msvd_identify/peer", [](State& state) { identify(state, Lbph::create(), 1); });
  add("vs/detect/peer", detect);
  add("vs/upscale/peer", upscale);
  add("vs/svm_fit/peer", svm);
  add_image_job("vs/factorise/peer", [](const cv::Mat& face, cv::Mat& result) { result = cv::SVD(face).u; });
  add("vs/lbph_identify/peer", [](State& state) { identify(state, Lbph::create(), 1); });
  add_image_job("vs/resize/peer", [](const cv::Mat& face, cv::Mat& result) {
    cv::resize(face, result, {64, 64}, 0, 0, cv::INTER_AREA);
  });
  add_image_job("vs/smooth/peer", [](const cv::Mat& face, cv::Mat& result) {
    cv::GaussianBlur(face, result, {11, 11}, 1.5);
  });
  return add("vs/kmeans/peer", kmeans);
}();

}  // namespace
}  // namespace bench::opencv_side
