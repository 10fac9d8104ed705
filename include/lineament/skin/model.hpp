// Skin by its colour: one mixture of Gaussians in CMYK for skin, and one for everything else.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <lineament/cluster/mixture.hpp>
#include <lineament/image/colour.hpp>
#include <lineament/image/smooth.hpp>

namespace lineament {

/// Red, green and blue.
using Rgb = std::array<std::uint8_t, 3>;

/// A column of cyan, magenta, yellow and black, from 0 to 1, for each colour.
inline Matrix<float> to_cmyk(std::span<const Rgb> colours) {
  Matrix<float> inks(4, std::ssize(colours));
  float* next = inks.data();
  for (const Rgb& colour : colours) {
    const float light = std::ranges::max(colour);
    for (const float channel : colour) *next++ = (light - channel) / std::max(light, 1.0F);
    *next++ = 1 - light / 255;
  }
  return inks;
}

/// Tells the colours of skin from others.
class SkinModel {
 public:
  /// From a mixture in CMYK for each.
  SkinModel(Mixture<float> skin, Mixture<float> other) : skin_(std::move(skin)), other_(std::move(other)) {
    std::vector<Rgb> colours;
    const auto middle = [](int step) { return static_cast<std::uint8_t>(step % steps * width + width / 2); };
    for (int i = 0; i < steps * steps * steps; ++i)
      colours.push_back({middle(i / steps / steps), middle(i / steps), middle(i)});
    const Matrix<float> inks = to_cmyk(colours);
    table_ = (skin_.log_density(inks).array() > other_.log_density(inks).array()).cast<std::uint8_t>();
  }

  /// Whether the colour is likelier as skin than as anything else.
  [[nodiscard]] bool is_skin(Rgb colour) const {
    return table_[(colour[0] / width * steps + colour[1] / width) * steps + colour[2] / width] != 0;
  }

  /// 1 for each pixel with the colour of skin, and 0 for any other. The image must be in colour.
  [[nodiscard]] Plane<float> pixels(const ImageView& image) const {
    detail::require(has_colour(image.format()),
                    "expected an RGB or BGR image to find skin in, got a grey or camera format");
    const Image rgb = to_rgb(image);
    Plane<float> skin(image.size().height, image.size().width);
    const std::uint8_t* colour = rgb.row(0);
    for (Index i = 0; i < skin.size(); ++i, colour += 3)
      skin(i) = is_skin({colour[0], colour[1], colour[2]}) ? 1.0F : 0.0F;
    return skin;
  }

  /// White where most of the pixels around have the colour of skin, and black elsewhere.
  [[nodiscard]] Image mask(const ImageView& image) const {
    Plane<float> shares = Smooth{2}.filter(pixels(image));
    for (Index i = 0; i < shares.size(); ++i) shares(i) = shares(i) > 0.5F ? 1.0F : 0.0F;
    return to_image(shares);
  }

  void save(Writer& out) const { out.write(skin_, other_); }
  static SkinModel load(Reader& in) { return {in.read<Mixture<float>>(), in.read<Mixture<float>>()}; }

 private:
  /// Colours are looked up in a table with so many steps of each channel.
  static constexpr int steps = 32;
  static constexpr int width = 256 / steps;

  Mixture<float> skin_;
  Mixture<float> other_;
  Vector<std::uint8_t> table_;
};

}  // namespace lineament
