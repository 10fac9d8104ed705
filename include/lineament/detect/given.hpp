// Detectors for callers who know where the faces are.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <lineament/detect/built_in.hpp>
#include <lineament/landmarks/anatomy.hpp>

namespace lineament {

/// Faces in these boxes, each from about the brow to the chin.
struct Boxes {
  std::vector<Box> boxes;  ///< Each must meet the image.

  [[nodiscard]] std::vector<Detection> detect(const ImageView& image,
                                              const Execution& /*policy*/ = {}) const {
    std::vector<Detection> faces;
    for (const Box box : boxes) faces.push_back({visible_part(box, image), 1});
    std::ranges::sort(faces, comes_before);
    return faces;
  }
};

/// The one face of an image that is already cut to it, however loosely.
struct InCrop {
  /// If no face shows clearly, the best guess is taken, or else the whole image.
  bool guess = true;

  [[nodiscard]] std::vector<Detection> detect(const ImageView& image, const Execution& policy = {}) const {
    const Index side = shorter_side(image);
    std::vector<Detection> faces;
    if (side >= least_located_side)
      faces = face_detector().possible_faces(image, {std::max(side / 4, Search::least_smallest)}, policy);
    if (guess) faces.push_back({bounds_of(image), -1e9});
    if (faces.empty() || (!guess && faces.front().score <= 0)) return {};
    return {*std::ranges::max_element(
        faces, {}, [](const Detection& face) { return face.score > 0 ? face.box.area() : 0; })};
  }
};

}  // namespace lineament
