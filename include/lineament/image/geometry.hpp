// Points in an image, and the moves that keep shapes. Pixel (i, j) covers i to i + 1 and j to j + 1.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <lineament/image/view.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// A place in an image, or a step between two.
struct Point {
  double x = 0;
  double y = 0;

  /// The distance from (0, 0).
  [[nodiscard]] double length() const { return std::hypot(x, y); }

  /// The sum.
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  /// The difference.
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  /// The multiple.
  friend Point operator*(double factor, Point a) { return {factor * a.x, factor * a.y}; }
  friend bool operator==(Point, Point) = default;

  void save(Writer& out) const { out.write(x, y); }
  static Point load(Reader& in) { return {in.read<double>(), in.read<double>()}; }
};

/// Points in a fixed order, such as landmarks.
using Shape = std::vector<Point>;

/// The centroid.
inline Point mean_of(const Shape& shape) {
  Point sum;
  for (const Point point : shape) sum = sum + point;
  return 1 / static_cast<double>(shape.size()) * sum;
}

/// The middle of an image of this size.
inline Point centre_of(Size size) {
  return {static_cast<double>(size.width) / 2, static_cast<double>(size.height) / 2};
}

/// A zoom, a turn and a shift. It takes (0, 0) to `origin`, and (1, 0) to `origin + axis`.
struct Similarity {
  Point origin{};    ///< Where (0, 0) goes.
  Point axis{1, 0};  ///< The step that (1, 0) becomes.

  /// The angle is in radians, clockwise on the screen.
  static Similarity of(Point origin, double scale, double angle = 0) {
    return {origin, {scale * std::cos(angle), scale * std::sin(angle)}};
  }

  /// The one that takes `from` nearest to `to`, by least squares. `from` has two different points or more.
  static Similarity between(const Shape& from, const Shape& to) {
    const Point source = mean_of(from);
    Point moment;
    double spread = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
      const auto [x, y] = from[i] - source;
      moment = moment + Point{x * to[i].x + y * to[i].y, x * to[i].y - y * to[i].x};
      spread += x * x + y * y;
    }
    const Similarity turn{{}, 1 / spread * moment};
    return {mean_of(to) - turn(source), turn.axis};
  }

  /// The zoom.
  [[nodiscard]] double scale() const { return axis.length(); }
  /// The turn, in radians.
  [[nodiscard]] double angle() const { return std::atan2(axis.y, axis.x); }

  /// Moves a point.
  Point operator()(Point point) const { return origin + point.x * axis + point.y * Point{-axis.y, axis.x}; }

  /// Moves each point.
  Shape operator()(Shape shape) const {
    for (Point& point : shape) point = (*this)(point);
    return shape;
  }

  /// `first`, and then this.
  Similarity operator*(const Similarity& first) const {
    return {(*this)(first.origin), Similarity{{}, axis}(first.axis)};
  }

  /// The similarity that undoes this one.
  [[nodiscard]] Similarity inverse() const {
    const Similarity back{{}, 1 / (axis.x * axis.x + axis.y * axis.y) * Point{axis.x, -axis.y}};
    return {back(Point{} - origin), back.axis};
  }
};

/// A pose takes the unit square around (0, 0) to a face's box.
inline Similarity pose_of(Box box) {
  return Similarity::of(Point{static_cast<double>(box.x), static_cast<double>(box.y)} + centre_of(box.size()),
                        std::sqrt(static_cast<double>(box.width) * static_cast<double>(box.height)));
}

/// The upright square with the pose's centre and size.
inline Box box_of(const Similarity& pose) {
  const double side = std::max(1.0, std::round(pose.scale()));
  return {std::lround(pose.origin.x - side / 2), std::lround(pose.origin.y - side / 2), std::lround(side),
          std::lround(side)};
}

/// Its area is 0 if they do not meet.
inline Box intersection(Box a, Box b) {
  const Index x = std::max(a.x, b.x);
  const Index y = std::max(a.y, b.y);
  return {x, y, std::max<Index>(std::min(a.x + a.width, b.x + b.width) - x, 0),
          std::max<Index>(std::min(a.y + a.height, b.y + b.height) - y, 0)};
}

/// The box of the whole image.
inline Box bounds_of(const ImageView& image) { return {0, 0, image.size().width, image.size().height}; }

/// It is an error if there is none.
inline Box visible_part(Box box, const ImageView& image) {
  const Box part = intersection(box, bounds_of(image));
  detail::require(part.area() > 0, "expected a box that meets the ", image.size(), " image, got ", box.size(),
                  " at ", box.x, ", ", box.y);
  return part;
}

/// Intersection over union.
inline double overlap(Box a, Box b) {
  const Index shared = intersection(a, b).area();
  return shared == 0 ? 0 : static_cast<double>(shared) / static_cast<double>(a.area() - shared + b.area());
}

}  // namespace lineament
