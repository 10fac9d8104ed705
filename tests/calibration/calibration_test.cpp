#include <lineament/face/train.hpp>
#include <lineament/image/orientation.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/match/nearest_neighbour.hpp>
#include <lineament/subspace/lda.hpp>
#include <lineament/testing/blobs.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"

namespace calibration_test {

using lm::Index;

TEST_SUITE_BEGIN("calibration");

namespace {

/// Stand-ins for a network's embeddings: more values than samples, so LDA overfits as it does on faces.
lm::Labelled<lm::Matrix<double>> embeddings(Index people, Index each, std::uint64_t seed) {
  auto [samples, labels] = lm::testing::Blobs{people, each, 120, 0.7, seed}.draw<double>();
  lm::Labelled<lm::Matrix<double>> result{std::move(samples)};
  for (const Index label : labels) result.people.push_back(lm::detail::text(seed, '-', label));
  return result;
}

const auto recipe = lm::pipeline(lm::Lda{}, lm::NearestNeighbour<lm::Cosine>{});

}  // namespace

TEST_CASE("the tail of normal scores is cautious, and close") {
  lm::Random random(0);
  std::vector<lm::detail::ImpostorScore> comparisons;
  for (std::int32_t i = 0; i < 100 * 100; ++i)
    comparisons.push_back({random.normal(), i / 100, 100 + i % 100});
  const lm::detail::ImpostorDistribution tail(lm::detail::QuantileBootstrap::quantiles(comparisons, random),
                                              1);
  for (const double z : {1.0, 2.0, 3.0, 4.0}) {
    const double truth = std::erfc(z / std::numbers::sqrt2) / 2;
    CHECK(tail.chance(z) > 0.9 * truth);
    CHECK(tail.chance(z + 0.5) < truth);
  }
}

TEST_CASE("strangers are named at no more than the rate, before and after the gallery grows") {
  constexpr double rate = 0.05;
  constexpr int galleries = 6;
  const auto strangers = embeddings(500, 1, 99);
  double before = 0;
  double after = 0;
  for (std::uint64_t seed = 0; seed < galleries; ++seed) {
    auto gallery = lm::train(recipe, embeddings(25, 4, seed), {.false_accept = rate});
    before += faces::tally(gallery, strangers).misnamed / galleries;
    const auto newcomers = embeddings(100, 1, 50 + seed);
    for (Index i = 0; i < 100; ++i)
      gallery.enrol(lm::detail::at(newcomers.people, i), newcomers.samples.col(i));
    after += faces::tally(gallery, strangers).misnamed / galleries;
  }
  CHECK(before < rate);
  CHECK(after < rate);
  CHECK(before > rate / 20);  // and not by naming nobody
}

TEST_CASE("a pipeline over vectors names its people, and refuses other lengths") {
  const auto all = embeddings(20, 5, 0);
  const auto gallery =
      lm::train(recipe, lm::Labelled<lm::Matrix<double>>{all.samples.leftCols(80),
                                                         {all.people.begin(), all.people.begin() + 80}});
  CHECK(gallery.identify(all.samples.col(83)).person == all.people[83]);
  CHECK(gallery.thresholds().values().size() == 1);
  CHECK(gallery.thresholds()[lm::Condition::side_8] == gallery.thresholds()[lm::Condition::clear]);
  CHECK_FAILS(InputError, "samples of 120 values, got 7", gallery.identify(lm::Vector<double>::Ones(7)));
}

TEST_CASE("a transposed crop is an error that gives both shapes") {
  const auto gallery =
      lm::train(lm::pipeline(lm::Smooth{}, lm::NearestNeighbour{}), faces::staff(), {.calibrate = false});
  CHECK_FAILS(InputError, "expected 46x56 images, as in training, got 56x46",
              gallery.identify(lm::upright(faces::staff().samples[0], 5)));
}

TEST_SUITE_END();

}  // namespace calibration_test
