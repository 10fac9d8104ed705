// Writes a small model of each method into the current folder, with two probes and the scores that they get.
// Those of a released format are never made again.
#include <fstream>
#include <iostream>

#include <lineament/io/write_image.hpp>
#include <lineament/lineament.hpp>
#include <lineament/testing/drawn_faces.hpp>

namespace lm = lineament;

int main() try {
  constexpr lm::Size size{46, 56};
  const lm::Faces people = lm::testing::DrawnFaces{.people = 15, .photos = 2, .size = size}.draw();
  const lm::Faces newcomer =
      lm::testing::DrawnFaces{.people = 1, .photos = 2, .first_person = 15, .size = size}.draw();
  const std::vector probes{lm::testing::draw_face(3, 10, size), lm::testing::draw_face(3, 10, {8, 8})};
  lm::write_image("clear.pgm", probes[0]);
  lm::write_image("tiny.pgm", probes[1]);

  std::ofstream expected("scores.txt");
  const auto keep = [&]<class Recipe>(const Recipe& recipe, const lm::Faces& faces) {
    auto gallery = lm::train(recipe, faces);
    gallery.enrol("Zoë", newcomer.samples);
    gallery.save(std::string(Recipe::name) + ".lmt");
    const lm::Matrix<float> scores = gallery.score(probes);
    expected << Recipe::name << ' ' << gallery.size() << ' ' << gallery.thresholds()[lm::Condition::clear]
             << ' ' << gallery.identify(probes[0]).person.value_or("-");
    for (const float score : scores.reshaped()) expected << ' ' << score;
    expected << '\n';
  };

  constexpr lm::Resize small{16, 16};
  keep(lm::Standard{}, lm::testing::DrawnFaces{.people = 4, .photos = 2, .size = size}.draw());
  keep(lm::Eigenfaces{.resize = small}, people);
  keep(lm::Fisherfaces{.resize = small}, people);
  keep(lm::Lbph{.resize = {24, 24}, .lbp = {.radii = {1}, .cells = {2, 2}}}, people);
  keep(lm::TwoDPcaFaces{.resize = small}, people);
  lm::TomTwoDPca tom{.resize = small};
  tom.restorer.high = {16, 16};
  keep(tom, people);
  keep(lm::MsvdPsa{.resize = {32, 32}}, people);
  keep(lm::Lma{.resize = {24, 24}, .codes = {.map = {.grid = {4, 4}}, .pooling = {.cells = {3, 3}}}}, people);
  keep(lm::Kpca{.resize = small}, people);
  keep(lm::Klda{.resize = small}, people);
  keep(lm::PcaSvm{.resize = small}, people);
  keep(lm::Alsr{.high = {16, 16}, .clusterer = {.clusters = 2}, .resize = small}, people);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
