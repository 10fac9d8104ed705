// The subspace models that go beyond one linear map of flat vectors: 2DPCA, kernels and graphs.
#include <lineament/kernels/nearest.hpp>
#include <lineament/subspace/kernelised.hpp>
#include <lineament/subspace/laplacian.hpp>
#include <lineament/subspace/two_d_pca.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/oracles.hpp"

namespace nonlinear_test {

using lm::Index;
using lm::Matrix;
using lm::testing::Blobs;
using lm::testing::check_subspace;

TEST_SUITE_BEGIN("subspace");

namespace {

const Blobs many_samples{.classes = 5, .each = 9, .length = 12, .spread = 0.8};
const Blobs few_samples{.classes = 4, .each = 6, .length = 40, .spread = 0.8};

/// Inner products between samples, which do not depend on the signs of the coordinates.
Matrix<double> geometry(const Matrix<double>& coordinates) {
  return times(coordinates.transpose(), coordinates);
}

Matrix<double> centring(Index count) {
  return Matrix<double>::Identity(count, count).array() - 1 / static_cast<double>(count);
}

Matrix<double> squared_distances(const Matrix<double>& samples) {
  return Matrix<double>::NullaryExpr(samples.cols(), samples.cols(), [&](Index i, Index j) {
    return (samples.col(i) - samples.col(j)).squaredNorm();
  });
}

/// W, by counting for each pair how many others are nearer.
Matrix<double> plain_graph(const Matrix<double>& samples, const std::vector<Index>& labels,
                           const lm::LaplacianMap& recipe) {
  Matrix<double> lengths = squared_distances(samples);
  const Index count = samples.cols();
  Matrix<double> joined = Matrix<double>::Zero(count, count);
  for (Index j = 0; j < count; ++j) {
    const auto eligible = [&](Index i) {
      return i != j && (!recipe.use_labels || lm::detail::at(labels, i) == lm::detail::at(labels, j));
    };
    for (Index i = 0; i < count; ++i) {
      Index nearer = 0;
      for (Index k = 0; k < count; ++k) nearer += Index{eligible(k) && lengths(k, j) < lengths(i, j)};
      if (eligible(i) && nearer < recipe.neighbours) joined(i, j) = joined(j, i) = 1;
    }
  }
  const double mean = joined.cwiseProduct(lengths).sum() / joined.sum();
  if (recipe.weights == lm::EdgeWeights::heat) joined.array() *= (-lengths / mean).array().exp();
  return joined + Matrix<double>::Identity(count, count);
}

}  // namespace

TEST_CASE_TEMPLATE("2DPCA, kernel and Laplacian models keep the laws", Scalar, float, double) {
  for (const Blobs& blobs : {many_samples, few_samples}) {
    CHECK(check_subspace<Scalar>(lm::TwoDPca{2}, blobs) == "");
    CHECK(check_subspace<Scalar>(lm::LaplacianMap{}, blobs) == "");
    CHECK(check_subspace<Scalar>(lm::LaplacianMap{.use_labels = false}, blobs) == "");
    CHECK(check_subspace<Scalar>(lm::KernelPca<>{}, blobs) == "");
    CHECK(check_subspace<Scalar>(lm::KernelLda<lm::PolynomialKernel, lm::Precision::eight_bit>{}, blobs) ==
          "");
  }
}

TEST_CASE_TEMPLATE("2DPCA projects rows on the leading eigenvectors of their scatter", Scalar, float,
                   double) {
  const lm::Planes<Scalar> images{{8, 5}, few_samples.draw<Scalar>().samples};
  const auto model = lm::TwoDPca{3}.fit(images);
  Matrix<double> scatter = Matrix<double>::Zero(8, 8);
  for (Index i = 0; i < images.count(); ++i) scatter += geometry(wide(images[i] - model.mean()));
  const Spectrum expected = spectrum_of(scatter, 3);
  CHECK(relative_error(geometry(wide(model.axes()).transpose()), geometry(expected.vectors.transpose())) <
        tolerance<Scalar>);

  const Matrix<Scalar> coordinates = model.project(images);
  CHECK(relative_error(wide(coordinates.col(7).reshaped(5, 3)), times(wide(images[7]), wide(model.axes()))) <
        tolerance<Scalar>);
  CHECK(wide(model.reconstruct(coordinates).pixels - images.pixels).squaredNorm() ==
        doctest::Approx(scatter.trace() - expected.values.sum()).epsilon(1e-4));

  CHECK(lm::TwoDPca{99}.fit(images).dimension() == 40);
  CHECK_FAILS(InputError, "expected 8x5 images, as in training, got 5x8",
              model.project({{5, 8}, images.pixels}));
}

TEST_CASE_TEMPLATE("the Laplacian map solves its generalised eigenproblem, by either route", Scalar, float,
                   double) {
  for (const Blobs& blobs : {many_samples, few_samples}) {
    for (const lm::LaplacianMap& recipe :
         {lm::LaplacianMap{.neighbours = 3},
          lm::LaplacianMap{.weights = lm::EdgeWeights::heat, .use_labels = false, .components = 3}}) {
      const auto [samples, labels] = blobs.draw<Scalar>();
      const Matrix<double> z = times(wide(samples), centring(samples.cols()));
      const Matrix<double> weights = plain_graph(wide(samples), labels, recipe);
      const Matrix<double> degrees = weights.rowwise().sum().asDiagonal();
      Matrix<double> rough = times(z, times(degrees - weights, z.transpose()));
      rough.diagonal().array() +=
          recipe.shrinkage * rough.trace() / static_cast<double>(std::min(z.rows(), z.cols() - 1));
      const Spectrum expected = spectrum_of(times(z, times(degrees, z.transpose())), rough,
                                            recipe.components.value_or(blobs.classes - 1));
      CHECK(relative_error(geometry(wide(recipe.fit(samples, labels).project(samples))),
                           geometry(times(expected.vectors.transpose(), z))) < 100 * tolerance<Scalar>);
    }
  }
}

TEST_CASE("a graph in pieces, or with no edge at all, gives finite coordinates that tell the pieces apart") {
  for (const Index each : {1, 2, 8}) {
    const auto [samples, labels] = Blobs{.classes = 6, .each = each, .spread = 0.01}.draw();
    const lm::LaplacianMap recipe{.neighbours = 1, .use_labels = each == 1, .components = 5};
    const Matrix<double> apart = squared_distances(wide(recipe.fit(samples, labels).project(samples)));
    CHECK(apart.allFinite());
    CHECK(apart(0, each == 1 ? 0 : 6) < apart.row(0).segment(1, 5).minCoeff() / 100);
  }
  CHECK_FAILS(InputError, "do not vary", lm::LaplacianMap{}.fit(Matrix<float>(Matrix<float>::Ones(3, 9))));
}

TEST_CASE_TEMPLATE("kernel PCA and LDA are the linear methods on the kernel's features", Scalar, float,
                   double) {
  const auto [all, labels] = many_samples.draw<Scalar>();
  const Matrix<Scalar> samples = all.topRows(3);
  const Matrix<double> z = times(wide(samples), centring(samples.cols()));
  const double variance = z.squaredNorm() / static_cast<double>(z.cols());
  const auto check = [](const auto& found, const Matrix<double>& expected) {
    CHECK(relative_error(geometry(wide(found)), geometry(expected)) < 100 * tolerance<Scalar>);
  };

  // The features of (a . b / variance + 1)^2 are the products of the values of (a / sqrt(variance), 1).
  Matrix<double> features(16, z.cols());
  for (Index j = 0; j < z.cols(); ++j) {
    Matrix<double> lifted = Matrix<double>::Ones(4, 1);
    lifted.topRows(3) = z.col(j) / std::sqrt(variance);
    features.col(j) = times(lifted, lifted.transpose()).reshaped();
  }
  const lm::Pca pca{.components = 4};
  check(lm::KernelPca<lm::PolynomialKernel>{pca}.fit(samples).project(samples),
        pca.fit(features).project(features));
  check(lm::KernelPca<lm::LinearKernel>{pca}.fit(samples).project(samples), z);

  // The shrinkage is a share of the trace over the rank, which is taken as 16 there and as 44 here.
  check(lm::KernelLda<lm::PolynomialKernel>{{.shrinkage = 0.44}}.fit(samples, labels).project(samples),
        lm::Lda{.shrinkage = 0.16}.fit(features, labels).project(features));

  const Matrix<double> gaussian = (-squared_distances(z) / (2 * 0.25 * variance)).array().exp();
  const Spectrum expected = spectrum_of(times(centring(z.cols()), times(gaussian, centring(z.cols()))), 4);
  check(lm::KernelPca<>{pca, {.width = 0.5}}.fit(samples).project(samples),
        expected.values.cwiseSqrt().asDiagonal() * expected.vectors.transpose());
}

TEST_CASE("an indefinite kernel gives its positive part, or an error that says so") {
  const auto [samples, labels] = many_samples.draw();
  const lm::PolynomialKernel indefinite{.degree = 2, .offset = -0.1};
  const auto model = lm::KernelPca<lm::PolynomialKernel>{{.components = 1000}, indefinite}.fit(samples);
  CHECK(model.dimension() < samples.cols() - 1);
  CHECK(model.project(samples).allFinite());
  CHECK_FAILS(InputError, "indefinite",
              lm::KernelLda<lm::PolynomialKernel>{{}, indefinite}.fit(samples, labels));
  CHECK_FAILS(InputError, "negative definite",
              lm::KernelPca<lm::PolynomialKernel>{{}, {.offset = -9}}.fit(samples));
  CHECK_FAILS(InputError, "positive width", lm::KernelPca<>{.kernel = {0}}.fit(samples));
}

TEST_CASE("a kernel gets no negative distance, and its overflow is named") {
  const auto [samples, labels] = lm::testing::Blobs{}.draw();
  const auto laplace = [](lm::SamplePair<float> pair) {
    return std::exp(-std::sqrt(pair.squared_distance / pair.variance));
  };
  CHECK(lm::KernelPca<decltype(laplace)>{}.fit(samples).project(samples).allFinite());
  CHECK_FAILS(InputError, "gentler kernel",
              lm::KernelPca<lm::PolynomialKernel>{.kernel = {16, 10}}.fit(samples));
}

TEST_CASE("kernel LDA has no more dimensions than the data has rank") {
  for (const double spread : {0.3, 1.0}) {
    const auto [samples, labels] =
        lm::testing::Blobs{.classes = 8, .each = 20, .length = 2, .spread = spread}.draw();
    CHECK(lm::KernelLda<lm::LinearKernel>{}.fit(samples, labels).dimension() == 2);
  }
}

TEST_CASE("past their limit, the quadratic methods fit a subset and still map every sample") {
  const auto data = lm::testing::Blobs{.classes = 5, .each = 200}.draw();
  const auto check = [&](const auto& recipe) {
    const auto fitted = lm::fit_and_project(recipe, data.samples, data.labels);
    CHECK(relative_error(wide(fitted.coordinates), wide(fitted.model.project(data.samples))) <
          tolerance<float>);
    const Matrix<float> means = lm::group_means(fitted.coordinates, lm::members_of(data.labels));
    CHECK(lm::kernels::nearest<float>(lm::kernels::Panels<float>(means), fitted.coordinates, {}).centre ==
          data.labels);
    return lm::to_bytes(fitted.model).size();
  };
  CHECK(check(lm::KernelLda<>{.most_fitted = 50}) < 60 * 24 * sizeof(float) + 2000);
  check(lm::KernelPca<>{.linear = {.components = 6}, .most_fitted = 50});
  check(lm::LaplacianMap{.most_fitted = 50});
}

TEST_SUITE_END();

}  // namespace nonlinear_test
