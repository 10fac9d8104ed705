#include <lineament/regress/ridge.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"

using lm::Index;
using lm::Matrix;

TEST_SUITE_BEGIN("regress");

TEST_CASE_TEMPLATE("ridge keeps the laws", Scalar, float, double) {
  CHECK(lm::testing::check_regressor<Scalar>(lm::Ridge{}) == "");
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
