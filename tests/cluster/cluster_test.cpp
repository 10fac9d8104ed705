#include <lineament/cluster/average_linkage.hpp>
#include <lineament/cluster/kmeans.hpp>
#include <lineament/cluster/som.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/property.hpp"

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

/// Samples of so many groups in turn. Two of one group have a cosine of about `alike`.
template <class Scalar = float>
Matrix<Scalar> grouped(Index length, Index count, Index groups, double alike, std::uint64_t seed = 0) {
  lm::Random random(seed);
  const Matrix<double> centres = std::sqrt(alike) * random.normal<double>(length, groups);
  Matrix<double> samples = std::sqrt(1 - alike) * random.normal<double>(length, count);
  for (Index i = 0; i < count; ++i) samples.col(i) += centres.col(i % groups);
  return samples.cast<Scalar>();
}

/// Follows the merges on the matrix of all cosines, as plain UPGMA would. Returns the most by which one falls
/// short of the best pair or misstates its similarity, or by which they pass or stop short of the limit.
double upgma_error(Matrix<double> samples, const std::vector<lm::Merge>& merges, double least) {
  constexpr double none = -2;
  for (auto sample : samples.colwise()) sample.normalize();
  Matrix<double> cosines = times(samples.transpose(), samples);
  cosines.diagonal().setConstant(none);
  lm::Vector<double> sizes = lm::Vector<double>::Ones(samples.cols());
  std::vector<Index> columns = lm::detail::numbers_from(0, samples.cols());
  double error = 0;
  for (const lm::Merge& merge : merges) {
    const Index a = lm::detail::at(columns, merge.first);
    const Index b = lm::detail::at(columns, merge.second);
    error = std::max({error, cosines.maxCoeff() - cosines(a, b), std::abs(merge.similarity - cosines(a, b)),
                      least - cosines(a, b)});
    const lm::Vector<double> mean =
        (sizes[a] * cosines.col(a) + sizes[b] * cosines.col(b)) / (sizes[a] + sizes[b]);
    cosines.col(a) = mean;
    cosines.row(a) = mean;
    cosines.col(b).setConstant(none);
    cosines.row(b).setConstant(none);
    cosines(a, a) = none;
    sizes[a] += sizes[b];
    columns.push_back(a);
  }
  return std::max(error, cosines.maxCoeff() - least);
}

TEST_CASE_TEMPLATE("average linkage keeps the laws", Scalar, float, double) {
  CHECK(lm::testing::check_clusterer<Scalar>(lm::AverageLinkage{}) == "");
  CHECK(lm::testing::check_clusterer<Scalar>(lm::AverageLinkage{.least_similarity = 0.95}) == "");
}

TEST_CASE_TEMPLATE("average linkage agrees with plain UPGMA", Scalar, float, double) {
  check_property([] {
    const Index length = any_from(1, 70);
    const Index count = any_from(1, 150);
    const Index groups = any_from(1, 12);
    const double alike = *rc::gen::element(0.0, 0.4, 0.75, 0.99, 0.99999, 1.0);
    const double least = *rc::gen::element(-1.0, 0.0, 0.2, 0.7, 0.99);
    Matrix<Scalar> samples =
        grouped<Scalar>(length, count, groups, alike, *rc::gen::arbitrary<std::uint64_t>());
    samples.leftCols(std::min(count, any_from(0, 2))).setZero();
    RC_ASSERT(upgma_error(wide(samples), lm::average_linkage(samples, least), least) <
              tolerance<Scalar> / 10);
  });
}

TEST_CASE("average linkage agrees with plain UPGMA when a few samples are the nearest to all") {
  Matrix<float> samples = lm::Random(0).normal(64, 300);
  samples.row(0) = lm::Vector<float>::LinSpaced(300, 2, 40);
  on_every_instruction_set(
      [&] { CHECK(upgma_error(wide(samples), lm::average_linkage(samples, 0), 0) < 1e-5); });
}

TEST_CASE("average linkage finds groups of any tightness among thousands, on any number of threads") {
  lm::ThreadPool pool(3);
  std::vector<Index> groups = lm::detail::numbers_from(0, 4000);
  for (Index& group : groups) group %= 20;
  for (const double alike : {0.85, 0.9999, 1 - 1e-9, 1.0}) {
    const Matrix<float> samples = grouped(64, 4000, 20, alike);
    const auto model = lm::AverageLinkage{}.fit(samples);
    CHECK(model.labels() == groups);
    CHECK(model.assign(samples) == groups);
    CHECK(lm::average_linkage(samples, 0.5, lm::Threads(pool)) == model.merges());
  }
}

TEST_CASE("average linkage agrees with a case worked on paper") {
  const Matrix<double> samples{{-1, 3, 0, 8, 2, 0}, {0, 4, 0, 6, 0, 0}};
  const auto model = lm::load<lm::Dendrogram<double>>(lm::to_bytes(lm::AverageLinkage{}.fit(samples)));
  REQUIRE(model.merges().size() == 2);
  CHECK(model.merges()[0] == lm::Merge{1, 3, model.merges()[0].similarity});
  CHECK(model.merges()[1] == lm::Merge{4, 6, model.merges()[1].similarity});
  CHECK(model.merges()[0].similarity == doctest::Approx(0.96));
  CHECK(model.merges()[1].similarity == doctest::Approx(0.7));
  CHECK(model.labels() == std::vector<Index>{0, 1, 2, 1, 1, 3});
  CHECK(relative_error(model.centres().col(1), lm::Vector<double>{{2.4, 1.4}}.normalized()) < 1e-12);
  CHECK(model.assign(Matrix<double>{{-1e-3, 0}, {1e-4, 1}}) == std::vector<Index>{0, 1});
}

TEST_CASE("average linkage joins copies at a limit of 1, refuses bad input, and can be stopped") {
  const Matrix<float> samples = grouped(8, 30, 3, 1);
  CHECK(lm::AverageLinkage{1}.fit(samples).centres().cols() == 3);
  CHECK_FAILS(InputError, "from -1 to 1, got 1.5", lm::AverageLinkage{1.5}.fit(samples));
  CHECK_FAILS(InputError, "from -1 to 1", lm::average_linkage(samples, std::nan("")));
  CHECK_FAILS(InputError, "expected samples to fit to", lm::AverageLinkage{}.fit(Matrix<float>(4, 0)));

  struct StopsAtFirstSearch : lm::Serial {
    lm::StopSource* source;
    void ran_on_host(std::int64_t /*terms*/) const { source->request_stop(); }
  };
  lm::StopSource source;
  const lm::Execution policy = lm::Execution(StopsAtFirstSearch{{}, &source}).until(source.get_token());
  CHECK_THROWS_AS(static_cast<void>(lm::average_linkage(samples, 0.5, policy)), lm::Cancelled);
}

TEST_CASE("a merge stands only if those below it do") {
  const std::vector<lm::Merge> merges{{1, 3, 0.9}, {0, 4, 0.8}, {2, 5, 0.7}, {6, 7, 0.6}};
  const auto without = [&](Index fallen) {
    return lm::cluster_labels(5, merges, [&](Index merge) { return merge != fallen; });
  };
  CHECK(lm::cluster_labels(5, merges) == std::vector<Index>{0, 0, 0, 0, 0});
  CHECK(without(0) == std::vector<Index>{0, 1, 2, 3, 0});
  CHECK(without(1) == std::vector<Index>{0, 1, 1, 1, 2});
  CHECK(without(3) == std::vector<Index>{0, 1, 1, 1, 0});
  CHECK(lm::cluster_labels(0, {}).empty());
  CHECK_FAILS(InputError, "merge 0 to join two clusters", lm::cluster_labels(3, merges));
  CHECK_FAILS(InputError, "got 1 and 2", lm::cluster_labels(3, std::vector<lm::Merge>{{0, 1, 1}, {1, 2, 1}}));
}

TEST_SUITE_END();

}  // namespace cluster_test
