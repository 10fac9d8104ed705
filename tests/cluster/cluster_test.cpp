#include <lineament/cluster/kmeans.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"

using lm::Index;
using lm::Matrix;
using lm::testing::Blobs;

TEST_SUITE_BEGIN("cluster");

TEST_CASE_TEMPLATE("k-means keeps the laws", Scalar, float, double) {
  CHECK(lm::testing::check_clusterer<Scalar>(lm::KMeans{}) == "");
}

TEST_CASE("k-means finds blobs that are far apart") {
  const Blobs blobs{.spread = 0.01};
  const auto [samples, labels] = blobs.draw();
  const std::vector<Index> found = lm::KMeans{.clusters = blobs.classes}.fit(samples).assign(samples);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) CHECK((found[i] == found[j]) == (labels[i] == labels[j]));
  }
}

TEST_CASE("each iteration lowers the error, until every centre is the mean of its samples") {
  const Matrix<double> samples = lm::Random(0).normal<double>(3, 500);
  double before = std::numeric_limits<double>::infinity();
  for (Index iterations = 0; iterations < 6; ++iterations) {
    const double error =
        lm::KMeans{.iterations = iterations}.fit(samples).nearest(samples).squared_distance.sum();
    CHECK(error < before);
    before = error;
  }

  const auto model = lm::KMeans{.iterations = 1000}.fit(samples);
  const std::vector<Index> owners = model.assign(samples);
  Matrix<double> pull = Matrix<double>::Zero(3, 8);
  for (Index i = 0; i < samples.cols(); ++i) {
    const Index owner = lm::detail::at(owners, i);
    pull.col(owner) += samples.col(i) - model.centres().col(owner);
  }
  CHECK(pull.norm() < 1e-10);
}

TEST_CASE("k-means has no more centres than there are different samples") {
  const Matrix<float> samples = lm::Random(0).normal(4, 3).replicate(1, 10);
  CHECK(lm::KMeans{.clusters = 20}.fit(samples).centres().cols() == 3);
  CHECK_FAILS(InputError, "at least 1 cluster", lm::KMeans{.clusters = 0}.fit(samples));
  CHECK_FAILS(InputError, "expected samples to fit to", lm::KMeans{}.fit(Matrix<float>(4, 0)));
}

TEST_SUITE_END();
