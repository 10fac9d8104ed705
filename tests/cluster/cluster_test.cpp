#include <lineament/cluster/kmeans.hpp>
#include <lineament/cluster/som.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"

namespace cluster_test {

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

TEST_CASE_TEMPLATE("a self-organising map keeps the laws", Scalar, float, double) {
  CHECK(lm::testing::check_clusterer<Scalar>(lm::Som{.grid = {2, 3, 2}}) == "");
  CHECK(lm::testing::check_clusterer<Scalar>(lm::Som{.grid = {7}, .training = lm::SomTraining::online}) ==
        "");
}

TEST_CASE_TEMPLATE("an epoch of either training agrees with plain loops", Scalar, float, double) {
  const Matrix<Scalar> samples = lm::Random(5).normal<Scalar>(3, 60);
  const lm::Grid grid({5, 4});
  const auto pull = [&](Index a, Index b) {
    const auto gap = [&](Index axis) { return std::pow(grid.position(a, axis) - grid.position(b, axis), 2); };
    return std::exp(-(gap(0) + gap(1)) / 2);
  };
  lm::Random random(0);
  Matrix<double> centres(3, 20);
  for (auto centre : centres.colwise()) centre = wide(samples.col(random.below(60)));
  const auto winner = [&](Index i) {
    Index best = 0;
    (centres.colwise() - wide(samples.col(i)).col(0)).colwise().squaredNorm().minCoeff(&best);
    return best;
  };

  lm::Som recipe{
      .grid = {5, 4}, .epochs = 1, .first_radius = 1, .last_radius = 1, .first_rate = 0.2, .last_rate = 0.2};
  SUBCASE("batch") {
    const Matrix<double> weights =
        Matrix<double>::NullaryExpr(60, 20, [&](Index i, Index unit) { return pull(winner(i), unit); });
    centres = times(wide(samples), weights).array().rowwise() / weights.colwise().sum().array();
  }
  SUBCASE("online") {
    recipe.training = lm::SomTraining::online;
    for (const Index i : random.permutation(60)) {
      const Index best = winner(i);
      for (Index unit = 0; unit < 20; ++unit)
        centres.col(unit) += 0.2 * pull(best, unit) * (wide(samples.col(i)) - centres.col(unit));
    }
  }
  on_every_instruction_set(
      [&] { CHECK(relative_error(wide(recipe.fit(samples).centres()), centres) < tolerance<Scalar>); });
}

TEST_CASE("a map unfolds over a square") {
  lm::Random random(0);
  const Matrix<float> square =
      Matrix<float>::NullaryExpr(2, 2000, [&] { return static_cast<float>(random.uniform()); });
  for (const auto training : {lm::SomTraining::batch, lm::SomTraining::online}) {
    const auto map = lm::Som{.grid = {6, 6}, .training = training}.fit(square);
    CHECK(map.topographic_error(square) < 0.02);
    CHECK(map.quantisation_error(square) < 0.07);  // a perfect lattice gives 0.064
  }
}

TEST_CASE("a map's measures agree with a case worked on paper") {
  const lm::SomModel<double> map(lm::Centres<double>(Matrix<double>{{0, 10, 1}}), lm::Grid({3}));
  const Matrix<double> samples{{0.25, 9}};
  CHECK(map.quantisation_error(samples) == doctest::Approx(0.625));
  CHECK(map.topographic_error(samples) == 0.5);
  CHECK(relative_error(map.u_matrix(), Matrix<double>{{10}, {9.5}, {9}}) < 1e-12);

  CHECK_FAILS(InputError, "1 to 3 dimensions, got 4", lm::Som{.grid = {2, 2, 2, 2}}.fit(samples));
  CHECK_FAILS(InputError, "1 to 65536 units", lm::Som{.grid = {1000, 1000}}.fit(samples));
  CHECK(lm::Som{.grid = {50}}.fit(samples).centres().allFinite());
}

TEST_CASE("the even start spaces the centres over each value's range, and k-means recovers from it") {
  const lm::Matrix<double> line{{0, 1, 7, 8}, {8, 9, 15, 16}};
  const lm::Matrix<double> start{{2, 6}, {10, 14}};
  CHECK(lm::KMeans{2, 0, lm::KMeansStart::even}.fit(line).centres() == start);
  CHECK(lm::testing::check_clusterer(lm::KMeans{.clusters = 6, .start = lm::KMeansStart::even}) == "");
  const lm::Matrix<double> twice = line.replicate(1, 2);
  CHECK(lm::KMeans{.clusters = 9, .start = lm::KMeansStart::even}.fit(twice).centres().cols() == 4);
}

TEST_CASE("one far sample among very many gets a centre") {
  lm::Matrix<float> samples = lm::Random(0).normal(2, 20'000);
  samples(0, 777) = 1e4F;
  CHECK(lm::KMeans{.clusters = 3, .iterations = 0}.fit(samples).centres().maxCoeff() == 1e4F);
}

TEST_SUITE_END();

}  // namespace cluster_test
