// TOM-2DPCA: a face lives in the orthogonal factors of U S V^T, and hardly at all in S.
#include <lineament/recipes/two_d_pca.hpp>

#include "tutorial.hpp"

namespace {

template <class Change>
tutorial::Data with_probes(tutorial::Data data, const Change& change) {
  for (lm::Image& probe : data.probes.samples) probe = lm::to_image<float>(change(lm::to_grey(probe)));
  return data;
}

void compare(const char* probes, const tutorial::Data& data) {
  std::cout << probes << '\n';
  data.report("tom-2dpca", lm::TomTwoDPca{});
  data.report("as in the paper: all of U", lm::paper::TomTwoDPca{});
  data.report("2dpca on pixels", lm::TwoDPcaFaces{});
}

void lesson(const tutorial::Data& data) {
  using tutorial::Picture;
  compare("Probes as they are", data);
  compare("Blurred", with_probes(data, [](const Picture& face) { return lm::Smooth{3}.filter(face); }));
  compare("8x8", with_probes(data, [](const Picture& face) {
            return lm::Resize{8, 8, lm::Resampling::area}.filter(face);
          }));
  compare("Inverted", with_probes(data, [](const Picture& face) -> Picture { return 1 - face.array(); }));

  // A row for each of two people: their own U, S and V, then with the other's S, and with the other's V.
  const lm::Planes<float> faces = tutorial::planes(data.training);
  const std::array people{lm::factorise(faces[0], 32), lm::factorise(faces[faces.count() - 1], 32)};
  std::vector<Picture> swaps;
  for (const std::size_t i : {0U, 1U}) {
    const auto& [u, s, v] = people[i];
    const auto& other = people[1 - i];
    for (const lm::ImageFactors<float>& mixed : {people[i], {u, other.s, v}, {u, s, other.v}}) {
      swaps.push_back(tutorial::stretched(mixed.compose()));
    }
  }
  tutorial::write_sheet("swapped_factors.pgm", swaps, 3);
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
