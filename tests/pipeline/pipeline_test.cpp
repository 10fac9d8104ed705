
#include <lineament/face/train.hpp>
#include <lineament/features/lbp.hpp>
#include <lineament/recipes/fisherfaces.hpp>
#include <lineament/recipes/two_d_pca.hpp>
#include <lineament/subspace/pca.hpp>
#include <lineament/superres/baselines.hpp>
#include <lineament/testing/laws.hpp>

#include "support/checks.hpp"
#include "support/faces.hpp"

namespace pipeline_test {

using lm::Index;

TEST_SUITE_BEGIN("pipeline");

namespace {

using Nearest = lm::NearestNeighbour<lm::Cosine>;

/// A resampler that the library knows nothing of.
struct Shrink {
  static lm::Plane<float> filter(const lm::Plane<float>& image) { return lm::resampled(image, {23, 28}); }
};

/// Breaks two laws: it checks no input, and its coordinates are constant.
struct Constant {
  struct Model {
    static Index dimension() { return 1; }
    static lm::Matrix<float> project(const lm::Matrix<float>& samples, const lm::Execution& /*policy*/) {
      return lm::Matrix<float>::Ones(1, samples.cols());
    }
  };

  static Model fit(const lm::Matrix<float>& /*samples*/, const lm::Execution& /*policy*/) { return {}; }
};

}  // namespace

TEST_CASE("a pipeline with no matcher is a subspace model, and gives what its stages do in turn") {
  const auto recipe = lm::pipeline(lm::Pca{.components = 8}, lm::Lda{});
  static_assert(lm::SubspaceModel<decltype(recipe)> && !lm::Matcher<decltype(recipe)>);
  CHECK(lm::testing::check_subspace(recipe) == "");

  const auto data = lm::testing::Blobs{}.draw();
  const lm::Matrix<float> components = lm::Pca{.components = 8}.fit(data.samples).project(data.samples);
  CHECK(lm::testing::laws::same(recipe.fit(data.samples, data.labels).project(data.samples),
                                lm::Lda{}.fit(components, data.labels).project(components)));
  CHECK_FAILS(InputError, "one label for each", recipe.fit(data.samples));
}

TEST_CASE("a pipeline with a matcher is a matcher, with that matcher's traits") {
  const auto recipe = lm::pipeline(lm::Lda{}, Nearest{});
  CHECK(lm::testing::check_matcher(recipe) == "");
  using Store = lm::ModelOf<decltype(recipe), lm::Matrix<float>>;
  static_assert(lm::Pairwise<Store> && lm::Learning<Store> &&
                !lm::Learning<lm::Neighbours<lm::Cosine, float>>);
}

TEST_CASE("a pipeline over images fits with no gallery, and scores as a gallery of it does") {
  const auto recipe = lm::Fisherfaces{}.pipeline();
  const std::vector<Index> labels = lm::number_people(faces::staff().people);
  const lm::ImageBatch images(faces::staff().samples);
  auto store = recipe.fit(images, labels);
  CHECK(store.people() == 0);
  store.enrol(images, labels);
  const auto gallery = lm::train(lm::Fisherfaces{}, faces::staff(), {.calibrate = false});
  CHECK(relative_error(wide(store.score(lm::ImageBatch(faces::probes().samples))),
                       wide(gallery.score(faces::probes().samples))) < 1e-5);
  static_assert(lm::Matcher<decltype(recipe), float, lm::Planes<float>>);
}

TEST_CASE("a pipeline can be a stage of another") {
  const auto features = lm::pipeline(lm::Resize{32, 32}, lm::LbpHistograms{}, lm::Pca{.components = 30});
  const auto nested = lm::train(lm::pipeline(features, Nearest{}), faces::staff(), {.calibrate = false});
  const auto encoder = features.fit(lm::ImageBatch(faces::staff().samples));
  CHECK(nested.model().dimension() == encoder.dimension());
  const lm::Matrix<float> vectors = encoder.project(lm::ImageBatch(faces::staff().samples));
  const auto flat =
      lm::train(lm::pipeline(Nearest{}), lm::Labelled<lm::Matrix<float>>{vectors, faces::staff().people},
                {.calibrate = false});
  const auto reloaded = lm::load<std::remove_const_t<decltype(nested)>>(lm::to_bytes(nested));
  CHECK(relative_error(wide(reloaded.score(faces::staff().samples)), wide(flat.score(vectors))) < 1e-5);
}

TEST_CASE("any resampler can follow a restorer, and small strangers are still rejected") {
  const auto gallery =
      lm::train(lm::pipeline(lm::baselines::rlsr(), Shrink{}, lm::Lda{}, Nearest{}), faces::staff());
  CHECK(faces::tally(gallery, faces::probes()).named > 0.7);
  CHECK(faces::tally(gallery, faces::reduced(faces::probes(), 8)).ranked_first > 0.7);
  CHECK(faces::tally(gallery, faces::reduced(faces::strangers(), 8)).misnamed <= 0.02);
}

TEST_CASE("distances are summed over the columns of 2DPCA, whatever their length") {
  const auto scores = [](lm::SummedEuclidean metric) {
    const auto recipe = lm::pipeline(lm::Resize{24, 40}, lm::TwoDPca{},
                                     lm::EitherSign{lm::NearestNeighbour<lm::SummedEuclidean>{metric}});
    return wide(lm::train(recipe, faces::staff(), {.calibrate = false}).score(faces::probes().samples));
  };
  CHECK(relative_error(scores({}), scores({40})) == 0);
  CHECK(relative_error(scores({}), scores({64})) > 0.01);
}

TEST_CASE("a broken law reads as a failure") {
  const std::string broken = lm::testing::check_subspace(Constant{});
  CHECK(broken.starts_with("FAILED: "));
  CHECK(broken == Mention{"FAILED: expected that every coordinate varies"});
}

TEST_SUITE_END();

}  // namespace pipeline_test
