// The lighting filters, and the descriptors of gradients and waves, against plain loops.
#include <complex>

#include <lineament/features/texture.hpp>
#include <lineament/image/augment.hpp>
#include <lineament/image/condition.hpp>
#include <lineament/serial/model_file.hpp>
#include <lineament/testing/drawn_faces.hpp>

#include "support/checks.hpp"

namespace texture_test {

using lm::Index;
using Picture = lm::Plane<double>;

TEST_SUITE_BEGIN("features");

namespace {

constexpr double pi = std::numbers::pi;

Picture face(lm::Size size, Index person = 0) {
  return lm::to_grey<double>(lm::testing::draw_face(person, 0, size));
}

/// In the order of a descriptor: by row of cells, channel, and column of cells.
lm::Vector<double> pooled(const std::vector<Picture>& channels, lm::Size cells) {
  const Index count = std::ssize(channels);
  Picture all(cells.height, count * cells.width);
  for (Index k = 0; k < count; ++k)
    all.middleCols(k * cells.width, cells.width) =
        lm::Resize{cells.width, cells.height}.filter(lm::detail::at(channels, k));
  return Eigen::Map<const lm::Vector<double>>(all.data(), all.size());
}

lm::Vector<double> plain_gradients(const Picture& image, Index directions, lm::Size cells) {
  std::vector<Picture> channels(lm::detail::to_size(directions), Picture::Zero(image.rows(), image.cols()));
  const auto pixel = [&](Index y, Index x) {
    return image(std::clamp<Index>(y, 0, image.rows() - 1), std::clamp<Index>(x, 0, image.cols() - 1));
  };
  const double step = 2 * pi / static_cast<double>(directions);
  for (Index y = 0; y < image.rows(); ++y) {
    for (Index x = 0; x < image.cols(); ++x) {
      const std::complex gradient(pixel(y, x + 1) - pixel(y, x - 1), pixel(y + 1, x) - pixel(y - 1, x));
      const double turns = (std::arg(gradient) + 2 * pi) / step;
      const double past = step * (turns - std::floor(turns));
      lm::detail::at(channels, static_cast<Index>(turns) % directions)(y, x) =
          std::abs(gradient) * std::sin(step - past);
      lm::detail::at(channels, static_cast<Index>(turns + 1) % directions)(y, x) =
          std::abs(gradient) * std::sin(past);
    }
  }
  return pooled(channels, cells).cwiseSqrt().normalized();
}

/// A wavelength of 4 and a sigma of 2, so every second pixel of an image with odd sides.
Picture plain_gabor(const Picture& image, double angle) {
  Picture result(image.rows() / 2 + 1, image.cols() / 2 + 1);
  for (Index i = 0; i < result.size(); ++i) {
    std::complex<double> sum;
    for (Index p = 0; p < image.size(); ++p) {
      const Index down = p / image.cols() - 2 * (i / result.cols());
      const auto dy = static_cast<double>(down);
      const auto dx = static_cast<double>(p % image.cols() - 2 * (i % result.cols()));
      if (std::max(std::abs(dx), std::abs(dy)) > 6) continue;
      sum += image(p) * std::polar(std::exp(-(dx * dx + dy * dy) / 8),
                                   pi / 2 * (dx * std::cos(angle) + dy * std::sin(angle)));
    }
    result(i) = std::abs(sum);
  }
  return result;
}

}  // namespace

TEST_CASE_TEMPLATE("the texture stages match plain loops", Scalar, float, double) {
  const Picture image = face({27, 21});
  const lm::Plane<Scalar>& given = image.cast<Scalar>();
  std::vector<Picture> waves;
  for (int k = 0; k < 6; ++k) waves.push_back(plain_gabor(image.array() - image.mean(), pi * k / 6));
  const Picture band = lm::Smooth{0.7}.filter(image) - lm::Smooth{2}.filter(image);
  const Picture squares = band.cwiseAbs2();
  const Picture contrast =
      band.array() / (lm::Smooth{3}.filter(squares).array() + 0.09 * squares.mean() + 1e-8).sqrt();

  on_every_instruction_set([&] {
    CHECK(relative_error(wide(lm::Gamma{2}.filter(given)), image.array().pow(0.25)) < tolerance<Scalar>);
    CHECK(relative_error(wide(lm::LocalContrast{}.filter(given)), contrast) < tolerance<Scalar>);
    // The root of a rounding error is not so small.
    CHECK(relative_error(wide(lm::GradientHistograms{{{3, 4}}, 8}.describe(given)),
                         plain_gradients(image, 8, {3, 4})) < std::sqrt(tolerance<Scalar>) / 10);
    CHECK(relative_error(wide(lm::GaborMagnitudes{{4}, 6, 0.5, {3, 4}}.describe(given)),
                         pooled(waves, {3, 4}).normalized()) < tolerance<Scalar>);
  });
}

TEST_CASE("texture changes less with the light than with the person, and is 0 for a flat image") {
  const auto texture = lm::face_texture();
  const Picture image = face({64, 64});
  const lm::Vector<double> own = texture.describe(image);
  CHECK(own.size() == 4560);
  CHECK(own.squaredNorm() == doctest::Approx(4));
  CHECK(relative_error(texture.describe<double>(0.1 * image), own) < 1e-3);
  const Picture side_lit = image.array().rowwise() * Eigen::RowVectorXd::LinSpaced(64, 0.3, 1).array();
  CHECK(relative_error(texture.describe(side_lit), own) <
        relative_error(texture.describe(face({64, 64}, 1)), own) / 2);
  CHECK(texture.describe<double>(Picture::Zero(64, 64)).isZero());
  CHECK(lm::load<decltype(lm::face_texture())>(lm::to_bytes(texture)).describe(image) == own);
}

TEST_CASE("a jitter moves, mirrors and turns as it says") {
  const Picture image = face({20, 24});
  CHECK(lm::Jitter{}.filter(image) == image);
  CHECK(lm::Jitter{.mirror = true}.filter(image) == image.rowwise().reverse());
  CHECK(relative_error(lm::Jitter{0.1, 0.05}.filter(image).bottomRightCorner(23, 18),
                       image.topLeftCorner(23, 18)) < 1e-12);
  const Picture ramp = Eigen::RowVectorXd::LinSpaced(11, 0, 10);
  const Picture turned = lm::Jitter{.turn = 1.0 / 11}.filter(ramp);
  CHECK(turned(0) + turned(10) == 10);
  CHECK(turned(5) == doctest::Approx(4));
  CHECK(lm::Augment{}.views_for(10) == 8);
  CHECK(lm::Augment{}.views_for(5000) == 1);
}

TEST_CASE("a degraded photo is seen to be in that condition") {
  const lm::Image photo = lm::to_image<double>(0.4 + 0.5 * face({64, 64}).array());
  for (const lm::Condition condition : lm::conditions)
    CHECK(lm::condition_of(lm::degraded(photo, condition, false, lm::Random(1))) == condition);
}

TEST_SUITE_END();

}  // namespace texture_test
