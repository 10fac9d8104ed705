#include <lineament/eval/fidelity.hpp>
#include <lineament/recipes/alsr.hpp>
#include <lineament/superres/baselines.hpp>
#include <lineament/superres/fuse.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"

namespace superres_test {

using lm::Index;
using Picture = lm::Plane<float>;

TEST_SUITE_BEGIN("superres");

namespace {

constexpr lm::Size high{48, 64};

lm::Planes<float> staff() { return lm::to_planes(faces::staff().samples, high); }

const auto& alsr() {
  static const auto model = lm::Alsr{}.restorer().fit(staff());
  return model;
}

/// The mean PSNR over the probes, each seen at the low size.
template <class Restore>
double quality(lm::Size low, const Restore& restore, lm::Size size = high) {
  const lm::Planes<float> truth = lm::to_planes(faces::probes().samples, size);
  double sum = 0;
  for (Index i = 0; i < truth.count(); ++i)
    sum += lm::psnr<float>(restore(lm::resampled(truth[i], low)), truth[i]);
  return sum / static_cast<double>(truth.count());
}

template <class Model>
double gain_over_bicubic(const Model& model, lm::Size low, lm::Size size = high) {
  return quality(
             low, [&](const Picture& face) { return model.restore(face); }, size) -
         quality(
             low, [&](const Picture& face) { return lm::resampled(face, size); }, size);
}

}  // namespace

TEST_CASE("restored faces beat bicubic ones, from any size") {
  for (const lm::Size low : {lm::Size{6, 6}, {8, 8}, {7, 11}, {16, 16}}) {
    CAPTURE(low);
    CHECK(gain_over_bicubic(alsr(), low) > 0.3);
  }
  CHECK(alsr().restore(staff()[0]) == staff()[0]);
}

TEST_CASE("every baseline beats bicubic") {
  const std::vector<Index> labels = lm::number_people(faces::staff().people);
  const auto gain = [&](const auto& recipe) {
    return gain_over_bicubic(recipe.fit(staff(), labels), {8, 8});
  };
  CHECK(gain(lm::baselines::hlf()) > 1);
  CHECK(gain(lm::baselines::etf()) > 1);
  CHECK(gain(lm::baselines::kpf()) > 1);
  CHECK(gain(lm::baselines::pfh()) > 1);
  CHECK(gain(lm::baselines::rlsr()) > 1);
  CHECK(gain(lm::baselines::dsr()) > 1);
  CHECK(gain(lm::baselines::dsr()) != gain(lm::baselines::rlsr()));
}

TEST_CASE("any pair of sizes works") {
  const lm::Alsr odd{.camera = {.size = {5, 9}}, .high = {23, 31}};
  CHECK(gain_over_bicubic(odd.restorer().fit(staff()), {5, 9}, odd.high) > 1);
}

TEST_CASE("flat probes and a single face give sound results, and no face is an error") {
  for (const float tone : {0.0F, 0.5F, 1.0F}) {
    CHECK(alsr().restore(Picture::Constant(8, 8, tone)).mean() == doctest::Approx(tone).epsilon(0.1));
  }
  const Picture face = staff()[0];
  const auto first = [](lm::Index count) {
    return lm::Planes<float>{staff().size, staff().pixels.leftCols(count)};
  };
  CHECK(lm::psnr(lm::Alsr{}.restorer().fit(first(1)).restore(lm::resampled(face, {8, 8})), face) > 25);
  CHECK_FAILS(InputError, "expected samples to fit to", lm::Alsr{}.restorer().fit(first(0)));
}

TEST_CASE("the camera blurs and adds noise as it states") {
  lm::Random random(0);
  const Picture grey = Picture::Constant(100, 100, 0.5F);
  CHECK(lm::rmse(lm::Camera{{100, 100}, 0, 0.1}.capture(grey, random), grey) ==
        doctest::Approx(0.1).epsilon(0.003));
  const Picture face = staff()[0];
  CHECK(lm::Camera{{8, 8}, 0.5, 0}.capture(face, random) ==
        lm::resampled(lm::Smooth{3}.filter(face), {8, 8}));
}

TEST_CASE("fusion weighs frames by their light, and beats the best of them") {
  const std::vector<Picture> flat{Picture::Constant(2, 2, 0.2F), Picture::Constant(4, 4, 0.6F)};
  CHECK(lm::rmse<float>(lm::fuse(flat), Picture::Constant(4, 4, 0.5F)) < 1e-6);  // (0.04 + 0.36) / 0.8
  CHECK(lm::fuse<float>({Picture::Zero(2, 2)}).isZero());
  CHECK_FAILS(InputError, "at least one frame", lm::fuse<float>({}));

  lm::Random random(0);
  const Picture face = staff()[0];
  std::vector<Picture> frames;
  for (int i = 0; i < 5; ++i) frames.push_back(lm::Camera{.noise = 0.03}.capture(face, random));
  for (const Picture& frame : frames)
    CHECK(lm::psnr(alsr().restore(lm::fuse(frames)), face) > lm::psnr(alsr().restore(frame), face));
}

TEST_CASE("fidelity measures, on cases worked by hand") {
  const Picture dark = Picture::Constant(9, 9, 0.2F);
  const Picture light = Picture::Constant(9, 9, 0.3F);
  CHECK(lm::rmse(dark, light) == doctest::Approx(0.1));
  CHECK(lm::psnr(dark, light) == doctest::Approx(20));
  CHECK(lm::ssim(dark, light) == doctest::Approx(0.1201 / 0.1301).epsilon(1e-3));
  const Picture face = staff()[0];
  CHECK(lm::ssim(face, face) == doctest::Approx(1));
  CHECK(lm::ssim<float>(1 - face.array(), face) < 0.1);
  CHECK_FAILS(InputError, "9x9 and 48x64", lm::psnr(dark, face));
}

TEST_CASE("a restorer stands in front of any recogniser") {
  const auto plain = lm::pipeline(lm::Resize{}, lm::Lda{}, lm::NearestNeighbour<lm::Cosine>{});
  const auto helped =
      lm::pipeline(lm::baselines::rlsr(), lm::Resize{}, lm::Lda{}, lm::NearestNeighbour<lm::Cosine>{});
  const auto without = lm::train(plain, faces::staff(), {.calibrate = false});
  const auto with = lm::train(helped, faces::staff(), {.calibrate = false});
  CHECK((with.identify(faces::probes().samples) == without.identify(faces::probes().samples)));
  const lm::Faces tiny = faces::reduced(faces::probes(), 6);
  CHECK(faces::tally(with, tiny).ranked_first > faces::tally(without, tiny).ranked_first);
  CHECK(with.model().upscale(tiny.samples[0]).size() == high);
}

TEST_SUITE_END();

}  // namespace superres_test
