// Random pictures for a detector to learn from: each face and background as many cameras would show it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include <lineament/image/degrade.hpp>
#include <lineament/landmarks/locator.hpp>
#include <lineament/landmarks/training.hpp>

namespace lineament::detail {

/// With another focus, light, tone curve and noise. Faces and backgrounds get the same, or it would be a
/// clue.
inline Image with_camera_effects(Plane<float> scene, Random& random) {
  const auto sometimes = [&](double chance) { return random.uniform() < chance; };
  if (sometimes(0.25)) scene = Smooth{random.uniform(0.4, 1)}.filter(scene);
  if (sometimes(0.12)) scene = shadowed(std::move(scene), random);
  const double gamma = std::exp(0.35 * random.normal());
  const double harshness = sometimes(0.2) ? random.uniform(1, 4) : 1;
  const double pivot = std::pow(random.uniform(0.6, 1.1) * static_cast<double>(scene.mean()), gamma);
  const double gain = sometimes(0.3) ? random.uniform(0.1, 1) : 1;
  const double haze = sometimes(0.5) ? random.uniform(0, 1 - gain) : 0;
  const double noise = sometimes(0.3) ? gain * random.uniform(0, 0.08) : 0;

  std::array<double, 256> curve{};
  for (std::size_t level = 0; level < curve.size(); ++level)
    curve[level] =
        haze +
        gain * std::clamp(pivot + harshness * (std::pow(static_cast<double>(level) / 255, gamma) - pivot),
                          0.0, 1.0);
  const Image levels = to_image(scene);
  for (Index i = 0; i < scene.size(); ++i)
    scene(i) = static_cast<float>(curve[levels.row(0)[i]] + (noise > 0 ? random.uniform(-noise, noise) : 0));
  return to_image(scene);
}

/// Lit from one side, above or below, as a ball with a nose and two eye sockets would be.
inline void relight(Plane<float>& scene, const Similarity& pose, Random& random) {
  const auto depth = [](Point at) {
    const auto bump = [](double x, double y) { return std::exp(-x * x - y * y); };
    return 0.6 * bump(at.x / 0.55, at.y / 1.0) +
           0.13 * bump(at.x / 0.1, (at.y - 0.08) / (at.y < 0.08 ? 0.2 : 0.07)) -
           0.05 * bump((std::abs(at.x) - 0.2) / 0.13, (at.y + 0.17) / 0.09);
  };
  const Point light{random.uniform(-1, 1), random.uniform(-0.7, 0.4)};
  const double frontal = random.uniform(0, 0.5);
  const double ambient = random.uniform(0.03, 0.3);
  const Similarity back = pose.inverse();
  for (Index y = 0; y < scene.rows(); ++y) {
    for (Index x = 0; x < scene.cols(); ++x) {
      const Point at = back(Point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5});
      const double facing = frontal + (depth(at) - depth(at + 0.02 * light)) / 0.02;
      scene(y, x) *= static_cast<float>(std::min(ambient + std::max(facing, 0.0), 1.2));
    }
  }
}

/// The face at 20 to 56 pixels, tilted by up to 24 degrees, and now and then at the edge or partly hidden.
inline MarkedFace augmented(const MarkedFace& face, const Similarity& pose, Random random) {
  const double side = 20 * std::exp2(random.uniform(0, 1.5));
  const double tilt = random.uniform(-0.42, 0.42) * (random.below(2) == 0 ? 1 : 0.35);
  const auto reach = [&] { return side * (random.below(16) == 0 ? random.uniform(0.4, 0.6) : 1.0); };
  const Point before{reach(), reach()};
  const Size size{std::lround(before.x + reach()), std::lround(before.y + reach())};
  const Similarity shown = Similarity::of(before, side, tilt);
  const Similarity back = pose * shown.inverse();
  Plane<float> scene = Cutout(face.image, bounds_of(face.image), 1.2 * side / pose.scale())
                           .view(back * Similarity{centre_of(size)}, size);
  if (random.below(6) == 0) relight(scene, shown, random);
  if (random.below(8) == 0) {
    const Point place{random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5)};
    const Box cover = intersection(box_of(shown * Similarity::of(place, random.uniform(0.15, 0.4))),
                                   {0, 0, size.width, size.height});
    if (cover.area() > 0)
      scene.block(cover.y, cover.x, cover.height, cover.width)
          .setConstant(static_cast<float>(random.uniform()));
  }
  return {with_camera_effects(std::move(scene), random), box_of(shown), back.inverse()(face.points)};
}

/// A square of the image around `centre`, zoomed and turned.
inline Plane<float> tile_of(const ImageView& image, Point centre, double zoom, double angle, Index side) {
  const Similarity place = Similarity::of(centre, 1 / zoom, angle);
  return Cutout(image, box_of(place * Similarity::of({}, 1.42 * static_cast<double>(side))), zoom)
      .view(place, {side, side});
}

/// Any part of a background, at any angle, and perhaps mirrored or as a negative.
inline Image background_patch(const ImageView& background, Random& random) {
  const double zoom = std::exp2(random.uniform(-0.7, 1.2));
  const auto width = static_cast<double>(background.size().width);
  const auto height = static_cast<double>(background.size().height);
  const double side = std::clamp(zoom * std::min(width, height), 32.0, 256.0);
  const auto within = [&](double length) {
    return length / 2 + std::max(length - side / zoom, 0.0) * random.uniform(-0.5, 0.5);
  };
  const Point centre{within(width), within(height)};
  const double quarters = static_cast<double>(random.below(4));
  const double angle = std::numbers::pi / 2 * (quarters + (random.below(2) == 0 ? 0 : random.uniform()));
  Plane<float> tile = tile_of(background, centre, zoom, angle, std::lround(side));
  if (random.below(2) == 0) tile.rowwise().reverseInPlace();
  if (random.below(4) == 0) tile = 1 - tile.array();
  return with_camera_effects(std::move(tile), random);
}

/// A face far from upright, for the hair, skin and clothes that backgrounds lack.
inline Image background_patch(const MarkedFace& face, Random& random) {
  const Similarity pose = pose_of(face.box);
  const double zoom = random.uniform(40, 160) / pose.scale();
  const double side = std::clamp(zoom * static_cast<double>(face.image.size().width), 32.0, 256.0);
  return with_camera_effects(
      tile_of(face.image, pose.origin, zoom, std::numbers::pi * random.uniform(0.5, 1.5), std::lround(side)),
      random);
}

}  // namespace lineament::detail
