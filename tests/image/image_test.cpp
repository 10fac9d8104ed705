#include <array>

#include <lineament/image/lighting.hpp>
#include <lineament/image/orientation.hpp>
#include <lineament/image/quality.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/image/standardise.hpp>
#include <lineament/testing/drawn_faces.hpp>

#include "support/checks.hpp"
#include "support/property.hpp"

namespace image_test {

using lm::Index;
using lm::Matrix;
using lm::PixelFormat;
using lm::Plane;
using Bytes = std::vector<std::uint8_t>;

TEST_SUITE_BEGIN("image");

namespace {

/// The level of a row of 100 such pixels, which is long enough for the vector loop and its tail.
double level_of(const Bytes& pixel, PixelFormat format) {
  Bytes row;
  for (int i = 0; i < 100; ++i) row.insert(row.end(), pixel.begin(), pixel.end());
  const Plane<double> grey = lm::to_grey<double>({row.data(), {100, 1}, format});
  CHECK(grey.minCoeff() == grey.maxCoeff());
  return grey(0, 0);
}

/// Row i holds weight(centre of input j less that of output i, in input lines), scaled to add up to 1.
template <class Weight>
Matrix<double> mixing(Index from, Index to, const Weight& weight) {
  const double step = static_cast<double>(from) / static_cast<double>(to);
  Matrix<double> matrix(to, from);
  for (Index i = 0; i < to; ++i) {
    for (Index j = 0; j < from; ++j) {
      matrix(i, j) = weight(static_cast<double>(j) + 0.5 - (static_cast<double>(i) + 0.5) * step, step);
    }
    matrix.row(i) /= matrix.row(i).sum();
  }
  return matrix;
}

template <class Scalar, class Weight>
double filter_error(const Plane<Scalar>& image, const Plane<Scalar>& result, const Weight& weight) {
  const Matrix<double> across = mixing(image.cols(), result.cols(), weight).transpose();
  return relative_error(wide(result),
                        times(times(mixing(image.rows(), result.rows(), weight), wide(image)), across));
}

double overlap(double d, double step) {
  return std::max(0.0, std::min(d + 0.5, step / 2) - std::max(d - 0.5, -step / 2));
}
double triangle(double d, double step) { return std::max(0.0, 1 - std::abs(d) / std::max(step, 1.0)); }

double catmull_rom(double d, double step) {
  const double x = std::abs(d) / std::max(step, 1.0);
  if (x >= 2) return 0;
  return x < 1 ? (1 - x) * (1 + x - 1.5 * x * x) : (1 - x) * (2 - x) * (2 - x) / 2;
}

template <class Scalar>
Plane<Scalar> any_plane() {
  return lm::Random(*rc::gen::arbitrary<std::uint64_t>())
             .normal<Scalar>(any_from(1, 70), any_from(1, 70))
             .array() +
         3;
}

}  // namespace

TEST_CASE("every pixel format gives its luma") {
  on_every_instruction_set([] {
    const doctest::Approx orange((0.299 * 200 + 0.587 * 100 + 0.114 * 10) / 255);
    CHECK(level_of({200, 100, 10}, PixelFormat::rgb8) == orange);
    CHECK(level_of({10, 100, 200}, PixelFormat::bgr8) == orange);
    CHECK(level_of({200, 100, 10, 7}, PixelFormat::rgba8) == orange);
    CHECK(level_of({10, 100, 200, 7}, PixelFormat::bgra8) == orange);
    CHECK(level_of({51, 51, 51}, PixelFormat::rgb8) == level_of({51}, PixelFormat::grey8));
    CHECK(level_of({51, 51}, PixelFormat::grey16) == doctest::Approx(0.2));
    CHECK(level_of({0, 0, 0, 0x3F}, PixelFormat::grey_float) == 0.5);
    CHECK(level_of({5}, PixelFormat::nv12) == doctest::Approx(5.0 / 255));
    CHECK(level_of({250, 128}, PixelFormat::yuyv) == doctest::Approx(250.0 / 255));
    CHECK(level_of({128, 85}, PixelFormat::uyvy) == doctest::Approx(1.0 / 3));
    CHECK(level_of({235}, PixelFormat::nv12_limited) == doctest::Approx(1));
    CHECK(level_of({3, 128}, PixelFormat::yuyv_limited) == 0);
    CHECK(level_of({128, 89}, PixelFormat::uyvy_limited) == doctest::Approx(1.0 / 3));
  });
}

TEST_CASE("a view with padded or reversed rows is the same as its copy") {
  const lm::Image face = lm::testing::draw_face(0, 0);
  const lm::ImageView part = face.view().crop({5, 7, 41, 33});
  CHECK((lm::to_grey(part) == lm::to_grey(face).block(7, 5, 33, 41)));
  CHECK((lm::to_grey(part) == lm::to_grey(lm::Image(part))));
  const lm::ImageView bottom_up(face.row(111), face.size(), face.format(), -92);
  CHECK((lm::to_grey(bottom_up) == lm::to_grey(face).colwise().reverse()));
  CHECK((lm::to_image(lm::to_grey(face)) == face));
}

TEST_CASE("bad views are refused") {
  const std::array<float, 2> pixels{255, std::numeric_limits<float>::quiet_NaN()};
  CHECK_FAILS(InputError, "null pointer", lm::ImageView(nullptr, {1, 1}, PixelFormat::grey8));
  CHECK_FAILS(InputError, "got 0x4", lm::ImageView(pixels.data(), {0, 4}, PixelFormat::grey8));
  CHECK_FAILS(InputError, "got 60000x60000", lm::Image({60000, 60000}, PixelFormat::grey8));
  CHECK_FAILS(InputError, "at least 6 bytes, got 2",
              lm::ImageView(pixels.data(), {2, 1}, PixelFormat::rgb8, 2));
  CHECK_FAILS(InputError, "inside the 92x112", lm::testing::draw_face(0, 0).view().crop({90, 0, 3, 3}));
  CHECK_FAILS(InputError, "from 0 to 1, got 255",
              lm::to_grey({pixels.data(), {1, 1}, PixelFormat::grey_float}));
  CHECK_FAILS(InputError, "finite", lm::to_grey({pixels.data(), {2, 1}, PixelFormat::grey_float}));
}

TEST_CASE_TEMPLATE("resampling and smoothing agree with their dense matrices", Scalar, float, double) {
  on_every_instruction_set([] {
    check_property([] {
      const Plane<Scalar> image = any_plane<Scalar>();
      const auto resized = [&, width = any_from(1, 70), height = any_from(1, 70)](lm::Resampling resampling) {
        Plane<Scalar> result = lm::Resize{width, height, resampling}.filter(image);
        RC_ASSERT(result.cols() == width && result.rows() == height);
        return result;
      };
      RC_ASSERT(filter_error(image, resized(lm::Resampling::area), overlap) < tolerance<Scalar>);
      RC_ASSERT(filter_error(image, resized(lm::Resampling::linear), triangle) < tolerance<Scalar>);
      RC_ASSERT(filter_error(image, resized(lm::Resampling::cubic), catmull_rom) < tolerance<Scalar>);

      const double sigma = static_cast<double>(any_from(1, 40)) / 8;
      const auto bell = [sigma](double d, double /*step*/) {
        return std::abs(d) <= std::ceil(3 * sigma) ? std::exp(-d * d / (2 * sigma * sigma)) : 0;
      };
      RC_ASSERT(filter_error(image, lm::Smooth{sigma}.filter(image), bell) < tolerance<Scalar>);
    });
  });
}

TEST_CASE("bad filter options are refused") {
  const Plane<float> image = Plane<float>::Ones(4, 4);
  CHECK_FAILS(InputError, "got 0x8", lm::Resize{0, 8}.filter(image));
  CHECK_FAILS(InputError, "sigma", lm::Smooth{-1}.filter(image));
}

TEST_CASE("each EXIF orientation comes out upright") {
  const Bytes picture{1, 2, 3, 4, 5, 6};  // three wide
  const std::array<Bytes, 8> stored{picture,
                                    {3, 2, 1, 6, 5, 4},
                                    {6, 5, 4, 3, 2, 1},
                                    {4, 5, 6, 1, 2, 3},
                                    {1, 4, 2, 5, 3, 6},
                                    {3, 6, 2, 5, 1, 4},
                                    {6, 3, 5, 2, 4, 1},
                                    {4, 1, 5, 2, 6, 3}};
  for (int tag = 1; tag <= 8; ++tag) {
    const lm::ImageView view(lm::detail::at(stored, tag - 1).data(),
                             tag < 5 ? lm::Size{3, 2} : lm::Size{2, 3}, PixelFormat::grey8);
    CHECK_MESSAGE((lm::upright(view, tag) == lm::Image({picture.data(), {3, 2}, PixelFormat::grey8})), tag);
  }
}

TEST_CASE("blank images and noise are told from faces, even small dim ones") {
  for (const lm::Size size : {lm::Size{92, 112}, lm::Size{8, 8}}) {
    for (Index seed = 0; seed < 20; ++seed) {
      const lm::Image face = lm::to_image<float>(
          0.1F * lm::Resize{size.width, size.height}.filter(lm::to_grey(lm::testing::draw_face(seed, 0))));
      CHECK(!lm::is_blank(face));
      CHECK(!lm::is_noise(lm::thumbnail_of(face)));
    }
  }
  CHECK(lm::is_blank(lm::to_image<float>(Plane<float>::Constant(20, 20, 0.4F))));
  lm::Random random(0);
  for (int i = 0; i < 20; ++i)
    CHECK(lm::is_noise(lm::thumbnail_of(lm::to_image<float>(0.5F + 0.2F * random.normal(112, 92).array()))));
}

TEST_CASE("standardising takes out exposure and contrast, and leaves a flat image flat") {
  const Plane<float> face = lm::to_grey(lm::testing::draw_face(0, 0));
  const Matrix<double> centred = wide(face).array() - wide(face).mean();
  const Matrix<double> expected = 0.5 + 0.2 * centred.array() / std::sqrt(centred.cwiseAbs2().mean());
  CHECK(relative_error(wide(lm::Standardise{}.filter<float>(0.3F * face.array() + 0.1F)), expected) <
        tolerance<float>);
  CHECK(relative_error(wide(lm::Standardise{}.filter(lm::Gamma{}.filter<float>(face.cwiseAbs2()))),
                       expected) < tolerance<float>);
  CHECK(lm::Standardise{}.filter<float>(Plane<float>::Constant(7, 7, 0.3F)).isConstant(0.5F));
}

TEST_SUITE_END();

}  // namespace image_test
