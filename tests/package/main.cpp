#include <iostream>

#include <lineament/lineament.hpp>
#include <lineament/testing/drawn_faces.hpp>

lineament::Bytes trained_model();

int main() try {
  const auto gallery = lineament::load<lineament::Recogniser<lineament::Fisherfaces>>(trained_model());
  return gallery.identify(lineament::testing::draw_face(3, 10)).person == "synthetic-3" ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
