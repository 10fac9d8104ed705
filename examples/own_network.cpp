// A network of your own in front of the gallery, as a Descriptor.
#include <lineament/gallery/empty.hpp>
#include <lineament/match/nearest_neighbour.hpp>

#include "tutorial.hpp"

namespace {

/// Stands in for your inference library. It is one untrained layer: 3x3 filters, a ReLU, and means over 6x6
/// cells.
class Runtime {
 public:
  static constexpr lm::Index side = 50;
  static constexpr lm::Index outputs = 8 * lm::Index{64};

  Runtime() { filters_.colwise() -= filters_.rowwise().mean(); }

  /// Reads side x side pixels, row by row.
  void infer(const float* pixels, float* embedding) const {
    const Eigen::Map<const lm::Plane<float>> image(pixels, side, side);
    Eigen::Map<lm::Matrix<float>> cells(embedding, 8, 64);
    cells.setZero();
    for (lm::Index y = 0; y < side - 2; ++y) {
      for (lm::Index x = 0; x < side - 2; ++x)
        cells.col(y / 6 * 8 + x / 6) += filters_.lazyProduct(image.block<3, 3>(y, x).reshaped()).cwiseMax(0);
    }
  }

 private:
  lm::Matrix<float> filters_ = lm::Random(0).normal(8, 9);
};

/// `describe` is called from several threads at once. A model file records the tag and not the network, so
/// change the tag whenever the weights change.
struct Network {
  static std::string tag() { return "one-layer-1"; }

  static lm::Vector<float> describe(const lm::Plane<float>& face) {
    static const Runtime runtime;
    lm::Vector<float> embedding(Runtime::outputs);
    runtime.infer(face.data(), embedding.data());
    return embedding;
  }
};

static_assert(lm::Descriptor<Network>);

void lesson(const tutorial::Data& data) {
  const auto recipe =
      lm::pipeline(lm::Resize{Runtime::side, Runtime::side}, Network{}, lm::NearestNeighbour<lm::Cosine>{});
  const auto try_out = [&](const char* title, auto gallery) {
    gallery.enrol(data.probes.people.front(), data.probes.samples.front());
    std::cout << title << ": the threshold is " << gallery.thresholds()[lm::Condition::clear]
              << ", and somebody else is "
              << gallery.identify(data.probes.samples.back()).person.value_or("unknown") << ".\n";
  };

  // The network's makers may have published a threshold. `std::nullopt` says that the images are crops.
  try_out("With a threshold of your own", lm::empty_gallery(recipe, lm::Threshold{0.97}, std::nullopt));

  // Or measure one, once, on people who will not be enrolled. It then rises as the gallery grows.
  try_out("Calibrated on other people", lm::empty_gallery(recipe, data.training));
  data.report("The network, trained in the usual way", recipe);
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
