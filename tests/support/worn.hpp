// Sets of faces under one degradation.
#pragma once

#include <cstdint>

#include <lineament/detect/given.hpp>
#include <lineament/face/degradations.hpp>
#include <lineament/face/faces.hpp>
#include <lineament/landmarks/built_in.hpp>

namespace faces {

/// The change is the same for everybody: one style of mask, say, or one shadow. It is placed on the largest
/// face.
inline lineament::Faces changed(lineament::Faces set, lineament::degrade::Change change, std::uint64_t seed) {
  for (lineament::Image& image : set.samples) {
    const lineament::Box box = lineament::InCrop{}.detect(image).front().box;
    lineament::MarkedPhoto photo{
        lineament::to_grey(image), lineament::dense_landmarks().locate(image, box), {}};
    lineament::Random random(seed);
    change(photo, random);
    image = lineament::to_image(photo.grey);
  }
  return set;
}

}  // namespace faces
