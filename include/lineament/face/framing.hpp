// Where the eyes lie in an aligned face.
#pragma once

#include <algorithm>

#include <lineament/landmarks/anatomy.hpp>

namespace lineament {

/// The size of an aligned face, and the places of its eyes. By default, the close framing.
struct Framing {
  /// A face with fewer pixels keeps its own, so that it is judged as a small one.
  Size size{72, 108};

  /// As a share of the width, and from the top as a share of the height.
  double eye_distance = 0.56;
  double eye_height = 0.4;  ///< From the top, as a share of the height.

  /// The whole head, with the eyes 40 pixels apart. Unlike other framings it keeps the photo's own light, and
  /// is black where the photo has no pixels.
  static constexpr Framing loose() { return {{128, 144}, 0.3125, 0.375}; }

  /// Throws `InputError` if a member is out of range.
  void require_valid() const {
    require_image_size(size);
    detail::require(eye_distance >= 0.1 && eye_distance <= 1 && eye_height >= 0 && eye_height <= 1,
                    "expected an eye distance from 0.1 to 1 and an eye height from 0 to 1, got ",
                    eye_distance, " and ", eye_height);
  }

  /// The size of a face that has this width, or the full size if that is less.
  [[nodiscard]] Size size_at(Index width) const {
    const Index kept = std::clamp<Index>(width, 1, size.width);
    return {kept, detail::ceil_div(kept * size.height, size.width)};
  }

  /// Whether a face in this framing can have that size.
  [[nodiscard]] bool is_shape_of(Size image) const { return image == size_at(image.width); }

  /// Takes (-1/2, 0) and (1/2, 0) to the eyes of an aligned face.
  [[nodiscard]] Similarity eyes_in(Size image) const {
    return Similarity::of({centre_of(image).x, eye_height * static_cast<double>(image.height)},
                          eye_distance * static_cast<double>(image.width));
  }

  /// The framing of a face that is given to a gallery with this one, told by its shape. Whole photos, or
  /// crops framed another way, would match each other on their framing and background, and are an error.
  [[nodiscard]] Framing of_face(Size image) const {
    const bool tiny = std::min(image.width, image.height) < least_located_side;
    if (tiny) return *this == loose() ? Framing{} : *this;
    for (const Framing& framing : {*this, loose(), Framing{}}) {
      if (framing.is_shape_of(image)) return framing;
    }
    detail::fail("expected an aligned face, as in training, got a ", image,
                 " image: pass a photo to identify_faces, or align it with portrait");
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
