#include <lineament/detect/given.hpp>
#include <lineament/detect/training.hpp>
#include <lineament/skin/detectors.hpp>
#include <lineament/skin/training.hpp>
#include <lineament/testing/detector_laws.hpp>
#include <lineament/testing/drawn_scenes.hpp>

#include "support/checks.hpp"
#include "support/property.hpp"

namespace detect_test {

using lm::Index;
using lm::testing::DrawnScene;
using lm::testing::Figure;

TEST_SUITE_BEGIN("detect");

namespace {

const DrawnScene party{
    {400, 300},
    {{1, {70, 80}, 60, 0.35}, {2, {250, 110}, 150, -0.35}, {3, {100, 220}, 38}, {4, {372, 250}, 70}}};

Index count_found(const std::vector<lm::Detection>& faces, const DrawnScene& scene) {
  return std::ranges::count_if(scene.figures, [&](const Figure& figure) {
    return std::ranges::any_of(
        faces, [&](const lm::Detection& face) { return overlap(face.box, figure.box()) > 0.5; });
  });
}

lm::Plane<float> noise(Index rows, Index columns) {
  return (0.5F + 0.1F * lm::Random(1).normal(rows, columns).array()).matrix();
}

/// An oval of one colour on blue.
lm::Image oval(lm::Rgb colour, lm::PixelFormat format = lm::PixelFormat::rgb8) {
  lm::Image image({120, 100}, format);
  for (Index i = 0; i < image.size().area(); ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), 120);
    lm::Rgb pixel = std::hypot((x - 50) / 20.0, (y - 45) / 25.0) < 1 ? colour : lm::Rgb{40, 80, 200};
    if (format == lm::PixelFormat::bgra8) std::swap(pixel[0], pixel[2]);
    std::ranges::copy(pixel, image.row(0) + i * bytes_per_pixel(format));
  }
  return image;
}

constexpr lm::Rgb tan_colour{215, 165, 130};

}  // namespace

TEST_CASE("a similarity is recovered from the points that it moves, and undone by its inverse") {
  const lm::Similarity move = lm::Similarity::of({3, -7}, 2.5, 0.4);
  const lm::Shape shape{{0, 0}, {4, 1}, {-2, 5}};
  const lm::Similarity nothing = lm::Similarity::between(shape, move(shape)) * move.inverse();
  CHECK(nothing.origin.length() < 1e-12);
  CHECK((nothing.axis - lm::Point{1, 0}).length() < 1e-12);
  CHECK(box_of(lm::pose_of({-3, 5, 7, 7})) == lm::Box{-3, 5, 7, 7});
}

TEST_CASE("shrinking by bands equals shrinking the whole image") {
  check_property([] {
    const lm::Image image = lm::to_image(noise(any_from(1, 400), any_from(1, 400)));
    const lm::Size size{any_from(1, image.size().width), any_from(1, image.size().height)};
    RC_ASSERT(relative_error(wide(lm::grey_at(image, size)), wide(lm::resampled(lm::to_grey(image), size))) <
              1e-5);
  });
}

TEST_CASE("a turned view of a ramp is the ramp at the turned places") {
  const auto ramp = [](lm::Point at) {
    return (std::clamp(at.x, 0.5, 39.5) + 2 * std::clamp(at.y, 0.5, 29.5)) / 100;
  };
  const auto centre = [](Index y, Index x) {
    return lm::Point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5};
  };
  const lm::Plane<float> image = lm::Plane<double>::NullaryExpr(30, 40, [&](Index y, Index x) {
                                   return ramp(centre(y, x));
                                 }).cast<float>();
  const lm::Similarity place = lm::Similarity::of({22, 13}, 0.8, 0.5);
  const lm::Matrix<double> expected = lm::Matrix<double>::NullaryExpr(20, 77, [&](Index y, Index x) {
    return ramp(place(centre(y, x) - lm::centre_of({77, 20})));
  });
  on_every_instruction_set([&] {
    const lm::Cutout cutout({image.data(), {40, 30}, lm::PixelFormat::grey_float}, {-5, -5, 99, 99}, 1);
    CHECK(relative_error(wide(cutout.view(place, {77, 20})), expected) < 2e-4);
  });
}

TEST_CASE("a direction's channel is its smoothed share of the gradients, over the local slope") {
  const lm::Plane<float> image = noise(140, 90);
  const auto pooled = [&](const auto& term) -> lm::Plane<float> {
    return lm::Plane<float>::NullaryExpr(70, 45, [&](Index row, Index column) {
      float sum = 0;
      for (Index y = std::max<Index>(2 * row, 1); y < std::min<Index>(2 * row + 2, 139); ++y) {
        for (Index x = std::max<Index>(2 * column, 1); x < std::min<Index>(2 * column + 2, 89); ++x)
          sum += term(image(y, x + 1) - image(y, x - 1), image(y + 1, x) - image(y - 1, x));
      }
      return sum;
    });
  };
  const lm::Plane<float> slopes =
      lm::Smooth{2}.filter(pooled([](float x, float y) { return std::abs(x) + std::abs(y); }));
  const lm::Plane<float> upwards =
      pooled([](float x, float y) { return 2 * std::max(0.0F, -y - std::abs(x)); });
  const Eigen::Vector3f bell(1, 2, 1);
  on_every_instruction_set([&] {
    const lm::Channels channels(image);
    float worst = 0;
    for (Index y = 8; y < 62; ++y) {
      for (Index x = 8; x < 37; ++x) {
        const float expected =
            2.5F * bell.dot(upwards.block<3, 3>(y - 1, x - 1) * bell) / (slopes(y, x) + 0.06F);
        worst = std::max(worst, std::abs(expected - 0.5F - static_cast<float>(channels.window(x, y, 1)[3])));
      }
    }
    CHECK(worst < 0.6F);
  });
}

TEST_CASE("scanning gives the windows that pass one by one") {
  check_property([] {
    lm::Random random(lm::detail::to_size(any_from(0, 1000)));
    const Index side = any_from(2, 9);
    std::vector<lm::kernels::FernStage> stages(lm::detail::to_size(any_from(0, 4)));
    for (auto& stage : stages) {
      stage.threshold = static_cast<int>(random.below(80) - 60);
      for (auto& fern : stage.ferns) {
        const auto cell = [&] { return static_cast<int>(random.below(lm::Channels::count * side * side)); };
        for (auto& test : fern.tests)
          test = {cell(), cell(), static_cast<std::int8_t>(random.below(87) - 43)};
        for (auto& leaf : fern.leaves) leaf = static_cast<std::int8_t>(random.below(63) - 31);
      }
    }
    const auto cascade = lm::load<lm::Cascade>(lm::to_bytes(lm::Cascade(side, stages)));
    const Index rows = any_from(2, 60);
    const Index margin = any_from(0, 3);
    const Index narrowest =
        2 * (lm::detail::ceil_div(64, rows / 2 + 2 * margin) - 2 * margin);  // for 64 cells
    const lm::Channels channels(noise(rows, any_from(std::max<Index>(narrowest, 2), 200)), margin);
    std::vector<std::array<Index, 3>> expected;
    for (Index y = 0; y + side <= channels.size().height; ++y) {
      for (Index x = 0; x + side <= channels.size().width; ++x) {
        if (const auto sum = lm::Cascade(side, stages).sum(channels.window(x, y, side)))
          expected.push_back({x, y, *sum});
      }
    }
    on_every_instruction_set([&] {
      std::vector<std::array<Index, 3>> found;
      for (const auto [x, y, sum] : cascade.scan(channels)) found.push_back({x, y, sum});
      RC_ASSERT(found == expected);
    });
  });
}

TEST_CASE("suppression keeps what comparing every pair does") {
  check_property([] {
    std::vector<lm::Detection> all(lm::detail::to_size(any_from(0, 30)));
    for (auto& face : all)
      face = {{any_from(0, 90), any_from(0, 40), any_from(1, 40), 20}, static_cast<double>(any_from(0, 5))};
    const auto kept = lm::suppress(all, lm::same_face);
    std::ranges::sort(all, lm::comes_before);
    std::vector<lm::Detection> expected;
    for (const auto& face : all) {
      if (std::ranges::none_of(expected, [&](const auto& surer) { return same_face(surer.box, face.box); }))
        expected.push_back(face);
    }
    RC_ASSERT(kept == expected);
  });
}

TEST_CASE("every detector keeps the laws") {
  using lm::testing::check_detector;
  const lm::Image photo = party.draw();
  CHECK(check_detector(lm::face_detector(), photo) == "");
  CHECK(check_detector(lm::face_detector().windows(), photo) == "");
  CHECK(check_detector(lm::SkinFiltered{lm::face_detector()}, photo) == "");
  CHECK(check_detector(lm::SkinDetector{}, oval(tan_colour)) == "");
  CHECK(check_detector(lm::Boxes{{{390, 9, 30, 30}, {5, 5, 30, 30}}}, photo) == "");
  CHECK(check_detector(lm::InCrop{}, lm::testing::draw_face(0, 0)) == "");
}

TEST_CASE("the built-in detector finds tilted, small and dim faces, and nothing else") {
  for (const float gain : {1.0F, 0.12F}) {
    const lm::Image photo = lm::to_image<float>(gain * lm::to_grey(party.draw()));
    on_every_instruction_set([&] {
      const auto faces = lm::face_detector().detect(photo);
      CHECK(faces.size() == 4);
      CHECK(count_found(faces, party) == 4);
      CHECK(std::ranges::is_sorted(faces, std::greater{}, &lm::Detection::score));
    });
  }
  for (const lm::Size size : {lm::Size{1, 1}, {17, 16}, {3000, 2}, {20, 900}, {200, 200}})
    CHECK(lm::face_detector().detect(lm::to_image(noise(size.height, size.width))).empty());
}

TEST_CASE("the smallest face follows the image and the option") {
  CHECK(lm::Search{}.smallest_in({640, 480}) == 24);
  CHECK(lm::Search{}.smallest_in({3200, 4000}) == 50);
  const DrawnScene far{{100, 100}, {{1, {50, 50}, 20}}};
  CHECK(lm::face_detector().detect(far.draw()).empty());
  CHECK(count_found(lm::face_detector().searching({12}).detect(far.draw()), far) == 1);
  CHECK_FAILS(InputError, "supply boxes", lm::face_detector().searching({11}).detect(far.draw()));
}

TEST_CASE("a detector trained on drawn faces finds other people" * doctest::test_suite("detector_training")) {
  std::vector<lm::MarkedFace> faces;
  std::vector<lm::Image> backgrounds;
  for (Index i = 0; i < 160; ++i) {
    const lm::Image image = lm::testing::draw_face(100 + i, 0);
    const lm::Box box = box_of(lm::Anatomy::of(lm::testing::draw_points(100 + i, 0)).pose());
    faces.push_back({image, box, lm::five_point_landmarks().locate(image, box)});
    if (i < 16)
      backgrounds.push_back(DrawnScene{.size = {160, 120}, .seed = lm::detail::to_size(i + 1)}.draw());
  }
  const lm::Boosting quick{.stages = 8, .windows = 512, .tries = 60};
  const lm::DetectorOptions options{.windows = quick, .verifier = quick, .negatives = 2000, .views = 200};
  lm::ThreadPool pool(2);
  const auto detector =
      lm::train_detector(lm::five_point_landmarks(), faces, backgrounds, options, lm::Threads(pool));
  const auto found = detector.detect(party.draw());
  CHECK(count_found(found, party) >= 3);
  CHECK(found.size() <= 5);
  CHECK(lm::load<lm::FaceDetector>(lm::to_bytes(detector)).detect(party.draw()) == found);
  CHECK_FAILS(InputError, "8 backgrounds", lm::train_detector(lm::five_point_landmarks(), faces, {}));
}

TEST_CASE("a mixture keeps the laws, and recovers a known density") {
  CHECK(lm::testing::check_clusterer(lm::GaussianMixture{}) == "");
  CHECK(lm::testing::check_clusterer<double>(lm::GaussianMixture{}) == "");
  lm::Matrix<double> samples = lm::Random(0).normal<double>(2, 8000);
  samples.row(1) = 2 * samples.row(1) + samples.row(0);
  samples.rightCols(2000).array() += 20;
  const auto mixture = lm::GaussianMixture{.start = {.clusters = 2}, .shrinkage = 1e-6}.fit(samples);
  CHECK(mixture.log_density(lm::Matrix<double>::Ones(2, 1))[0] ==
        doctest::Approx(std::log(0.75 / (4 * std::numbers::pi)) - 0.5).epsilon(0.02));
}

TEST_CASE("faces under a blue light are found, unless skin is asked for") {
  lm::Image photo = lm::to_rgb(party.draw());
  for (Index i = 0; i < photo.size().area(); ++i) photo.row(0)[3 * i] /= 4;
  CHECK(count_found(lm::face_detector().detect(photo), party) == 4);
  CHECK(lm::SkinFiltered{lm::face_detector()}.detect(photo).empty());
}

TEST_CASE("skin is found by its colour, in any channel order") {
  CHECK(lm::skin_model().mask(oval(tan_colour, lm::PixelFormat::bgra8)) ==
        lm::skin_model().mask(oval(tan_colour)));
  const auto faces = lm::SkinDetector{}.detect(oval(tan_colour));
  REQUIRE(faces.size() == 1);
  CHECK(overlap(faces[0].box, {30, 20, 40, 50}) > 0.85);
  CHECK_FAILS(InputError, "grey", lm::skin_model().mask(party.draw()));

  const lm::SkinFiltered filtered{lm::Boxes{{faces[0].box, {90, 0, 30, 30}}}};
  CHECK(filtered.detect(oval(tan_colour)).size() == 1);
  CHECK(filtered.detect(lm::to_rgb(party.draw())).size() == 2);

  const std::vector<lm::Rgb> green{{20, 200, 20}, {30, 180, 40}, {10, 220, 30}};
  const lm::SkinModel martian = lm::SkinColours{}.fit(green, std::vector<lm::Rgb>{tan_colour, {40, 80, 200}});
  CHECK(martian.is_skin(green[0]));
  CHECK_FALSE(martian.is_skin(tan_colour));
}

TEST_SUITE_END();

}  // namespace detect_test
