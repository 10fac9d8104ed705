// Synthetic photos: drawn faces in front of drawn clutter.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <lineament/image/cutout.hpp>
#include <lineament/landmarks/anatomy.hpp>
#include <lineament/testing/drawn_faces.hpp>

namespace lineament::testing {

/// Somebody in a scene.
struct Figure {
  Index person = 0;   ///< Their number.
  Point centre{};     ///< In the scene's pixels.
  double width = 92;  // of the whole drawing, which is a little wider than the head
  double tilt = 0;    // in radians
  Index photo = 0;    ///< Which of their photos is shown.

  static constexpr Size drawn{138, 168};  ///< The size at which a head is drawn, before it is placed.

  /// From the pixels of the drawing to those of the scene.
  [[nodiscard]] Similarity place() const {
    return Similarity::of(centre, width / static_cast<double>(drawn.width), tilt) *
           Similarity{Point{} - centre_of(drawn)};
  }

  /// Its landmarks, in the scene.
  [[nodiscard]] Shape points() const { return place()(draw_points(person, photo, drawn)); }
  /// The box that a detector should find.
  [[nodiscard]] Box box() const { return box_of(Anatomy::of(points()).pose()); }
};

/// A synthetic photo of some drawn people.
struct DrawnScene {
  Size size{640, 480};            ///< In pixels.
  std::vector<Figure> figures{};  ///< The people in it.

  /// For the clutter.
  std::uint64_t seed = 0;

  /// The photo.
  [[nodiscard]] Image draw() const {
    Plane<float> scene = clutter();
    for (const Figure& figure : figures) paste(figure, scene);
    return to_image(scene);
  }

 private:
  /// Rectangles of every size, one over another, and grain at several scales.
  [[nodiscard]] Plane<float> clutter() const {
    require_image_size(size);
    Random random(seed);
    Plane<float> scene = Plane<float>::Constant(size.height, size.width, 0.4F);
    for (Index side = 256; side >= 4; side /= 2) {
      for (Index i = 0; i < size.area() / (side * side + 1024); ++i) {
        const Box box = intersection({random.below(size.width), random.below(size.height),
                                      1 + random.below(side), 1 + random.below(side)},
                                     {0, 0, size.width, size.height});
        scene.block(box.y, box.x, box.height, box.width)
            .setConstant(static_cast<float>(random.uniform(0.1, 0.9)));
      }
    }
    for (const Index step : {2, 6, 18})
      scene += 0.03F * resampled<float>(random.normal(size.height / step + 1, size.width / step + 1), size);
    return scene;
  }

  /// As an oval with a soft edge.
  void paste(const Figure& figure, Plane<float>& scene) const {
    const Box box = intersection(box_of(Similarity::of(figure.centre, 1.3 * figure.width)),
                                 {0, 0, size.width, size.height});
    if (box.area() == 0) return;
    const Image face = draw_face(figure.person, figure.photo, Figure::drawn);
    const Similarity back = figure.place().inverse() * Similarity{pose_of(box).origin};
    const Plane<float> view = Cutout(face, bounds_of(face), 1 / back.scale()).view(back, box.size());
    const Point middle = centre_of(Figure::drawn);
    for (Index y = 0; y < box.height; ++y) {
      for (Index x = 0; x < box.width; ++x) {
        const Point from =
            back(Point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5} - centre_of(box.size())) -
            middle;
        const double inside =
            std::clamp(20 * (1.05 - Point{from.x / middle.x, from.y / middle.y}.length()), 0.0, 1.0);
        float& tone = scene(box.y + y, box.x + x);
        tone += static_cast<float>(inside) * (view(y, x) - tone);
      }
    }
  }
};

}  // namespace lineament::testing
