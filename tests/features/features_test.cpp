#include <complex>

#include <lineament/cluster/kmeans.hpp>
#include <lineament/features/block_svd.hpp>
#include <lineament/features/lbp.hpp>
#include <lineament/features/map_codes.hpp>
#include <lineament/features/orthogonal_factors.hpp>
#include <lineament/testing/drawn_faces.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/oracles.hpp"

namespace features_test {

using lm::Index;
using lm::Plane;

TEST_SUITE_BEGIN("features");

namespace {

double bilinear(const Plane<double>& image, double x, double y) {
  const auto left = std::min(static_cast<Index>(x), image.cols() - 2);
  const auto top = std::min(static_cast<Index>(y), image.rows() - 2);
  const double u = x - static_cast<double>(left);
  const double v = y - static_cast<double>(top);
  return std::lerp(std::lerp(image(top, left), image(top, left + 1), u),
                   std::lerp(image(top + 1, left), image(top + 1, left + 1), u), v);
}

Index bin_of(unsigned code) {
  const auto uniform = [](unsigned bits) {
    return std::popcount((bits ^ (bits >> 1 | bits << 7)) & 255U) <= 2;
  };
  Index earlier = 0;
  for (unsigned other = 0; other < code; ++other) earlier += Index{uniform(other)};
  return uniform(code) ? earlier : 58;
}

lm::Vector<double> plain_lbp(const Plane<double>& image, Index radius, lm::Size cells) {
  const lm::Size inner{image.cols() - 2 * radius, image.rows() - 2 * radius};
  lm::Vector<double> counts = lm::Vector<double>::Zero(59 * cells.area());
  for (Index y = 0; y < inner.height; ++y) {
    for (Index x = 0; x < inner.width; ++x) {
      unsigned code = 0;
      for (unsigned point = 0; point < 8; ++point) {
        const auto offset = std::polar(static_cast<double>(radius), point * std::numbers::pi / 4);
        const double there = bilinear(image, static_cast<double>(x + radius) + offset.real(),
                                      static_cast<double>(y + radius) + offset.imag());
        code |= static_cast<unsigned>(there >= image(y + radius, x + radius) - 1e-5) << point;
      }
      ++counts[59 * (y * cells.height / inner.height * cells.width + x * cells.width / inner.width) +
               bin_of(code)];
    }
  }
  return counts / counts.sum();
}

}  // namespace

TEST_CASE_TEMPLATE("LBP histograms agree with plain loops", Scalar, float, double) {
  const Plane<Scalar> image = lm::Random(0).normal<Scalar>(29, 37);
  on_every_instruction_set([&] {
    for (const Index radius : {1, 2, 5}) {
      const lm::LbpHistograms recipe{.radii = {radius}, .cells = {3, 2}, .square_root = false};
      CHECK(relative_error(wide(recipe.describe(image)), plain_lbp(wide(image), radius, recipe.cells)) <
            tolerance<Scalar>);
    }
  });
}

TEST_CASE("LBP gives a unit vector that ignores brightness and contrast") {
  const Plane<float> face = lm::to_grey(lm::testing::draw_face(0, 0));
  const lm::Vector<float> described = lm::LbpHistograms{}.describe(face);
  CHECK(described.norm() == doctest::Approx(1));
  CHECK(described.dot(lm::LbpHistograms{}.describe<float>(0.5F * face.array() + 0.25F)) > 0.999F);
}

TEST_CASE("LBP refuses an image too small for its cells") {
  CHECK_FAILS(InputError, "a 8x8 image is too small",
              lm::LbpHistograms{}.describe<float>(Plane<float>::Ones(8, 8)));
}

TEST_CASE_TEMPLATE("block singular values are those of the zero-padded blocks, in order", Scalar, float,
                   double) {
  const Plane<Scalar> face = lm::to_grey<Scalar>(lm::testing::draw_face(0, 0, {20, 15}));
  lm::Matrix<double> padded = lm::Matrix<double>::Zero(30, 30);
  padded.topLeftCorner(15, 20) = wide(face);
  std::vector<double> expected;
  for (const Index side : {6, 15}) {
    for (Index y = 0; y < 15; y += side) {
      for (Index x = 0; x < 20; x += side)
        std::ranges::copy(singular_values_of(padded.block(y, x, side, side)), std::back_inserter(expected));
    }
  }
  const lm::Vector<double> values = lm::Vector<double>::Map(expected.data(), std::ssize(expected));
  CHECK(relative_error(wide(lm::BlockSvd{{6, 15}, false}.describe(face)), values) < tolerance<Scalar>);
  CHECK(relative_error(wide(lm::BlockSvd{{6, 15}}.describe(face)).cwiseAbs2(), values) < tolerance<Scalar>);
  CHECK_FAILS(InputError, "fits in the 20x15 image, got 16x16", lm::BlockSvd{{16}}.describe(face));
}

TEST_CASE_TEMPLATE("orthogonal factors agree with a full SVD, and inversion negates them", Scalar, float,
                   double) {
  const Plane<Scalar> face = lm::to_grey<Scalar>(lm::testing::draw_face(0, 0, {23, 28}));
  for (const double alpha : {0.0, 0.5, 1.0}) {
    const lm::OrthogonalFactors recipe{.rank = 5, .alpha = alpha};
    const lm::Matrix<double> expected = recomposed(wide(face).array() - wide(face).mean(), 5, alpha);
    CHECK(relative_error(wide(recipe.filter(face)), expected) < 10 * tolerance<Scalar>);
    CHECK(relative_error(wide(recipe.filter<Scalar>(1 - face.array())), -expected) < 10 * tolerance<Scalar>);
    CHECK(recipe.filter<Scalar>(Plane<Scalar>::Constant(9, 9, Scalar{0.25})).isZero());
  }
  const lm::Matrix<double> u = wide(lm::OrthogonalFactors{.rank = 4, .left_factor_only = true}.filter(face));
  CHECK(relative_error(times(u, times(u.transpose(), wide(face))), recomposed(wide(face), 4, 1)) <
        10 * tolerance<Scalar>);
}

TEST_CASE_TEMPLATE("map codes keep the laws, and agree with plain loops", Scalar, float, double) {
  const lm::testing::Blobs blobs{.length = 120, .spread = 0.5};
  lm::MapCodes recipe{
      .patches = {.side = 3}, .map = {.grid = {3, 2}}, .pooling = {.cells = {2, 3}}, .training_patches = 300};
  CHECK(lm::testing::check_subspace<Scalar>(recipe, blobs, 10) == "");

  const lm::Planes<Scalar> images{{10, 12}, blobs.draw<Scalar>().samples};
  const auto model = recipe.fit(images);
  const auto tent = [](Index place, double places, Index cell, double cells) {
    const double centre =
        std::clamp((static_cast<double>(place) + 0.5) / places * cells - 0.5, 0.0, cells - 1);
    return std::max(0.0, 1 - std::abs(centre - static_cast<double>(cell)));
  };
  lm::Matrix<double> counts = lm::Matrix<double>::Zero(6, 6);
  lm::Matrix<double> positions(2, 20);
  for (Index place = 0; place < 20; ++place) {  // 4 across and 5 down
    lm::Matrix<double> patch =
        wide(images[0].block(place / 4 * 2, place % 4 * 2, 3, 3).transpose()).reshaped();
    patch.array() -= patch.mean();
    patch /= std::sqrt(patch.squaredNorm() / 9 + 0.05 * 0.05);
    Index best = 0;
    (wide(model.map().centres()).colwise() - patch.col(0)).colwise().squaredNorm().minCoeff(&best);
    const auto [row, column] = std::div(best, Index{3});
    positions.col(place) << static_cast<double>(column), static_cast<double>(row);
    counts += lm::Matrix<double>::NullaryExpr(6, 6, [&](Index cell, Index unit) {
      const double gap = std::pow(unit % 3 - best % 3, 2) +
                         std::pow(unit / 3 - best / 3, 2);  // NOLINT(bugprone-integer-division)
      return tent(place % 4, 4, cell % 2, 2) * tent(place / 4, 5, cell / 2, 3) * std::exp(-gap / 2);
    });
  }
  CHECK(relative_error(wide(model.project(images).col(0)), counts.cwiseSqrt().reshaped()) <
        tolerance<Scalar>);
  recipe.pooling.positions_only = true;
  CHECK(relative_error(wide(recipe.fit(images).project(images).col(0)), positions.reshaped()) == 0);

  CHECK_FAILS(InputError, "fits in the 10x12 image, got 11x11",
              lm::MapCodes{.patches = {.side = 11}}.fit(images));
  CHECK_FAILS(InputError, "each of the 3x4 patches, got 6x6", lm::MapCodes{}.fit(images));
}

TEST_CASE("map codes take any clusterer, and then count its clusters") {
  const lm::MapCodes<lm::KMeans> recipe{
      .patches = {.side = 2, .stride = 1}, .map = {.clusters = 3}, .pooling = {.cells = {1, 1}}};
  CHECK(lm::testing::check_subspace(recipe) == "");
  const lm::Planes<float> images{{6, 6}, lm::Random(0).normal(36, 10)};
  const auto model = recipe.fit(images);
  const std::vector<Index> clusters = model.map().assign(recipe.patches.cut(images[0]));
  const lm::Matrix<float> codes = model.project(images);
  for (Index k = 0; k < 3; ++k)
    CHECK(codes(k, 0) * codes(k, 0) == doctest::Approx(static_cast<double>(std::ranges::count(clusters, k))));
  CHECK_FAILS(InputError, "expected a Som",
              lm::MapCodes<lm::KMeans>{.pooling = {.positions_only = true}}.fit(images));
}

TEST_SUITE_END();

}  // namespace features_test
