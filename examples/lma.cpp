// Local mapping analysis: a self-organising map gives the codes, and a Laplacian map embeds them.
#include <lineament/recipes/lma.hpp>

#include "tutorial.hpp"

namespace {

using tutorial::Picture;

/// Each face as a thumbnail at its place in the plane.
Picture scatter(const lm::Planes<float>& faces, const lm::Matrix<float>& places) {
  constexpr lm::Index side = 24;
  constexpr lm::Index span = 600;
  const Picture x = tutorial::stretched(places.topRows(1));
  const Picture y = tutorial::stretched(places.bottomRows(1));
  Picture canvas = Picture::Ones(span + side, span + side);
  for (lm::Index i = 0; i < faces.count(); ++i) {
    canvas.block(std::lround(float{span} * y(i)), std::lround(float{span} * x(i)), side, side) =
        lm::Resize{side, side}.filter(faces[i]);
  }
  return canvas;
}

void lesson(const tutorial::Data& data) {
  data.report("lma", lm::Lma{});
  data.report("with no labels in the graph", lm::Lma{.laplacian = {.use_labels = false, .components = 40}});

  data.report("as in the paper: the position of the whole face on the map, and no labels", lm::paper::Lma{});

  // A map of whole faces, to look at. Its U-matrix is light where neighbouring units differ.
  const lm::Planes<float> faces = tutorial::planes(data.training);
  const auto map = lm::Som{.grid = {8, 8}}.fit(faces.pixels);
  std::cout << std::setprecision(3) << "Quantisation error " << map.quantisation_error(faces.pixels)
            << ", topographic error " << map.topographic_error(faces.pixels) << '\n';
  const lm::Planes<float> centres{faces.size, map.centres()};
  const Picture ridges = tutorial::stretched(map.u_matrix());
  std::vector<Picture> units;
  std::vector<Picture> heights;
  for (lm::Index unit = 0; unit < centres.count(); ++unit) {
    units.push_back(centres[unit]);
    heights.emplace_back(Picture::Constant(64, 64, ridges(unit)));
  }
  tutorial::write_sheet("map.pgm", units, 8);
  tutorial::write_sheet("u_matrix.pgm", heights, 8);

  // The probes' codes, embedded in two dimensions by a graph that never saw them or any label.
  const auto codes = lm::MapCodes{}.fit(faces);
  const auto embedding = lm::LaplacianMap{.neighbours = 12, .components = 2}.fit(codes.project(faces));
  const lm::Planes<float> probes = tutorial::planes(data.probes);
  tutorial::write_sheet("embedding.pgm", {scatter(probes, embedding.project(codes.project(probes)))}, 1);
}

}  // namespace

int main(int count, char** words) { return tutorial::run(count, words, lesson); }
