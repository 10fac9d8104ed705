// Lets `train` take images of faces.
#pragma once

#include <lineament/face/faces.hpp>
#include <lineament/face/quality.hpp>
#include <lineament/gallery/train.hpp>

namespace lineament::detail {

template <>
struct QualityFor<ImageBatch> {
  using Type = FaceQuality;
};

}  // namespace lineament::detail
