// Nodal measures: distances between a face's landmarks, as the local-mapping paper stores with a template.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lineament/detect/built_in.hpp>
#include <lineament/landmarks/anatomy.hpp>

namespace lineament {

/// In pixels.
struct Measures {
  double eye_distance = 0;     ///< Between the middles of the eyes.
  double left_eye_width = 0;   ///< From corner to corner.
  double right_eye_width = 0;  ///< Likewise.
  double eyes_to_nose = 0;     ///< From between the eyes to the base of the nose.

  /// These need 68 points, or the 77 of `dense_landmarks()`.
  std::optional<double> nose_width{};
  std::optional<double> cheek_width{};  ///< Across the face, just below the eyes.
  std::optional<double> jaw_length{};   ///< Along the jaw line.
};

inline Measures measure(const Shape& points) {
  const Anatomy face = Anatomy::of(points);
  Measures result{face.eyes().scale(), (face.left_inner - face.left_outer).length(),
                  (face.right_outer - face.right_inner).length(), (face.nose - face.eyes().origin).length()};
  if (points.size() < 68) return result;
  const bool wings = points.size() == Anatomy::dense_points;  // 68 points have only the nostrils
  result.nose_width = (wings ? points[69] - points[68] : points[35] - points[31]).length();
  result.cheek_width = (points[15] - points[1]).length();
  result.jaw_length = 0;
  for (std::size_t i = 2; i < 14; ++i) *result.jaw_length += (points[i + 1] - points[i]).length();
  return result;
}

/// A `Descriptor` of a face crop: each measure, less that of the locator's mean face, as a share of the size
/// of the face. It can be one part of a `Joined`.
template <class Locator = Landmarks>
struct NodalMeasures {
  Locator locator = five_point_landmarks();  ///< Finds the points.

  /// Against other parts, which are usually unit vectors.
  double weight = 4;

  static std::string tag() { return "nodal"; }

  template <class Scalar>
  [[nodiscard]] Vector<Scalar> describe(const Plane<Scalar>& face) const {
    const Image image = to_image(face);
    // A crop's bounds are further off than the boxes that a locator learns from, so it looks twice.
    const Shape rough = locator.locate(image, bounds_of(image));
    const Shape points = locator.locate(image, box_of(locator.pose(rough)));
    return (weight * (listed(locator.pose(points).inverse()(points)) - listed(locator.mean())))
        .template cast<Scalar>();
  }

  void save(Writer& out) const { out.write(locator, weight); }
  static NodalMeasures load(Reader& in) { return {in.read<Locator>(), in.read<double>()}; }

 private:
  static Vector<double> listed(const Shape& points) {
    const Measures all = measure(points);
    std::vector<double> values{all.eye_distance, all.left_eye_width, all.right_eye_width, all.eyes_to_nose};
    if (all.nose_width) values.insert(values.end(), {*all.nose_width, *all.cheek_width, *all.jaw_length});
    return Eigen::Map<const Vector<double>>(values.data(), std::ssize(values));
  }
};

template <class Locator, class... Options>
NodalMeasures(Locator, Options...) -> NodalMeasures<Locator>;

}  // namespace lineament
