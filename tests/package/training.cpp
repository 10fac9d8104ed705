#include <lineament/lineament.hpp>
#include <lineament/testing/drawn_faces.hpp>

lineament::Bytes trained_model() {
  return to_bytes(train(lineament::Fisherfaces{}, lineament::testing::DrawnFaces{}.draw()));
}
