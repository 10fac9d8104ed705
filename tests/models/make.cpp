// Writes a small model of each method into the current folder, with the scores of clear.pgm and tiny.pgm.
// Each format version after the first has a folder here. Those of a released format are never made again.
#include <fstream>
#include <iostream>

#include <lineament/io/write_image.hpp>
#include <lineament/lineament.hpp>
#include <lineament/testing/drawn_faces.hpp>

namespace lm = lineament;

int main() try {
  constexpr lm::Size size{46, 56};
  const lm::Faces people = lm::testing::DrawnFaces{.people = 15, .photos = 2, .size = size}.draw();
  const auto newcomer = [](lm::Size drawn) {
    return lm::testing::DrawnFaces{.people = 1, .photos = 2, .first_person = 15, .size = drawn}.draw();
  };
  std::vector probes{lm::testing::draw_face(3, 10, size), lm::testing::draw_face(3, 10, {8, 8})};

  std::ofstream expected("scores.txt");
  const auto write = [&](std::string_view name, auto gallery, const lm::Faces& later) {
    gallery.enrol("Zoë", later.samples);
    gallery.save(std::string(name) + ".lmt");
    const lm::Matrix<float> scores = gallery.score(probes);
    expected << name << ' ' << gallery.size() << ' ' << gallery.thresholds()[lm::Condition::clear] << ' '
             << gallery.identify(probes[0]).person.value_or("-");
    for (const float score : scores.reshaped()) expected << ' ' << score;
    expected << '\n';
  };
  const auto keep = [&]<class Recipe>(const Recipe& recipe, const lm::Faces& faces) {
    write(Recipe::name, lm::train(recipe, faces), newcomer(size));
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

  probes[0] = lm::portrait(lm::testing::draw_face(3, 10));
  lm::write_image("portrait.pgm", probes[0]);
  write("default-photos",
        lm::train(lm::Standard{}, lm::portraits(lm::testing::DrawnFaces{.people = 4, .photos = 2}.draw())),
        lm::portraits(newcomer({92, 112})));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
