#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"

using lm::Index;
using lm::Matrix;

TEST_SUITE_BEGIN("match");

namespace {

/// Person 0 has (1, 0) and (3, 4), person 1 has (0, 2), and the probe is (4, 3).
template <class Metric>
Matrix<double> worked_scores() {
  lm::Neighbours<Metric, double> store(2);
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

}  // namespace

TEST_CASE_TEMPLATE("nearest neighbours keep the laws", Metric, lm::Euclidean, lm::Cosine, lm::ChiSquare) {
  CHECK(lm::testing::check_matcher<float>(lm::NearestNeighbour<Metric>{}) == "");
  CHECK(lm::testing::check_matcher<double>(lm::NearestNeighbour<Metric>{}) == "");
}

TEST_CASE("the law check names the laws that a matcher breaks, and no others") {
  CHECK(lm::testing::check_matcher(Careless{}) ==
        "NaN or infinity in a sample is an InputError\nforgetting a person moves the later ones down\n");
}

TEST_CASE("a person's score is that of their nearest template") {
  CHECK(relative_error(worked_scores<lm::Euclidean>(), Matrix<double>{{-std::sqrt(2)}, {-std::sqrt(17)}}) <
        1e-12);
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

TEST_SUITE_END();
