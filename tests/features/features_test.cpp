#include <map>

#include <lineament/features/lbp.hpp>
#include <lineament/testing/drawn_faces.hpp>

#include "support/checks.hpp"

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

TEST_SUITE_END();
