// Every part by itself, as its data grows.
#include <lineament/lineament.hpp>

#include "jobs.hpp"

namespace bench::stages {
namespace {

using Samples = lm::Matrix<float>;

/// 19 classes of 7 samples, times the scale.
auto blobs(lm::Index scale) {
  return lm::testing::Blobs{.classes = 19 * scale, .each = 7, .length = 259, .spread = 0.7}.draw();
}

/// Times work(input(scale), policy).
template <class Input, class Work>
void add_stage(const std::string& name, Input input, Work work) {
  add_scaled("stage/" + name, [=](benchmark::State& state, lm::Index scale, const lm::Execution& policy) {
    const auto data = input(scale);
    repeat(state, [&] { return work(data, policy); });
  });
}

/// Here the scale is of the pixels, and each of 8 images is a task.
template <class Stage>
void add_fixed(const Stage& stage) {
  const auto face = [](lm::Index scale) {
    const lm::Size size = lm::zoomed({41, 47}, std::sqrt(static_cast<double>(scale)));
    return lm::to_grey(lm::testing::draw_face(0, 0, size));
  };
  add_stage(Stage::tag(), face, [=](const lm::Plane<float>& image, const lm::Execution& policy) {
    return policy.collect(
        8, [&](lm::Index /*task*/) { return lm::detail::run_fixed(std::tuple{stage}, image); });
  });
}

template <class Recipe>
void add_subspace(const Recipe& recipe) {
  add_stage(Recipe::tag(), blobs, [=](const auto& data, const lm::Execution& policy) {
    return lm::fit_and_project(recipe, data.samples, data.labels, policy);
  });
}

template <class Recipe>
void add_image_subspace(const Recipe& recipe) {
  const auto faces = [](lm::Index scale) {
    return lm::to_planes(odd_faces(scale).training.samples, {41, 47});
  };
  add_stage(Recipe::tag(), faces, [=](const lm::Planes<float>& images, const lm::Execution& policy) {
    return recipe.fit(images, policy).project(images, policy);
  });
}

template <class Recipe>
void add_clusterer(const Recipe& recipe, const std::string& name) {
  add_stage(name, blobs, [=](const auto& data, const lm::Execution& policy) {
    const Samples points = data.samples.topRows(23);
    return recipe.fit(points, policy).assign(points, policy);
  });
}

template <class Recipe>
void add_regressor(const Recipe& recipe, const std::string& name = Recipe::tag()) {
  add_stage(name, blobs, [=](const auto& data, const lm::Execution& policy) {
    const Samples inputs = data.samples.topRows(49);
    return recipe.fit(inputs, Samples(data.samples.bottomRows(195)), policy).predict(inputs, policy);
  });
}

/// Fits, enrols, and finds the best five for 133 probes.
template <class Recipe>
void add_matcher(const Recipe& recipe) {
  add_stage(Recipe::tag(), blobs, [=](const auto& data, const lm::Execution& policy) {
    auto store = recipe.fit(data.samples, data.labels, policy);
    store.enrol(data.samples, data.labels, policy);
    return lm::top_k(store, Samples(data.samples.leftCols(133)), 5, policy);
  });
}

/// 1,000 faces of 64x64 times the scale, ten of each person. They are held as bytes, which the memory leaves
/// out.
template <class Recipe>
void fit_to_stream(benchmark::State& state, lm::Index scale, const lm::Execution& policy) {
  static std::map<lm::Index, lm::Faces> drawn;
  if (!drawn.contains(scale))
    drawn[scale] = lm::testing::DrawnFaces{.people = 100 * scale, .photos = 10, .size = small_size}.draw();
  const std::span<const lm::Image> faces = drawn[scale].samples;
  const std::vector<lm::Index> labels = lm::number_people(drawn[scale].people);
  const PeakMemory memory(state);
  repeat(state, [&] {
    lm::Moments<float> moments(small_size.area());
    for (std::size_t first = 0; first < faces.size(); first += 500) {
      const lm::Labels some =
          std::same_as<Recipe, lm::Pca> ? lm::Labels() : std::span(labels).subspan(first, 500);
      moments.add(lm::to_planes(faces.subspan(first, 500), small_size, policy).pixels, some, policy);
    }
    return Recipe{}.fit(moments, policy);
  });
}

[[maybe_unused]] const bool added = [] {
  add_fixed(lm::Resize{});
  add_fixed(lm::Smooth{});
  add_fixed(lm::Standardise{});
  add_fixed(lm::Gamma{});
  add_fixed(lm::LocalContrast{});
  add_fixed(lm::OrthogonalFactors{});
  add_fixed(lm::BlockSvd{});
  add_fixed(lm::LbpHistograms{});
  add_fixed(lm::GradientHistograms{});
  add_fixed(lm::GaborMagnitudes{});

  add_subspace(lm::Pca{});
  add_subspace(lm::Lda{});
  add_subspace(lm::Quantised{lm::Pca{}});
  add_subspace(lm::LaplacianMap{});
  add_subspace(lm::KernelPca<>{});
  add_subspace(lm::KernelLda<>{});
  add_image_subspace(lm::TwoDPca{});
  add_image_subspace(lm::MapCodes{});

  add_clusterer(lm::KMeans{}, "k-means");
  add_clusterer(lm::GaussianMixture{}, "mixture");
  add_clusterer(lm::Som{}, "som-batch");
  add_clusterer(lm::Som{.training = lm::SomTraining::online}, "som-online");

  add_regressor(lm::Ridge{});
  add_regressor(lm::LeastSquares{});
  add_regressor(lm::GradientDescent{});
  add_regressor(lm::NearestExample{});
  add_regressor(lm::Clustered{lm::KMeans{}, lm::Ridge{}}, "clustered");
  add_regressor(lm::Patchwise{lm::Ridge{}, lm::Windows{{7, 7}, {13, 15}}}, "patchwise");
  add_regressor(lm::Alsr{}.whole, "cross-validated");

  add_matcher(lm::NearestNeighbour<lm::Euclidean>{});
  add_matcher(lm::NearestNeighbour<lm::SummedEuclidean>{});
  add_matcher(lm::NearestNeighbour<lm::Cosine>{});
  add_matcher(lm::NearestNeighbour<lm::WaryCosine>{});
  add_matcher(lm::NearestNeighbour<lm::ChiSquare>{});
  add_matcher(lm::NearestAndMean{});
  add_matcher(lm::Bayesian{});
  add_matcher(lm::LinearSvm{});

  add_scaled("stream/pca", fit_to_stream<lm::Pca>);
  add_scaled("stream/lda", fit_to_stream<lm::Lda>);
  return add_scaled("stream/bayesian", fit_to_stream<lm::Bayesian>);
}();

}  // namespace
}  // namespace bench::stages
