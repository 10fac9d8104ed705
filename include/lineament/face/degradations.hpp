// What cameras, light and clothing do to a photo of a face, for trainers to learn from.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include <lineament/image/cutout.hpp>
#include <lineament/image/degrade.hpp>
#include <lineament/image/smooth.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/landmarks/anatomy.hpp>

namespace lineament {

/// A photo with the 77 points of `Anatomy`.
struct MarkedPhoto {
  Plane<float> grey;  ///< The pixels.
  Shape points;       ///< In pixels.

  /// Of each point, in pixels away from the camera.
  std::vector<double> depths;

  /// As `Anatomy::eyes` gives them.
  [[nodiscard]] Similarity eyes() const { return Anatomy::of(points).eyes(); }

  /// The mirror image, with left and right points exchanged.
  [[nodiscard]] MarkedPhoto mirrored() const {
    MarkedPhoto twin{grey.rowwise().reverse(), {}, {}};
    for (Index i = 0; i < std::ssize(points); ++i) {
      const Point point = detail::at(points, Anatomy::twin(i));
      twin.points.push_back({static_cast<double>(grey.cols()) - point.x, point.y});
      twin.depths.push_back(detail::at(depths, Anatomy::twin(i)));
    }
    return twin;
  }
};

namespace degrade {
namespace detail {

/// Calls change(the pixel's centre, its tone).
template <class Change>
void for_each_pixel(Plane<float>& image, const Change& change) {
  for (Index y = 0; y < image.rows(); ++y) {
    for (Index x = 0; x < image.cols(); ++x)
      change(Point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5}, image(y, x));
  }
}

/// Covers the pixels where depth(place) is positive. Places and depths are in eye distances, from between the
/// eyes.
template <class Depth, class Tone>
void paint(MarkedPhoto& photo, const Depth& depth, const Tone& tone, double opacity = 1) {
  const Similarity back = photo.eyes().inverse();
  const double pixels = photo.eyes().scale();
  for_each_pixel(photo.grey, [&](Point pixel, float& level) {
    const Point place = back(pixel);
    const double cover = opacity * std::clamp(depth(place) * pixels + 0.5, 0.0, 1.0);
    if (cover > 0) level += static_cast<float>(cover * (tone(place) - static_cast<double>(level)));
  });
}

/// A smooth image that takes about the given value at each point, and fades to 0 away from the face.
inline Plane<float> spread(const MarkedPhoto& photo, const std::vector<double>& values) {
  constexpr Index step = 4;
  const double reach = 0.16 * photo.eyes().scale();
  Plane<float> coarse(photo.grey.rows() / step, photo.grey.cols() / step);
  for_each_pixel(coarse, [&](Point cell, float& value) {
    double total = 2e-3;
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Point offset = 1 / reach * (step * cell - photo.points[i]);
      const double gap = 1 + offset.x * offset.x + offset.y * offset.y;
      total += 1 / (gap * gap * gap);
      sum += values[i] / (gap * gap * gap);
    }
    value = static_cast<float>(sum / total);
  });
  return resampled(Smooth{0.7}.filter(coarse), {photo.grey.cols(), photo.grey.rows()});
}

/// How far each pixel stands out from the plane of the ears, in pixels.
inline std::vector<double> heights(const MarkedPhoto& photo) {
  std::vector<double> result;
  for (const double depth : photo.depths) result.push_back((photo.depths[0] + photo.depths[16]) / 2 - depth);
  return result;
}

/// A pair of lenses and their frame, in a random style.
struct Spectacles {
  double half_width;
  double half_height;
  double drop;
  double squareness;
  double thickness;

  explicit Spectacles(Random& random)
      : half_width(random.uniform(0.33, 0.48)),
        half_height(random.uniform(0.17, 0.38)),
        drop(random.uniform(-0.04, 0.12)),
        squareness(random.below(2) == 0 ? 0 : random.uniform()),
        thickness(random.uniform(0.025, 0.11)) {}

  /// Between an ellipse and a rectangle.
  [[nodiscard]] double within_lens(Point place) const {
    const double x = std::abs(std::abs(place.x) - 0.52) / half_width;
    const double y = std::abs(place.y - drop) / half_height;
    const double round = std::sqrt(x * x + y * y);
    return (1 - round - squareness * (std::max(x, y) - round)) * (half_width + half_height) / 2;
  }

  [[nodiscard]] double within_frame(Point place) const {
    const double lens = within_lens(place);
    const double bar =
        lens < 0 && std::abs(place.x) < 1.15 ? std::abs(place.y - drop + 0.3 * half_height) : 1;
    return thickness / 2 - std::min(std::abs(lens), bar);
  }
};

}  // namespace detail

/// By a Gaussian of up to 0.09 eye distances.
inline void blur(MarkedPhoto& photo, Random& random) {
  photo.grey = Smooth{random.uniform(0.025, 0.09) * photo.eyes().scale()}.filter(photo.grey);
}

/// So far out of focus that little of the face is left.
inline void defocus(MarkedPhoto& photo, Random& random) {
  photo.grey = Smooth{random.uniform(0.09, 0.2) * photo.eyes().scale()}.filter(photo.grey);
}

/// Motion blur, mostly sideways.
inline void smear(MarkedPhoto& photo, Random& random) {
  constexpr int steps = 12;
  const double angle = random.below(2) == 0 ? 0 : random.uniform(0, std::numbers::pi);
  const Point path =
      random.uniform(0.15, 0.55) * photo.eyes().scale() * Point{std::cos(angle), std::sin(angle)};
  const Image image = to_image(photo.grey);
  const Cutout whole(image, bounds_of(image), 1);
  photo.grey.setZero();
  for (int step = 0; step < steps; ++step)
    photo.grey +=
        whole.view({centre_of(image.size()) + ((step + 0.5) / steps - 0.5) * path}, image.size()) / steps;
}

/// To an eye distance of 9 to 24 pixels.
inline void shrink(MarkedPhoto& photo, Random& random) {
  const double zoom = 9 * std::exp(random.uniform()) / photo.eyes().scale();
  const Size size = zoomed({photo.grey.cols(), photo.grey.rows()}, zoom);
  const Point gain{static_cast<double>(size.width) / static_cast<double>(photo.grey.cols()),
                   static_cast<double>(size.height) / static_cast<double>(photo.grey.rows())};
  photo.grey = resampled(photo.grey, size);
  for (Point& point : photo.points) point = {gain.x * point.x, gain.y * point.y};
  for (double& depth : photo.depths) depth *= zoom;
}

/// By an unsharp mask, as many cameras do.
inline void sharpen(MarkedPhoto& photo, Random& random) {
  const Plane<float> soft = Smooth{random.uniform(0.7, 1.5)}.filter(photo.grey);
  photo.grey += static_cast<float>(random.uniform(0.8, 3)) * (photo.grey - soft);
}

/// Of up to 0.12 of white.
inline void add_noise(MarkedPhoto& photo, Random& random) {
  const double reach = random.uniform(0.02, 0.12);
  detail::for_each_pixel(photo.grey, [&](Point /*pixel*/, float& level) {
    level += static_cast<float>(reach * (random.uniform() - random.uniform()));
  });
}

/// As JPEG does: the cosine transform of each 8x8 block is rounded, more coarsely for finer detail.
inline void compress(MarkedPhoto& photo, Random& random) {
  using Block = Eigen::Matrix<float, 8, 8>;
  const auto coarseness = static_cast<float>(random.uniform(0.02, 0.12));
  const Block cosines = Block::NullaryExpr([](Index k, Index x) {
    return static_cast<float>(std::cos(std::numbers::pi * static_cast<double>(k * (2 * x + 1)) / 16) /
                              std::sqrt(k == 0 ? 8 : 4));
  });
  const Block steps =
      Block::NullaryExpr([&](Index v, Index u) { return coarseness * static_cast<float>(2 + u + v) / 2; });
  for (Index y = random.below(8); y + 8 <= photo.grey.rows(); y += 8) {
    for (Index x = 0; x + 8 <= photo.grey.cols(); x += 8) {
      const Block exact =
          cosines.lazyProduct(Block(photo.grey.block<8, 8>(y, x).lazyProduct(cosines.transpose())));
      const Block rounded = (exact.array() / steps.array()).round() * steps.array();
      photo.grey.block<8, 8>(y, x) = cosines.transpose().lazyProduct(Block(rounded.lazyProduct(cosines)));
    }
  }
}

/// Puts one side in deep shadow.
inline void shade(MarkedPhoto& photo, Random& random) {
  photo.grey = shadowed(std::move(photo.grey), random);
}

/// Lit from a random direction, by the relief that the depths give.
inline void relight(MarkedPhoto& photo, Random& random) {
  const Plane<float> relief = detail::spread(photo, detail::heights(photo));
  const Point light{random.uniform(-1, 1), random.uniform(-0.8, 0.4)};
  const double ambient = random.uniform(0.1, 0.6);
  const auto at = [&](Index y, Index x) {
    return static_cast<double>(
        relief(std::clamp<Index>(y, 0, relief.rows() - 1), std::clamp<Index>(x, 0, relief.cols() - 1)));
  };
  detail::for_each_pixel(photo.grey, [&](Point pixel, float& level) {
    const auto [x, y] = std::pair(static_cast<Index>(pixel.x), static_cast<Index>(pixel.y));
    const Point slope{(at(y, x + 1) - at(y, x - 1)) / 2, (at(y + 1, x) - at(y - 1, x)) / 2};
    const double facing =
        (0.7 - slope.x * light.x - slope.y * light.y) / std::sqrt(1 + slope.x * slope.x + slope.y * slope.y);
    level *= static_cast<float>((ambient + std::max(facing, 0.0)) / (ambient + 0.8));
  });
}

/// The middle of the face comes near white, or passes it.
inline void overexpose(MarkedPhoto& photo, Random& random) {
  const Box middle = intersection(box_of(photo.eyes() * Similarity::of({0, 0.5}, 1)),
                                  {0, 0, photo.grey.cols(), photo.grey.rows()});
  const float tone = photo.grey.block(middle.y, middle.x, middle.height, middle.width).mean();
  photo.grey *= static_cast<float>(random.uniform(0.75, 1.15)) / std::max(tone, 0.1F);
}

/// Another tone curve, with black lifted or crushed.
inline void retone(MarkedPhoto& photo, Random& random) {
  const auto gamma = static_cast<float>(std::exp(random.uniform(-0.7, 0.7)));
  const auto black = static_cast<float>(random.uniform(-0.08, 0.3));
  detail::for_each_pixel(photo.grey, [&](Point /*pixel*/, float& level) {
    level = black + (1 - black) * std::pow(std::max(level, 0.0F), gamma);
  });
}

/// Spectacles with clear lenses.
inline void add_frames(MarkedPhoto& photo, Random& random) {
  const detail::Spectacles style(random);
  const double tone = random.below(5) == 0 ? random.uniform() : random.uniform(0.02, 0.2);
  detail::paint(
      photo, [&](Point place) { return style.within_frame(place); }, [&](Point /*place*/) { return tone; });
}

/// Spectacles with dark lenses.
inline void add_sunglasses(MarkedPhoto& photo, Random& random) {
  const detail::Spectacles style(random);
  const double tone = random.uniform(0.02, random.below(4) == 0 ? 0.6 : 0.2);
  const double tint = random.below(2) == 0 ? 0 : random.uniform(0, 0.3);
  detail::paint(
      photo, [&](Point place) { return std::max(style.within_lens(place), style.within_frame(place)); },
      [&](Point place) { return tone + tint * (place.y + 0.3); }, std::min(random.uniform(0.75, 1.3), 1.0));
}

/// From the nose to the chin, plain or pleated.
inline void add_mask(MarkedPhoto& photo, Random& random) {
  const Shape face = photo.eyes().inverse()(photo.points);
  const double width = random.uniform(0.8, 1.05);
  const double side = random.uniform(0.25, 0.7);
  const Point top{face[29].x, random.uniform(0.15, 0.55)};
  const Point chin = face[8] + Point{0, random.uniform(-0.2, 0.15)};
  const auto edge = [&](std::size_t i) { return Point{width * face[i].x, face[i].y}; };
  const Shape outline{top, {edge(14).x, side}, edge(12), edge(10), chin, edge(6), edge(4), {edge(2).x, side}};
  const std::size_t skip = random.below(2) == 0 ? 0 : 3;  // a sharper chin
  const auto depth = [&](Point place) {
    double least = 1;
    Point from = outline.back();
    for (std::size_t i = 0; i < outline.size(); ++i) {
      if (skip > 0 && (i == skip || i == skip + 2)) continue;
      const Point along = outline[i] - from;
      const Point offset = place - std::exchange(from, outline[i]);
      least = std::min(least, (along.x * offset.y - along.y * offset.x) /
                                  std::sqrt(along.x * along.x + along.y * along.y + 1e-9));
    }
    return least;
  };
  const double tone = random.uniform(0.05, 0.95);
  const double pleats = random.below(2) == 0 ? 0 : random.uniform(0, 0.15);
  const Point wave{random.below(4) == 0 ? random.uniform(-30, 30) : 0, random.uniform(12, 35)};
  const double slope = random.below(2) == 0 ? 0 : random.uniform(-0.25, 0.25);
  detail::paint(photo, depth, [&](Point place) {
    return tone * (1 + slope * place.x + pleats * std::sin(wave.x * place.x + wave.y * place.y));
  });
}

/// Part of the face is behind another part of the photo, as it might be behind a hand, a hat or a microphone.
inline void occlude(MarkedPhoto& photo, Random& random) {
  const Point centre{random.uniform(-1.1, 1.1), random.uniform(-1, 1.9)};
  const Point radii{random.uniform(0.3, 1), random.uniform(0.3, 0.7)};
  const Plane<float> other = photo.grey.reverse();
  const Similarity source = photo.eyes() * Similarity{{random.uniform(-1, 1), random.uniform(-1, 1)}};
  detail::paint(
      photo,
      [&](Point place) {
        return (1 - Point{(place.x - centre.x) / radii.x, (place.y - centre.y) / radii.y}.length()) / 2;
      },
      [&](Point place) {
        const Point from = source(place);
        return static_cast<double>(other(std::clamp<Index>(std::lround(from.y), 0, other.rows() - 1),
                                         std::clamp<Index>(std::lround(from.x), 0, other.cols() - 1)));
      });
}

/// To as little as 0.78 of its width.
inline void squeeze(MarkedPhoto& photo, Random& random) {
  const auto before = static_cast<double>(photo.grey.cols());
  const Index width = std::lround(before * random.uniform(0.78, 0.95));
  photo.grey = resampled(photo.grey, {width, photo.grey.rows()});
  for (Point& point : photo.points) point.x *= static_cast<double>(width) / before;
}

/// Cut as closely as the crops of face data sets are.
inline void crop(MarkedPhoto& photo, Random& random) {
  const auto [x, y] = photo.eyes().origin;
  const auto reach = [&](double least, double most) {
    return photo.eyes().scale() * random.uniform(least, most);
  };
  const Point first{x - reach(0.85, 1.4), y - reach(0.5, 1.3)};
  const Point end{x + reach(0.85, 1.4), y + reach(1.45, 2.2)};
  const Box box = intersection({std::lround(first.x), std::lround(first.y), std::lround(end.x - first.x),
                                std::lround(end.y - first.y)},
                               {0, 0, photo.grey.cols(), photo.grey.rows()});
  photo.grey = photo.grey.block(box.y, box.x, box.height, box.width).eval();
  photo.points = Similarity{{-static_cast<double>(box.x), -static_cast<double>(box.y)}}(photo.points);
}

/// The head turns by up to 17 degrees to the side, and 14 up or down.
inline void turn(MarkedPhoto& photo, Random& random) {
  const Point angles{random.uniform(-0.3, 0.3), random.uniform(-0.25, 0.25)};
  const std::vector<double> heights = detail::heights(photo);
  for (std::size_t i = 0; i < heights.size(); ++i) photo.points[i] = photo.points[i] + heights[i] * angles;
  const Plane<float> relief = detail::spread(photo, heights);
  const Plane<float> before = photo.grey;
  detail::for_each_pixel(photo.grey, [&](Point pixel, float& level) {
    const auto height = static_cast<double>(relief(static_cast<Index>(pixel.y), static_cast<Index>(pixel.x)));
    const Point from = pixel - height * angles - Point{0.5, 0.5};
    const double x = std::clamp(from.x, 0.0, static_cast<double>(before.cols()) - 1.001);
    const double y = std::clamp(from.y, 0.0, static_cast<double>(before.rows()) - 1.001);
    const float* const corner = &before(static_cast<Index>(y), static_cast<Index>(x));
    const auto across = [share = static_cast<float>(x - std::floor(x))](const float* left) {
      return left[0] + share * (left[1] - left[0]);
    };
    level = std::lerp(across(corner), across(corner + before.cols()), static_cast<float>(y - std::floor(y)));
  });
}

/// One of the degradations.
using Change = void (*)(MarkedPhoto&, Random&);

/// Every degradation but `turn`.
inline constexpr std::array<Change, 17> all{
    blur,       defocus, smear,      shrink,         sharpen,  add_noise, compress, shade, relight,
    overexpose, retone,  add_frames, add_sunglasses, add_mask, occlude,   squeeze,  crop};

/// Those that draw something on the face.
inline constexpr std::array<Change, 3> worn{add_frames, add_sunglasses, add_mask};

}  // namespace degrade
}  // namespace lineament
