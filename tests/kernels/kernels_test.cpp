#include <lineament/core/random.hpp>
#include <lineament/execution/threads.hpp>
#include <lineament/kernels/nearest.hpp>
#include <lineament/kernels/quantised.hpp>
#include <lineament/kernels/small_svd.hpp>
#include <lineament/serial/model_file.hpp>

#include "support/checks.hpp"
#include "support/oracles.hpp"
#include "support/property.hpp"

namespace kernels_test {

using lm::Index;
using lm::Matrix;
namespace kernels = lm::kernels;

TEST_SUITE_BEGIN("kernels");

namespace {

/// Sums term(a, b) down each pair of columns.
template <class Term>
Matrix<double> plain_pairs(const Matrix<double>& left, const Matrix<double>& right, const Term& term) {
  Matrix<double> sums = Matrix<double>::Zero(left.cols(), right.cols());
  for (Index j = 0; j < right.cols(); ++j) {
    for (Index i = 0; i < left.cols(); ++i) {
      for (Index k = 0; k < left.rows(); ++k) sums(i, j) += term(left(k, i), right(k, j));
    }
  }
  return sums;
}

double squared_difference(double a, double b) { return (a - b) * (a - b); }

template <class Scalar>
Matrix<Scalar> any_matrix(Index rows, Index columns) {
  return lm::Random(*rc::gen::arbitrary<std::uint64_t>()).normal<Scalar>(rows, columns).cwiseAbs();
}

template <class Scalar>
kernels::QuantisedVectors<Scalar> quantised(const Matrix<Scalar>& vectors) {
  return {vectors, lm::Vector<Scalar>::Zero(vectors.rows()), {}};
}

}  // namespace

TEST_CASE_TEMPLATE("products of any shape agree with plain loops", Scalar, float, double) {
  on_every_instruction_set([] {
    check_property(
        [] {
          const auto a = any_matrix<Scalar>(any_from(1, 300), any_from(1, 150));
          const auto b = any_matrix<Scalar>(a.rows(), any_from(1, 20));
          const Matrix<double> expected = plain_pairs(wide(a), wide(b), std::multiplies{});
          RC_ASSERT(relative_error(wide(kernels::inner_products<Scalar>(a, b, {})), expected) <
                    tolerance<Scalar>);
          RC_ASSERT(relative_error(wide(kernels::product<Scalar>(kernels::transposed(a), b, {})), expected) <
                    tolerance<Scalar>);
          RC_ASSERT(relative_error(wide(kernels::gram<Scalar>(a, {})), times(wide(a).transpose(), wide(a))) <
                    tolerance<Scalar>);
        },
        25);
  });
}

TEST_CASE_TEMPLATE("distances agree with plain loops", Scalar, float, double) {
  on_every_instruction_set([] {
    check_property([] {
      auto a = any_matrix<Scalar>(any_from(2, 70), any_from(1, 90));
      auto b = any_matrix<Scalar>(a.rows(), any_from(1, 20));
      a.row(0).setZero();
      b.row(0).setZero();
      const kernels::Panels<Scalar> panels(a);
      const auto chi_square = [](double x, double y) {
        return x + y > 0 ? squared_difference(x, y) / (x + y) : 0;
      };
      RC_ASSERT(
          relative_error(wide(kernels::all_pairs<kernels::SquaredDifferenceTerm, Scalar>(panels, b, {})),
                         plain_pairs(wide(a), wide(b), squared_difference)) < tolerance<Scalar>);
      RC_ASSERT(relative_error(wide(kernels::all_pairs<kernels::ChiSquareTerm, Scalar>(panels, b, {})),
                               plain_pairs(wide(a), wide(b), chi_square)) < tolerance<Scalar>);
    });
  });
}

TEST_CASE_TEMPLATE("the nearest centre is found, and the first of equals", Scalar, float, double) {
  on_every_instruction_set([] {
    check_property([] {
      const Matrix<Scalar> centres =
          (3 * any_matrix<Scalar>(any_from(1, 5), any_from(1, 40))).array().round();
      const Matrix<Scalar> samples =
          (3 * any_matrix<Scalar>(centres.rows(), any_from(1, 300))).array().round();
      const Matrix<double> distances = plain_pairs(wide(centres), wide(samples), squared_difference);
      const auto found = kernels::nearest<Scalar>(kernels::Panels<Scalar>(centres), samples, {});
      for (Index j = 0; j < samples.cols(); ++j) {
        const double* column = distances.col(j).data();
        const Index first_best = std::min_element(column, column + centres.cols()) - column;
        RC_ASSERT(lm::detail::at(found.centre, j) == first_best);
        RC_ASSERT(static_cast<double>(found.squared_distance[j]) == column[first_best]);
      }
    });
  });
}

TEST_CASE("large jobs, cut into tasks, give the same bits on any number of threads") {
  lm::Random random(0);
  const Matrix<float> a = random.normal(700, 901);
  const Matrix<float> b = random.normal(700, 131);
  lm::ThreadPool pool(3);
  const Matrix<float> serial =
      kernels::all_pairs<kernels::ProductTerm, float>(kernels::Panels<float>(a), b, {});
  CHECK(relative_error(wide(serial), plain_pairs(wide(a), wide(b), std::multiplies{})) < tolerance<float>);
  CHECK((kernels::all_pairs<kernels::ProductTerm, float>(kernels::Panels<float>(a), b, lm::Threads(pool)) ==
         serial));
  CHECK((kernels::gram<float>(a, lm::Threads(pool)) == kernels::gram<float>(a, {})));
}

TEST_CASE("panels give back what was appended and not erased") {
  check_property([] {
    const auto all = any_matrix<float>(any_from(1, 40), any_from(2, 50));
    const Index cut = any_from(1, all.cols() - 1);
    kernels::Panels<float> panels(all.leftCols(cut));
    panels.append(all.rightCols(all.cols() - cut));
    RC_ASSERT(relative_error(wide(panels.columns()), wide(all)) == 0);
    RC_ASSERT(lm::to_bytes(panels) == lm::to_bytes(all));
    RC_ASSERT(
        relative_error(wide(lm::load<kernels::Panels<float>>(lm::to_bytes(all)).columns()), wide(all)) == 0);

    Matrix<float> left = all;
    left.col(cut - 1) = all.rightCols(1);
    panels.erase(cut - 1);
    RC_ASSERT(relative_error(wide(panels.columns()), wide(left.leftCols(all.cols() - 1))) == 0);
  });
}

TEST_CASE_TEMPLATE("no bad value slips through at any position", Scalar, float, double) {
  using Limits = std::numeric_limits<Scalar>;
  on_every_instruction_set([] {
    for (const Scalar bad : {Limits::quiet_NaN(), -Limits::quiet_NaN(), -Limits::infinity(), Limits::max()}) {
      for (Index i = 0; i < 99; ++i) {
        lm::Vector<Scalar> values = lm::Vector<Scalar>::Ones(99);
        values[i] = bad;
        CHECK_THROWS_AS(kernels::require_finite(values.data(), values.size()), lm::InputError);
      }
    }
  });
}

TEST_CASE_TEMPLATE("codes are within half a step, and their products are exact", Scalar, float, double) {
  on_every_instruction_set([] {
    check_property([] {
      const Matrix<Scalar> a = any_matrix<Scalar>(any_from(1, 200), any_from(1, 80)).array() - 1;
      const auto rows = quantised(a);
      const auto inputs = quantised<Scalar>(any_matrix<Scalar>(a.rows(), any_from(1, 20)).array() - 1);
      const Matrix<double> steps = wide(a) * wide(rows.scales()).cwiseInverse().col(0).asDiagonal();
      RC_ASSERT((steps - wide(rows.codes()).topRows(a.rows())).cwiseAbs().maxCoeff() < 0.5001);
      RC_ASSERT(relative_error(wide(kernels::QuantisedWeights(rows).code_products(inputs, {})),
                               plain_pairs(wide(rows.codes()), wide(inputs.codes()), std::multiplies{})) ==
                0);
      const Matrix<double> rounded = wide(rows.codes()) * wide(rows.scales()).col(0).asDiagonal();
      RC_ASSERT(relative_error(wide(rows.gram({})), times(rounded.transpose(), rounded)) < tolerance<Scalar>);
    });
  });
}

TEST_CASE("the longest vectors at full scale do not overflow") {
  constexpr Index length = kernels::QuantisedVectors<float>::max_length;
  Matrix<float> extremes(length, 2);
  extremes.col(0).setOnes();
  extremes.col(1).setConstant(-1);
  on_every_instruction_set([&] {
    const auto sums = kernels::QuantisedWeights(quantised(extremes)).code_products(quantised(extremes), {});
    CHECK(sums(0, 0) == 127 * 127 * length);
    CHECK(sums(1, 1) == 127 * 127 * length);
    CHECK(sums(0, 1) == -127 * 127 * length);
  });
  CHECK_FAILS(InputError, "at most 131072 values", quantised<float>(Matrix<float>::Ones(length + 1, 1)));
}

TEST_CASE_TEMPLATE("small singular values agree with Eigen's, on degenerate matrices too", Scalar, float,
                   double) {
  on_every_instruction_set([] {
    check_property([] {
      const Index size = any_from(1, 9);
      lm::Random random(*rc::gen::arbitrary<std::uint64_t>());
      Matrix<Scalar> matrices(size * size, any_from(1, 40));
      for (Index j = 0; j < matrices.cols(); ++j) {
        const Index rank = random.below(size + 1);
        Matrix<double> matrix = times(random.normal<double>(size, rank), random.normal<double>(rank, size));
        if (j % 5 == 1) matrix.setConstant(0.7);
        if (j % 5 == 2) matrix = 1e-3 * matrix.array() + 0.7;
        if (j % 5 == 3) matrix = 1e-3 * matrix + Matrix<double>::Identity(size, size);
        matrices.col(j) = (std::pow(10, random.uniform(-8, 8)) * matrix).reshaped().cast<Scalar>();
      }
      const Matrix<double> found = wide(kernels::singular_values(kernels::Panels<Scalar>(matrices), size));
      for (Index j = 0; j < matrices.cols(); ++j) {
        const Matrix<double> expected = singular_values_of(wide(matrices.col(j).reshaped(size, size)));
        RC_ASSERT((found.col(j) - expected).norm() <= tolerance<Scalar> / 10 * expected.norm());
      }
    });
  });
}

TEST_CASE("a repeatable loop takes every step, and no other") {
  on_every_instruction_set([] {
    for (Index count = 0; count < 70; ++count) {
      std::vector<int> taken(100);
      lm::kernels::dispatch([count, to = taken.data() + 16]() LINEAMENT_KERNEL {
        lm::kernels::repeatable_loop<16>(count, [to](Index i) LINEAMENT_KERNEL { to[i] = 1; });
      });
      CHECK(std::count(taken.begin() + 16, taken.begin() + 16 + count, 1) == count);
      CHECK(std::ranges::count(taken, 1) == count);
    }
  });
}

TEST_SUITE_END();

}  // namespace kernels_test
