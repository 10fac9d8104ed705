#include <lineament/recipes/alsr.hpp>
#include <lineament/superres/baselines.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/property.hpp"

namespace regress_test {

using lm::Index;
using lm::Matrix;

TEST_SUITE_BEGIN("regress");

namespace {

/// y = |x|, which no one line fits, and two do.
struct Valley {
  Matrix<double> inputs = Eigen::RowVectorXd::LinSpaced(200, -1, 3);
  Matrix<double> targets = inputs.cwiseAbs();

  template <class Recipe>
  [[nodiscard]] double error_of(const Recipe& recipe) const {
    return relative_error(recipe.fit(inputs, targets).predict(inputs), targets);
  }
};

}  // namespace

TEST_CASE_TEMPLATE("every regressor keeps the laws", Scalar, float, double) {
  const auto broken = [](const auto& recipe) { return lm::testing::check_regressor<Scalar>(recipe); };
  CHECK(broken(lm::Ridge{}) == "");
  CHECK(broken(lm::LeastSquares{}) == "");
  CHECK(broken(lm::GradientDescent{}) == "");
  CHECK(broken(lm::Quantised{lm::Ridge{}}) == "");
  CHECK(broken(lm::NearestExample{}) == "");
  CHECK(broken(lm::Discriminative{lm::Ridge{}}) == "");
  CHECK(broken(lm::InSubspace{lm::Pca{}, lm::Ridge{}}) == "");
  CHECK(broken(lm::CrossValidated<lm::Ridge>{{{0.01}, {10}}, 3, 2}) == "");
  CHECK(broken(lm::Clustered<lm::KMeans, lm::Ridge>{.refinements = 2}) == "");
  CHECK(broken(lm::Stacked{lm::Ridge{}, lm::Patchwise{lm::Ridge{}, lm::Windows{{6, 4}, {5, 1}, 3, 2}}}) ==
        "");
}

TEST_CASE("gradient descent and least squares reach the closed form") {
  for (const Index count : {10, 60}) {
    lm::Random random(0);
    const Matrix<double> inputs = random.normal<double>(20, count);
    const Matrix<double> targets = random.normal<double>(7, count);
    const auto weights = [&](const auto& recipe) { return recipe.fit(inputs, targets).weights(); };
    CHECK(relative_error(weights(lm::GradientDescent{0.1, 10'000, 1e-10}), weights(lm::Ridge{0.1})) < 1e-8);
    CHECK(relative_error(weights(lm::GradientDescent{0.1, 2}), weights(lm::Ridge{0.1})) > 0.01);
    CHECK(relative_error(weights(lm::LeastSquares{}), weights(lm::Ridge{0})) < 1e-9);
  }
}

TEST_CASE("least squares shares a weight among equal inputs") {
  const Matrix<double> x = lm::Random(0).normal<double>(1, 10);
  CHECK(relative_error(lm::LeastSquares{}.fit<double>(x.replicate(2, 1), x).weights(),
                       Matrix<double>::Constant(2, 1, 0.5)) < 1e-12);
}

TEST_CASE("clusters fit what one map cannot, and refinement moves them to the bend") {
  const Valley valley;
  lm::Clustered<lm::KMeans, lm::Ridge> two{.clusterer = {2}, .regressor = {0}};
  const double plain = valley.error_of(two);
  CHECK(plain < 0.7 * valley.error_of(lm::Ridge{0}));
  two.refinements = 20;
  const auto refined = two.fit(valley.inputs, valley.targets);
  for (const auto& map : refined.maps()) CHECK(std::abs(map.weights()(0, 0)) == doctest::Approx(1));
}

TEST_CASE("tiny clusters share the map of all the pairs") {
  const Valley valley;
  const lm::Clustered<lm::KMeans, lm::Ridge> many{.clusterer = {500}};
  CHECK(many.fit(valley.inputs, valley.targets).maps().size() == 1);
  CHECK(valley.error_of(many) == valley.error_of(lm::Ridge{}));
}

TEST_CASE("windows of any fit cover the target, and their shares add up to 1") {
  check_property([] {
    const lm::Size input{any_from(2, 7), any_from(2, 7)};
    const Index side = any_from(1, std::min(input.width, input.height));
    const lm::Windows windows{input, {any_from(1, 15), any_from(1, 15)}, side, any_from(1, side)};
    const Matrix<double> inputs = lm::Random(0).normal<double>(input.area(), 3);
    const Matrix<double> targets = lm::Random(1).normal<double>(windows.target.area(), 3);
    RC_ASSERT(
        relative_error(lm::Patchwise{lm::NearestExample{}, windows}.fit(inputs, targets).predict(inputs),
                       targets) < 1e-12);
  });
  const Valley valley;
  CHECK_FAILS(InputError, "windows are for 8x8 inputs",
              lm::Patchwise<lm::Ridge>{}.fit(valley.inputs, valley.targets));
}

TEST_CASE("cross-validation shrinks hard when the targets are noise, and hardly at all when they are not") {
  lm::Random random(0);
  const Matrix<double> inputs = random.normal<double>(10, 40);
  const lm::CrossValidated<lm::Ridge> choice{{{1}, {1e-4}, {100}}};
  for (const auto& [targets, best] : {std::pair{random.normal<double>(8, 40), 100.0}, {inputs, 1e-4}}) {
    CHECK(choice.fit(inputs, targets).weights() == lm::Ridge{best}.fit(inputs, targets).weights());
  }
}

TEST_CASE("the gradient of the discriminative objective vanishes") {
  const auto data = lm::testing::Blobs{.length = 5, .spread = 1}.draw<double>();
  const Matrix<double> targets = lm::Random(0).normal<double>(3, data.samples.cols());
  const auto model = lm::Discriminative{lm::Ridge{0}, 2.0, 0.25}.fit(data.samples, targets, data.labels);
  const Matrix<double> z = data.samples.colwise() - data.samples.rowwise().mean();
  const Matrix<double> between =
      lm::select_columns(lm::group_means(z, lm::members_of(data.labels, 6)), data.labels);
  const Matrix<double> within = z - between;
  const Matrix<double> penalty =
      2 * times(within, within.transpose()) - 0.25 * times(between, between.transpose());
  CHECK(relative_error(times(z, (targets - model.predict(data.samples)).transpose()),
                       times(penalty, model.weights())) < 1e-10);
}

TEST_CASE_TEMPLATE("the gradient of the ridge objective vanishes, by either route", Scalar, float, double) {
  for (const Index count : {10, 60}) {
    lm::Random random(0);
    const Matrix<Scalar> inputs = random.normal<Scalar>(20, count).array() + 3;
    const Matrix<Scalar> targets = random.normal<Scalar>(7, count).array() - 5;
    const auto model = lm::Ridge{.shrinkage = 0.5}.fit(inputs, targets);

    const Matrix<double> centred = wide(inputs).colwise() - wide(inputs).rowwise().mean();
    const Matrix<double> errors = wide(targets) - wide(model.predict(inputs));
    const double shift = 0.5 * centred.squaredNorm() / static_cast<double>(std::min<Index>(20, count - 1));
    CHECK(relative_error(times(centred, errors.transpose()), shift * wide(model.weights())) <
          tolerance<Scalar>);
    CHECK(errors.rowwise().mean().norm() < tolerance<Scalar>);
  }
}

TEST_CASE("with no shrinkage, few samples are fitted exactly, and dependent inputs are an error") {
  lm::Random random(0);
  const Matrix<double> inputs = random.normal<double>(20, 10);
  const Matrix<double> targets = random.normal<double>(3, 10);
  const lm::Ridge plain{.shrinkage = 0};
  CHECK(relative_error(plain.fit(inputs, targets).predict(inputs), targets) < tolerance<double>);
  CHECK_FAILS(InputError, "raise the shrinkage",
              plain.fit(Matrix<double>(inputs.row(0).replicate(3, 1)), targets));
}

TEST_CASE("inputs that never vary predict the mean target") {
  const Matrix<float> targets = lm::Random(0).normal(3, 10);
  const auto model = lm::Ridge{}.fit(Matrix<float>(Matrix<float>::Ones(4, 10)), targets);
  CHECK(relative_error(wide(model.predict(Matrix<float>::Zero(4, 1))), wide(targets).rowwise().mean()) <
        tolerance<float>);
}

TEST_SUITE_END();

}  // namespace regress_test
