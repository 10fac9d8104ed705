#include <lineament/match/bayesian.hpp>
#include <lineament/match/either_sign.hpp>
#include <lineament/match/nearest_and_mean.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/match/svm.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/oracles.hpp"

namespace match_test {

using lm::Index;
using lm::Matrix;

TEST_SUITE_BEGIN("match");

namespace {

/// Person 0 has (1, 0) and (3, 4), person 1 has (0, 2), and the probe is (4, 3).
template <class Metric>
Matrix<double> worked_scores(Metric metric = {}) {
  lm::Neighbours<Metric, double> store(2, metric);
  store.enrol(Matrix<double>{{1, 0, 3}, {0, 2, 4}}, std::vector<Index>{0, 1, 0});
  return store.score(Matrix<double>{{4}, {3}});
}

/// Lets NaN through, and never forgets anybody.
struct Careless {
  struct Store : lm::Neighbours<lm::Euclidean, float> {
    using Neighbours::Neighbours;

    void forget(Index /*person*/) {}

    [[nodiscard]] Matrix<float> score(const Matrix<float>& probes, const lm::Execution& policy) const {
      return Neighbours::score(Matrix<float>(probes.array().isFinite().select(probes, 0)), policy);
    }

    static Store load(lm::Reader& in) = delete;
  };

  static Store fit(const Matrix<float>& samples, lm::Labels /*labels*/, const lm::Execution& /*policy*/) {
    return Store(samples.rows());
  }
};

/// The log density of a difference, under a Gaussian that keeps `components` of this covariance's
/// eigenvalues.
double plain_log_density(const Matrix<double>& covariance, Index components,
                         const Matrix<double>& difference) {
  Spectrum spectrum = spectrum_of(covariance, covariance.rows());
  auto rest = spectrum.values.tail(covariance.rows() - components);
  rest.setConstant(rest.mean());
  const auto variances = spectrum.values.array();
  const Matrix<double> along = times(spectrum.vectors.transpose(), difference);
  return -(along.array().square() / variances + (2 * std::numbers::pi * variances).log()).sum() / 2;
}

/// The gradient of the SVM's objective at one person's weights, which vanishes at the optimum alone.
double svm_gradient(const Matrix<double>& prepared, const std::vector<Index>& labels, Index person,
                    const Matrix<double>& weights, double cost) {
  Matrix<double> gradient = weights;
  for (Index i = 0; i < prepared.cols(); ++i) {
    const double side = lm::detail::at(labels, i) == person ? 1 : -1;
    gradient -=
        2 * cost * side * std::max(0.0, 1 - side * weights.col(0).dot(prepared.col(i))) * prepared.col(i);
  }
  return gradient.norm() / weights.norm();
}

}  // namespace

TEST_CASE_TEMPLATE("nearest neighbours keep the laws", Metric, lm::Euclidean, lm::Cosine, lm::ChiSquare) {
  CHECK(lm::testing::check_matcher<float>(lm::NearestNeighbour<Metric>{}) == "");
  CHECK(lm::testing::check_matcher<double>(lm::NearestNeighbour<Metric>{}) == "");
}

TEST_CASE("the law check names the laws that a matcher breaks, and no others") {
  CHECK(lm::testing::check_matcher(Careless{}) ==
        "FAILED: expected that NaN or infinity in a sample is an InputError\n"
        "FAILED: expected that forgetting a person moves the later ones down\n");
}

TEST_CASE("a person's score is that of their nearest template") {
  CHECK(relative_error(worked_scores<lm::Euclidean>(), Matrix<double>{{-std::sqrt(2)}, {-std::sqrt(17)}}) <
        1e-12);
  CHECK(relative_error(worked_scores(lm::SummedEuclidean{1}), Matrix<double>{{-2}, {-5}}) < 1e-12);
  CHECK(relative_error(worked_scores<lm::Cosine>(), Matrix<double>{{24.0 / 25}, {3.0 / 5}}) < 1e-12);
  CHECK(relative_error(worked_scores<lm::ChiSquare>(), Matrix<double>{{-2.0 / 7}, {-4.2}}) < 1e-12);
}

TEST_CASE("a zero vector has cosine 0, and chi-square refuses negative values") {
  const std::vector<Index> first{0};
  lm::Neighbours<lm::Cosine, float> cosine(2);
  cosine.enrol(Matrix<float>::Ones(2, 1), first);
  CHECK(cosine.score(Matrix<float>::Zero(2, 1))(0, 0) == 0);
  CHECK_FAILS(InputError, "for histograms",
              lm::Neighbours<lm::ChiSquare, float>(2).enrol(-Matrix<float>::Ones(2, 1), first));
  CHECK_FAILS(InputError, "got number 1", cosine.forget(1));
}

TEST_CASE_TEMPLATE("the other matchers keep the laws", Scalar, float, double) {
  using lm::testing::check_matcher;
  CHECK(check_matcher<Scalar>(lm::EitherSign{lm::NearestNeighbour<lm::SummedEuclidean>{{5}}}) == "");
  CHECK(check_matcher<Scalar>(lm::Bayesian{.components = 4}) == "");
  CHECK(check_matcher<Scalar>(lm::Bayesian{.components = 4, .score = lm::BayesianScore::posterior}) == "");
  CHECK(check_matcher<Scalar>(lm::LinearSvm{}) == "");
  CHECK(check_matcher<Scalar>(lm::LinearSvm{.standardise = true}) == "");
}

TEST_CASE("either sign scores a probe and its negative alike") {
  const auto [samples, labels] = lm::testing::Blobs{}.draw();
  auto store = lm::EitherSign{lm::NearestNeighbour{}}.fit(samples, labels);
  store.enrol(samples, labels);
  CHECK((store.score(-samples) == store.score(samples)));
  CHECK(store.score(-samples)(0, 0) == 0);
}

TEST_CASE_TEMPLATE("Bayesian scores are the log likelihood and the log odds", Scalar, float, double) {
  for (const Index length : {10, 50}) {
    const auto [samples, labels] =
        lm::testing::Blobs{.classes = 6, .each = 5, .length = length, .spread = 0.5}.draw<Scalar>();
    const Matrix<double> x = wide(samples);
    Matrix<double> same = Matrix<double>::Zero(length, length);
    Matrix<double> any = same;
    for (Index i = 0; i < 30; ++i) {
      for (Index j = 0; j < 30; ++j) {
        const Matrix<double> square = times(x.col(i) - x.col(j), (x.col(i) - x.col(j)).transpose());
        any += square / (30 * 29);
        if (i % 6 == j % 6) same += square / (30 * 4);
      }
    }
    const auto score = [&samples = samples, &labels = labels](const lm::Bayesian& recipe) {
      auto store = recipe.fit(samples, labels);
      store.enrol(samples.leftCols(1), std::vector<Index>{0});
      return doctest::Approx(static_cast<double>(store.score(samples.col(1))(0, 0)))
          .epsilon(10 * tolerance<Scalar>);
    };
    const double likelihood = plain_log_density(same, 4, x.col(0) - x.col(1));
    CHECK(score({.components = 4}) == likelihood);
    CHECK(score({4, lm::BayesianScore::posterior, 0.2}) ==
          likelihood - plain_log_density(any, 4, x.col(0) - x.col(1)) + std::log(0.25));
  }
}

TEST_CASE("the Bayesian matcher copes with one sample a person, copies, and too many components") {
  for (const auto& [each, spread] : {std::pair{1, 0.1}, {3, 0.0}, {2, 0.1}}) {
    for (const auto score : {lm::BayesianScore::likelihood, lm::BayesianScore::posterior}) {
      const auto [samples, labels] = lm::testing::Blobs{.each = each, .spread = spread}.draw();
      auto store = lm::Bayesian{.components = 1000, .score = score}.fit(samples, labels);
      store.enrol(samples, labels);
      CHECK(store.score(samples).allFinite());
      CHECK(lm::testing::laws::best_rows(store.score(samples)) == labels);
    }
  }
}

TEST_CASE_TEMPLATE("each SVM is optimal for the people enrolled now, however they came and went", Scalar,
                   float, double) {
  const auto [samples, labels] =
      lm::testing::Blobs{.classes = 12, .each = 5, .length = 8, .spread = 0.7}.draw<Scalar>();
  auto store = lm::LinearSvm{.cost = 2}.fit(samples, labels);
  for (Index i = 0; i < 60; ++i) store.enrol(samples.col(i), std::vector{i % 12});
  store.forget(11);

  const lm::Vector<double> mean = wide(samples).rowwise().mean();
  const Matrix<double> centred = wide(samples).colwise() - mean;
  Matrix<double> prepared = Matrix<double>::Ones(9, 55);
  std::vector<Index> kept;
  for (Index i = 0; i < 55; ++i) {
    prepared.col(i).head(8) = centred.col(i / 11 * 12 + i % 11) / std::sqrt(centred.squaredNorm() / 60);
    kept.push_back(i % 11);
  }
  for (Index person = 0; person < 11; ++person)
    CHECK(svm_gradient(prepared, kept, person, wide(store.weights().col(person)), 2) < 0.02);
  CHECK(relative_error(wide(store.score(samples.col(0))),
                       times(wide(store.weights()).transpose(), prepared.col(0))) < tolerance<Scalar>);
  CHECK_FAILS(InputError, "expected a cost", lm::LinearSvm{.cost = 0}.fit(samples, labels));
}

TEST_CASE("the SVM separates classes of unequal size, and says when it cannot converge") {
  Matrix<float> samples = lm::Random(0).normal(2, 110);
  std::vector<Index> labels(110);
  std::fill(labels.begin() + 100, labels.end(), 1);
  auto overlapping = lm::LinearSvm{.cost = 1e6}.fit(samples, labels);
  CHECK_FAILS(InputError, "lower the cost", overlapping.enrol(samples, labels));

  samples.rightCols(10).array() += 10;
  auto store = lm::LinearSvm{}.fit(samples, labels);
  store.enrol(samples, labels);
  CHECK(lm::testing::laws::best_rows(store.score(samples)) == labels);
}

TEST_CASE("with one sample a person, the posterior ranks by distance") {
  const auto [samples, labels] = lm::testing::Blobs{.classes = 30, .each = 1}.draw();
  const Matrix<float> probes = lm::Random(1).normal(samples.rows(), 50);
  const auto ranks = [&, &samples = samples, &labels = labels](const auto& matcher) {
    auto store = matcher.fit(samples, labels);
    store.enrol(samples, labels);
    return lm::testing::laws::best_rows(store.score(probes));
  };
  CHECK(ranks(lm::Bayesian{.score = lm::BayesianScore::posterior}) == ranks(lm::NearestNeighbour{}));
}

TEST_CASE_TEMPLATE("the matchers beyond the plain cosine keep the laws, and score as stated", Scalar, float,
                   double) {
  CHECK(lm::testing::check_matcher<Scalar>(lm::NearestAndMean{}) == "");
  CHECK(lm::testing::check_matcher<Scalar>(lm::NearestNeighbour<lm::WaryCosine>{}) == "");

  const lm::Matrix<Scalar> templates{{4, 0}, {0, Scalar{0.125}}};
  const auto score = [&](const auto& matcher, const std::vector<lm::Index>& labels) {
    auto store = matcher.fit(templates, labels);
    store.enrol(templates, labels);
    return wide(store.score(lm::Matrix<Scalar>{{0, 4}, {4, 0}}));
  };
  CHECK(score(lm::NearestAndMean{}, {0, 0})(0) == doctest::Approx((1 + std::sqrt(0.5)) / 2));
  CHECK(relative_error(score(lm::NearestNeighbour<lm::WaryCosine>{}, {0, 1}),
                       lm::Matrix<double>{{-31, 1}, {1, 0}}) < tolerance<Scalar>);  // 16^1.25 = 32
}

TEST_CASE_TEMPLATE("a search by codes gives exactly the best of the scores", Scalar, float, double) {
  lm::Random random(3);
  const auto check = [&](const auto& matcher, lm::Index length, lm::Index each, Scalar spread) {
    const auto [samples, labels] =
        lm::testing::Blobs{.classes = 12000 / each, .each = each, .length = length, .spread = spread}
            .template draw<Scalar>();
    lm::Matrix<Scalar> probes = samples.leftCols(19) + random.normal<Scalar>(length, 19) / 8;
    probes.col(0).setZero();
    probes.col(1) *= 1000;
    probes.col(2) = samples.col(2);
    auto store = matcher.fit(samples, labels, {});
    const auto agrees = [&] {
      on_every_instruction_set([&] {
        const lm::Matrix<Scalar> scores = store.score(probes);
        for (const lm::Index top : {1, 5}) {
          const std::vector<lm::TopK> expected = lm::top_k_in(scores, top);
          CHECK((lm::top_k(store, probes, top, {}) == expected));
          CHECK((lm::top_k(store, lm::Matrix<Scalar>(probes.leftCols(3)), top, {}) ==
                 std::vector(expected.begin(), expected.begin() + 3)));
        }
      });
    };
    store.enrol(samples, labels);
    agrees();
    CHECK(std::ssize(lm::top_k(store, probes, 13000, {}).back()) == store.people());
    store.enrol(samples.leftCols(3), std::vector<lm::Index>{9, 8, 7});  // ties
    store.forget(4);
    agrees();
    store.enrol(30 * samples.leftCols(1), std::vector<lm::Index>{5});  // beyond the scale
    agrees();
  };
  check(lm::NearestNeighbour<lm::Euclidean>{}, 33, 1, 1);
  check(lm::NearestNeighbour<lm::Euclidean>{}, 2, 10, static_cast<Scalar>(0.001));
  check(lm::NearestNeighbour<lm::Cosine>{}, 64, 4, 1);
  check(lm::NearestAndMean{}, 17, 5, 1);
  check(lm::EitherSign{lm::NearestNeighbour<lm::Cosine>{}}, 8, 2, 1);
}

TEST_SUITE_END();

}  // namespace match_test
