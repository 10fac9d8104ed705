// Cuts a face out with its eyes at fixed places, and converts between such framings.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <lineament/face/framing.hpp>
#include <lineament/image/cutout.hpp>
#include <lineament/image/smooth.hpp>

namespace lineament {

/// Each pixel over the mean light around it, which takes out the exposure and a light that falls off to one
/// side.
LINEAMENT_FUNCTION Image evenly_lit(const Plane<float>& face);

/// A loose portrait, read back: which of its pixels the photo had, and the rest filled from the nearest.
class VisiblePart {
 public:
  /// Black pixels at the ends of a row count as missing.
  explicit VisiblePart(const ImageView& portrait) : image_(to_grey8(portrait)) {
    const Index width = image_.size().width;
    for (Index y = 0; y < image_.size().height; ++y) {
      std::uint8_t* const row = image_.row(y);
      Span span{0, width};
      while (span.first < width && row[span.first] == 0) ++span.first;
      while (span.end > span.first && row[span.end - 1] == 0) --span.end;
      spans_.push_back(span);
      if (span.empty()) continue;
      std::fill(row, row + span.first, row[span.first]);
      std::fill(row + span.end, row + width, row[span.end - 1]);
    }
    fill_rows();
  }

  /// The portrait, with the missing pixels filled in.
  [[nodiscard]] const Image& filled() const { return image_; }

  /// Whether the photo had a pixel there.
  [[nodiscard]] bool holds(Point point) const {
    if (!(point.y >= 0 && point.y < static_cast<double>(spans_.size()))) return false;
    const Span span = spans_[static_cast<std::size_t>(point.y)];
    return point.x >= static_cast<double>(span.first) && point.x < static_cast<double>(span.end);
  }

 private:
  struct Span {
    Index first;
    Index end;

    [[nodiscard]] bool empty() const { return first == end; }
  };

  void fill_rows() {
    Index source = std::ranges::find_if_not(spans_, &Span::empty) - spans_.begin();
    if (source == std::ssize(spans_)) return;
    for (Index y = 0; y < std::ssize(spans_); ++y) {
      if (detail::at(spans_, y).empty()) {
        std::copy_n(image_.row(source), image_.size().width, image_.row(y));
      } else {
        source = y;
      }
    }
  }

  Image image_;
  std::vector<Span> spans_;
};

namespace detail {

/// Level 0 for the pixels that `to_photo` takes outside the photo, and for no others.
inline Image black_outside(Image face, const Similarity& to_photo, Size photo) {
  const Index width = face.size().width;
  for (Index y = 0; y < face.size().height; ++y) {
    const Point start = to_photo(Point{0.5, static_cast<double>(y) + 0.5});
    double first = 0;
    auto end = static_cast<double>(width);
    const auto keep_within = [&](double place, double step, Index length) {
      const double slope = std::abs(step) < 1e-9 ? 1e-9 : step;
      const auto [low, high] = std::minmax({-place / slope, (static_cast<double>(length) - place) / slope});
      first = std::clamp(std::ceil(low), first, end);
      end = std::clamp(std::ceil(high), first, end);
    };
    keep_within(start.x, to_photo.axis.x, photo.width);
    keep_within(start.y, to_photo.axis.y, photo.height);
    std::uint8_t* const row = face.row(y);
    kernels::vector_loop(width, [row](Index x) { row[x] = std::max<std::uint8_t>(row[x], 1); });
    std::fill(row, row + static_cast<Index>(first), 0);
    std::fill(row + static_cast<Index>(end), row + width, 0);
  }
  return face;
}

}  // namespace detail

/// `eyes` takes (-1/2, 0) to the left eye in the photo, and (1/2, 0) to the right.
LINEAMENT_FUNCTION Image framed(const ImageView& photo, const Similarity& eyes, const Framing& framing);

/// Aligns a face by its 5, 68 or 77 points.
inline Image align(const ImageView& photo, const Shape& points, const Framing& framing = {}) {
  return framed(photo, Anatomy::of(points).eyes(), framing);
}

/// A face that was aligned by one framing, as the other would have it.
LINEAMENT_FUNCTION Image reframed(const ImageView& face, const Framing& from, const Framing& to);

#if LINEAMENT_DEFINITIONS
Image evenly_lit(const Plane<float>& face) {
  constexpr float least_light = 0.02F;
  const Size coarse{std::min<Index>(face.cols(), 12), std::min<Index>(face.rows(), 18)};
  Plane<float> light = Resize{face.cols(), face.rows()}.filter(
      Smooth{static_cast<double>(coarse.width) / 4}.filter(resampled(face, coarse)));
  for (Index i = 0; i < light.size(); ++i) light(i) = face(i) / (2 * (light(i) + least_light));
  return to_image(light);
}

Image framed(const ImageView& photo, const Similarity& eyes, const Framing& framing) {
  framing.require_valid();
  detail::require(eyes.scale() >= 1 && eyes.scale() + eyes.origin.length() <= 4 * max_image_side,
                  "expected eyes near the image and at least a pixel apart, got ", eyes.scale());
  const Size size = framing.size_at(std::lround(eyes.scale() / framing.eye_distance));
  const Similarity to_photo = eyes * framing.eyes_in(size).inverse();
  const Similarity place = to_photo * Similarity{centre_of(size)};
  const Cutout cutout(photo, box_of(place * Similarity::of({}, 2 * centre_of(size).length() + 2)),
                      1.25 / place.scale());
  const Plane<float> face = cutout.view(place, size);
  if (framing != Framing::loose()) return evenly_lit(face);
  return detail::black_outside(to_image(face), to_photo, photo.size());
}

Image reframed(const ImageView& face, const Framing& from, const Framing& to) {
  if (from == to) return Image(face);
  Similarity eyes = from.eyes_in(face.size());
  eyes.axis.x = std::max(eyes.axis.x, 1.0);
  return from == Framing::loose() ? framed(VisiblePart(face).filled(), eyes, to) : framed(face, eyes, to);
}
#endif

}  // namespace lineament
