#include <lineament/match/bayesian.hpp>
#include <lineament/regress/ridge.hpp>
#include <lineament/subspace/beside.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/subspace/pretrained.hpp>
#include <lineament/subspace/quantised.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/oracles.hpp"

namespace subspace_test {

using lm::Index;
using lm::Matrix;
using lm::testing::Blobs;

TEST_SUITE_BEGIN("subspace");

namespace {

const Blobs many_samples{.classes = 6, .each = 10, .length = 24, .spread = 0.5};
const Blobs few_samples{.classes = 5, .each = 4, .length = 70, .spread = 0.5};

Matrix<double> scatter_of(const Matrix<double>& samples) {
  const Matrix<double> centred = samples.colwise() - samples.rowwise().mean();
  return times(centred, centred.transpose());
}

Matrix<double> scatter_within(const Matrix<double>& samples, const Blobs& blobs) {
  Matrix<double> sum = Matrix<double>::Zero(samples.rows(), samples.rows());
  for (Index c = 0; c < blobs.classes; ++c) {
    sum += scatter_of(samples(Eigen::indexing::all, Eigen::seqN(c, blobs.each, blobs.classes)));
  }
  return sum;
}

Matrix<double> identity(Index size) { return Matrix<double>::Identity(size, size); }

}  // namespace

TEST_CASE_TEMPLATE("subspace models keep the laws", Scalar, float, double) {
  for (const Blobs& blobs : {many_samples, few_samples}) {
    CHECK(lm::testing::check_subspace<Scalar>(lm::Pca{}, blobs) == "");
    CHECK(lm::testing::check_subspace<Scalar>(lm::Lda{}, blobs) == "");
    CHECK(lm::testing::check_subspace<Scalar>(lm::Quantised{lm::Pca{}}, blobs) == "");
    CHECK(lm::testing::check_subspace<Scalar>(lm::Quantised{lm::Lda{}}, blobs) == "");
  }
}

TEST_CASE_TEMPLATE("the partial solver finds what the full one does", Scalar, float, double) {
  constexpr Index size = 300;
  Matrix<double> factor = lm::Random(0).normal<double>(size, size);
  SUBCASE("a falling spectrum") {
    for (Index j = 0; j < size; ++j) factor.col(j) /= static_cast<double>(j + 1);
  }
  SUBCASE("a flat spectrum") {}
  SUBCASE("a low rank") { factor.rightCols(size - 12).setZero(); }
  SUBCASE("a tiny scale") { factor *= 1e-12; }

  const Matrix<double> matrix = times(factor, factor.transpose());
  const auto found = lm::leading_eigenpairs<Scalar>(matrix.cast<Scalar>(), {.count = 20});
  const Index count = factor.col(12).isZero(0) ? 12 : 20;
  REQUIRE(found.values.size() == count);
  const Matrix<double> vectors = wide(found.vectors);
  CHECK(relative_error(wide(found.values), spectrum_of(matrix, count).values) < tolerance<Scalar>);
  CHECK(relative_error(times(vectors.transpose(), vectors), identity(count)) < tolerance<Scalar>);
  CHECK(relative_error(times(matrix, vectors), vectors * wide(found.values).col(0).asDiagonal()) <
        std::sqrt(std::numeric_limits<Scalar>::epsilon()));
}

TEST_CASE_TEMPLATE("a shifted system is solved at any size", Scalar, float, double) {
  on_every_instruction_set([] {
    for (const Index size : {1, 7, 48, 49, 150}) {
      lm::Random random(0);
      const Matrix<Scalar> moments = lm::kernels::gram<Scalar>(random.normal<Scalar>(size / 2 + 1, size), {});
      const Matrix<Scalar> right = random.normal<Scalar>(size, 200 / size);
      const Matrix<double> solution = wide(lm::Cholesky<Scalar>(moments, 2).solve(right));
      CHECK(relative_error(times(wide(moments) + 2 * identity(size), solution), wide(right)) <
            tolerance<Scalar>);
    }
  });
}

TEST_CASE_TEMPLATE("PCA gives the leading eigenvectors of the covariance, by either route", Scalar, float,
                   double) {
  for (const Blobs& blobs : {many_samples, few_samples}) {
    const Matrix<Scalar> samples = blobs.draw<Scalar>().samples;
    const Matrix<double> covariance = scatter_of(wide(samples)) / static_cast<double>(samples.cols() - 1);
    const auto expected = spectrum_of(covariance, 4);
    const auto model = lm::Pca{.components = 4}.fit(samples);
    CHECK(relative_error(wide(model.variances()), expected.values) < tolerance<Scalar>);
    CHECK(relative_error(times(wide(model.basis()).transpose(), expected.vectors).cwiseAbs(), identity(4)) <
          tolerance<Scalar>);
    CHECK(model.total_variance() == doctest::Approx(covariance.trace()));

    // What is not kept is what reconstruction misses.
    const double missed =
        wide(model.distance_from_subspace(samples)).squaredNorm() / static_cast<double>(samples.cols() - 1);
    CHECK(missed == doctest::Approx(covariance.trace() - expected.values.sum()).epsilon(1e-3));
  }
}

TEST_CASE("PCA keeps a count, a share of the components or a share of the variance") {
  const Matrix<float> samples = few_samples.draw().samples;
  CHECK(lm::Pca{.component_share = 0.25}.fit(samples).dimension() == 5);

  const auto model = lm::Pca{.variance_share = 0.7}.fit(samples);
  CHECK(model.variances().sum() >= 0.7F * model.total_variance());
  CHECK(model.variances().head(model.dimension() - 1).sum() < 0.7F * model.total_variance());

  CHECK_FAILS(InputError, "at most one of", lm::Pca{.components = 2, .variance_share = 0.5}.fit(samples));
  CHECK_FAILS(InputError, "at most 1, got 95", lm::Pca{.variance_share = 95}.fit(samples));
  CHECK_FAILS(InputError, "at least 1 component", lm::Pca{.components = 0}.fit(samples));
}

TEST_CASE("more components than the rank gives the rank, and rebuilds the samples") {
  const Matrix<float> samples = lm::Random(0).normal(50, 4).replicate(1, 5);
  const auto model = lm::Pca{.components = 1000}.fit(samples);
  CHECK(model.dimension() == 3);
  CHECK(relative_error(wide(model.reconstruct(model.project(samples))), wide(samples)) < tolerance<float>);
  CHECK_FAILS(InputError, "do not vary", lm::Pca{}.fit(Matrix<float>(samples.col(0).replicate(1, 7))));
}

TEST_CASE_TEMPLATE("LDA solves the shrunk generalised eigenproblem, by either route", Scalar, float, double) {
  for (const Blobs& blobs : {many_samples, few_samples}) {
    const auto [samples, labels] = blobs.draw<Scalar>();
    const Matrix<double> within = scatter_within(wide(samples), blobs);
    const Matrix<double> between = scatter_of(wide(samples)) - within;
    const double shift =
        0.3 * within.trace() / static_cast<double>(std::min(samples.rows(), samples.cols() - 1));
    const Matrix<double> shrunk = within + shift * identity(samples.rows());

    const Matrix<double> basis = wide(lm::Lda{.shrinkage = 0.3}.fit(samples, labels).basis());
    REQUIRE(basis.cols() == blobs.classes - 1);
    const lm::Vector<double> ratios = times(basis.transpose(), times(between, basis)).diagonal();
    CHECK(std::is_sorted(ratios.begin(), ratios.end(), std::greater{}));
    CHECK(relative_error(times(basis.transpose(), times(shrunk, basis)), identity(basis.cols())) <
          100 * tolerance<Scalar>);
    CHECK(relative_error(times(between, basis), times(shrunk, basis) * ratios.asDiagonal()) <
          100 * tolerance<Scalar>);
  }
}

TEST_CASE("LDA works with one sample a class, and says what works with one class") {
  const auto [samples, labels] = Blobs{.classes = 5, .each = 1}.draw();
  const Matrix<float> coordinates = lm::Lda{}.fit(samples, labels).project(samples);
  CHECK(coordinates.rows() == 4);
  CHECK(coordinates.rowwise().norm().minCoeff() > 0);
  CHECK_FAILS(InputError, "at least two classes", lm::Lda{}.fit(samples, std::vector<Index>(5)));
  CHECK_FAILS(InputError, "positive shrinkage", lm::Lda{.shrinkage = 0}.fit(samples, labels));
}

TEST_CASE("a quantised projection stays within its stated bound, and within 2% in all") {
  const Matrix<float> samples = Blobs{.classes = 20, .each = 3, .length = 1001, .spread = 0.5}.draw().samples;
  const auto exact = lm::Pca{.components = 30}.fit(samples);
  const Matrix<double> directions = wide(exact.basis());
  const Matrix<double> offsets = wide(samples.colwise() - exact.mean());
  const Matrix<double> a = directions.cwiseAbs().colwise().maxCoeff().transpose() / 127;
  const Matrix<double> b = offsets.cwiseAbs().colwise().maxCoeff() / 127;
  const Matrix<double> bound = (times(a, offsets.cwiseAbs().colwise().sum()) +
                                times(directions.cwiseAbs().colwise().sum().transpose(), b)) /
                                   2 +
                               1001 * times(a, b) / 4;
  const Matrix<double> expected = times(directions.transpose(), offsets);
  on_every_instruction_set([&] {
    const Matrix<double> found = wide(lm::QuantisedProjection<float>(exact).project(samples));
    CHECK(((found - expected).cwiseAbs() - bound).maxCoeff() < 0);
    CHECK(relative_error(found, expected) < 0.02);
  });
}

TEST_CASE("a fit in the integer format keeps the geometry of the exact fit") {
  const auto [samples, labels] = Blobs{.classes = 12, .each = 5, .length = 999, .spread = 0.5}.draw();
  const auto check = [&samples = samples, &labels = labels](const auto& recipe) {
    const Matrix<double> exact = wide(lm::fit(recipe, samples, labels).project(samples));
    const Matrix<double> rounded = wide(lm::Quantised{recipe}.fit(samples, labels).project(samples));
    CHECK(relative_error(times(rounded.transpose(), rounded), times(exact.transpose(), exact)) < 0.02);
  };
  on_every_instruction_set([&] {
    check(lm::Pca{.components = 11});
    check(lm::Lda{});
  });
}

TEST_CASE("evenness gives every discriminant the same total spread") {
  const auto data = lm::testing::Blobs{.spread = 1}.draw<double>();
  const lm::Matrix<double> coordinates =
      lm::Lda{.shrinkage = 1e-9, .evenness = 1}.fit(data.samples, data.labels).project(data.samples);
  CHECK(relative_error(times(coordinates, coordinates.transpose()), lm::Matrix<double>::Identity(5, 5)) <
        1e-6);
}

TEST_CASE("a pretrained subspace stands beside a fitted one, in the balance asked for") {
  const lm::LinearProjection<float> earlier(lm::Random(0).normal(24, 1), lm::Random(1).normal(24, 3));
  const lm::Beside both{lm::Lda{}, lm::Pretrained{earlier}, 3.0};
  CHECK(lm::testing::check_subspace(both) == "");
  const auto data = lm::testing::Blobs{}.draw();
  const lm::Matrix<float> coordinates = both.fit(data.samples, data.labels).project(data.samples);
  CHECK(coordinates.bottomRows(3).norm() == doctest::Approx(3 * coordinates.topRows(5).norm()));
}

TEST_CASE_TEMPLATE("eigenvectors are orthonormal, however closely their values crowd", Scalar, float,
                   double) {
  constexpr Index size = 60;
  const Matrix<double> turn = spectrum_of(scatter_of(lm::Random(0).normal<double>(size, 90)), size).vectors;
  for (const double gap : {0.0, 1e-15, 1e-13, 1e-9, 1e-7, 1e-4}) {
    lm::Vector<double> values(size);
    for (Index i = 0; i < size; ++i) values[i] = (i < 40 ? 2 : 1) - gap * static_cast<double>(i);
    for (const Matrix<double>& matrix :
         {Matrix<double>(values.asDiagonal()), times(turn * values.asDiagonal(), turn.transpose())}) {
      CAPTURE(gap);
      const auto pairs = lm::leading_eigenpairs<Scalar>(matrix.cast<Scalar>(), {.count = 50});
      const Matrix<double> vectors = wide(pairs.vectors);
      CHECK(relative_error(times(vectors.transpose(), vectors), Matrix<double>::Identity(50, 50)) <
            tolerance<Scalar>);
      CHECK(relative_error(times(matrix, vectors), vectors * values.head(50).asDiagonal()) <
            tolerance<Scalar>);
    }
  }
}

TEST_CASE_TEMPLATE("moments are the plain scatters, however the stream is cut and merged", Scalar, float,
                   double) {
  for (const Index cut : {0, 1, 513, 1099}) {
    const Blobs blobs{.classes = 11, .each = 100, .length = 37, .spread = 0.5};
    const auto [near, labels] = blobs.draw<Scalar>();
    const Matrix<Scalar> samples = near.array() + 100;
    lm::Moments<Scalar> moments(37);
    lm::Moments<Scalar> rest(37);
    moments.add(samples.leftCols(cut), std::span(labels).first(lm::detail::to_size(cut)));
    rest.add(samples.rightCols(1100 - cut), std::span(labels).subspan(lm::detail::to_size(cut)));
    moments.merge(lm::load<lm::Moments<Scalar>>(lm::to_bytes(rest)));

    CHECK(moments.spread().count() == 1100);
    CHECK(relative_error(wide(moments.within()), scatter_within(wide(samples), blobs)) < tolerance<Scalar>);
    CHECK(relative_error(wide(moments.total().moments({})), scatter_of(wide(samples))) < tolerance<Scalar>);
  }
}

TEST_CASE("moments refuse bad samples whole, and cannot be fitted empty") {
  lm::Moments<float> moments(3);
  Matrix<float> samples = lm::Random(0).normal(3, 600);
  samples(0, 599) = std::numeric_limits<float>::quiet_NaN();
  CHECK_FAILS(InputError, "finite", moments.add(samples));
  CHECK_FAILS(InputError, "one label for each", moments.add(samples.leftCols(2), std::vector<Index>{0}));
  CHECK_FAILS(InputError, "of 3 values", moments.merge(lm::Moments<float>(4)));
  CHECK_FAILS(InputError, "got none", lm::Pca{}.fit(moments));
  CHECK_FAILS(InputError, "1 to 32768", lm::Moments<float>(1'000'000));
}

TEST_CASE("a fit to a stream is the fit to its samples") {
  for (const Blobs& blobs : {many_samples, few_samples}) {
    const auto [samples, labels] = blobs.draw<double>();
    lm::Moments<double> moments(blobs.length);
    moments.add(samples, labels);
    const auto alike = [](const auto& a, const auto& b) {
      return relative_error(a.basis().cwiseAbs(), b.basis().cwiseAbs()) < 1e-9;
    };
    CHECK(alike(lm::Pca{}.fit(moments), lm::Pca{}.fit(samples)));
    CHECK(alike(lm::Lda{}.fit(moments), lm::Lda{}.fit(samples, labels)));

    const lm::Bayesian bayesian{.components = 3, .score = lm::BayesianScore::posterior};
    std::array stores{bayesian.fit(moments), bayesian.fit(samples, labels)};
    for (auto& store : stores) store.enrol(samples, labels);
    CHECK(relative_error(stores[0].score(samples), stores[1].score(samples)) < 1e-9);
    CHECK(stores[0].score_anchors()->typical == doctest::Approx(stores[1].score_anchors()->typical));

    const Matrix<double> targets = lm::Random(1).normal<double>(5, samples.cols());
    lm::PairMoments<double> pairs(blobs.length, 5);
    lm::PairMoments<double> more = pairs;
    pairs.add(samples.leftCols(7), targets.leftCols(7));
    more.add(samples.rightCols(samples.cols() - 7), targets.rightCols(samples.cols() - 7));
    pairs.merge(lm::load<lm::PairMoments<double>>(lm::to_bytes(more)));
    CHECK(relative_error(lm::Ridge{}.fit(pairs).predict(samples),
                         lm::Ridge{}.fit(samples, targets).predict(samples)) < 1e-9);
  }
}

TEST_CASE("with more classes than values, LDA still solves its eigenproblem") {
  const Blobs blobs{.classes = 40, .each = 3, .length = 9, .spread = 0.5};
  const auto [samples, labels] = blobs.draw<double>();
  Matrix<double> within = scatter_within(samples, blobs);
  const Matrix<double> between = scatter_of(samples) - within;
  within += Matrix<double>::Identity(9, 9) * (0.2 * within.trace() / 9);
  CHECK(relative_error(lm::Lda{}.fit(samples, labels).basis().cwiseAbs(),
                       spectrum_of(between, within, 9).vectors.cwiseAbs()) < 1e-9);
}

TEST_CASE("results own their values, so auto is safe with temporaries") {
  const auto samples = [] { return lm::Random(0).normal(4, 9); };
  const auto coordinates = lm::Pca{.components = 4}.fit(samples()).project(samples());
  const auto rebuilt = lm::Pca{.components = 4}.fit(samples()).reconstruct(Matrix<float>(coordinates));
  const auto distances = lm::Pca{.components = 4}.fit(samples()).distance_from_subspace(samples());
  static_assert(std::same_as<decltype(coordinates), const Matrix<float>> &&
                std::same_as<decltype(rebuilt), const Matrix<float>> &&
                std::same_as<decltype(distances), const lm::Vector<float>>);
  CHECK(rebuilt.isApprox(samples(), 1e-4F));
  CHECK(distances.maxCoeff() < 1e-4F);
}

TEST_SUITE_END();

}  // namespace subspace_test
