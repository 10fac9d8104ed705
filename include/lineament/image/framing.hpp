// Where the eyes lie in an aligned face.
#pragma once

#include <algorithm>
#include <cmath>

#include <lineament/image/geometry.hpp>

namespace lineament {

struct Framing {
  /// A face with fewer pixels keeps its own, so that it is judged as a small one.
  Size size{72, 108};

  /// As a share of the width, and from the top as a share of the height.
  double eye_distance = 0.56;
  double eye_height = 0.4;

  /// Landmarks are not to be found in fewer pixels a side, so such a crop is taken to be framed already.
  static constexpr Index least_located = 16;

  void require_valid() const {
    require_image_size(size);
    detail::require(eye_distance >= 0.1 && eye_distance <= 1 && eye_height >= 0 && eye_height <= 1,
                    "expected an eye distance from 0.1 to 1 and an eye height from 0 to 1, got ",
                    eye_distance, " and ", eye_height);
  }

  [[nodiscard]] Size size_at(Index width) const {
    const Index kept = std::clamp<Index>(width, 1, size.width);
    return {kept, detail::ceil_div(kept * size.height, size.width)};
  }

  /// Whether an image of this size can be an aligned face.
  [[nodiscard]] bool allows(Size image) const {
    return image == size_at(image.width) || std::min(image.width, image.height) < least_located;
  }

  friend bool operator==(const Framing&, const Framing&) = default;

  void save(Writer& out) const { out.write(size, eye_distance, eye_height); }

  static Framing load(Reader& in) {
    const Framing framing{in.read<Size>(), in.read<double>(), in.read<double>()};
    framing.require_valid();
    return framing;
  }
};

}  // namespace lineament
