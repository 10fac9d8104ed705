// Finding faces by the colour of skin. It fails on some skin, under coloured light and on grey images.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <lineament/detect/detection.hpp>
#include <lineament/skin/built_in.hpp>

namespace lineament {

/// Patches of skin with the shape of a face, as in the local-mapping paper. Hands and wood can pass too.
/// A score is the share of the box that is skin.
struct SkinDetector {
  SkinModel skin = skin_model();  ///< Says which colours are skin.
  Index smallest = 24;            ///< The least width of a face, in pixels.

  [[nodiscard]] std::vector<Detection> detect(const ImageView& image,
                                              const Execution& /*policy*/ = {}) const {
    const Image mask = skin.mask(image);
    Image unvisited = mask;
    std::vector<Detection> faces;
    for (Index y = 0; y < mask.size().height; ++y) {
      for (Index x = 0; x < mask.size().width; ++x) {
        if (unvisited.row(y)[x] == 0) continue;
        Box box = erase_patch(unvisited, x, y);
        if (box.width < smallest || 5 * box.height < 4 * box.width) continue;
        box.height = std::min(box.height, box.width * 5 / 4);  // the rest is neck
        const double filled = to_grey<double>(mask.view().crop(box)).mean();
        if (filled > 0.4) faces.push_back({box, filled});
      }
    }
    return suppress(std::move(faces), same_face);
  }

 private:
  /// Blackens the white pixels that are joined to this one, a run at a time, and returns their bounds.
  static Box erase_patch(Image& mask, Index first_x, Index first_y) {
    const auto [width, height] = mask.size();
    Index left = first_x;
    Index right = first_x;
    Index bottom = first_y;
    for (std::vector<std::pair<Index, Index>> seeds{{first_x, first_y}}; !seeds.empty();) {
      auto [x, y] = seeds.back();
      seeds.pop_back();
      std::uint8_t* const row = mask.row(y);
      if (row[x] == 0) continue;
      while (x > 0 && row[x - 1] != 0) --x;
      const Index end = std::find(row + x, row + width, 0) - row;
      std::fill(row + x, row + end, 0);
      left = std::min(left, x);
      right = std::max(right, end);
      bottom = std::max(bottom, y + 1);
      for (const Index next : {y - 1, y + 1}) {
        for (Index i = x; i < end && next >= 0 && next < height; ++i) {
          if (mask.row(next)[i] != 0 && (i == x || mask.row(next)[i - 1] == 0)) seeds.emplace_back(i, next);
        }
      }
    }
    return {left, first_y, right - left, bottom - first_y};
  }
};

/// Another detector's faces, less those with too little skin in their box. A face without colour stays.
template <Detector Detect>
struct SkinFiltered {
  Detect detector;                ///< Finds the faces.
  SkinModel skin = skin_model();  ///< Says which colours are skin.
  double least_share = 0.15;      ///< Of a face's box.

  [[nodiscard]] std::vector<Detection> detect(const ImageView& image, const Execution& policy = {}) const {
    std::vector<Detection> faces = detector.detect(image, policy);
    std::erase_if(faces, [&](const Detection& face) {
      const ImageView crop = image.crop(face.box);
      return !is_grey(crop) && static_cast<double>(skin.pixels(crop).mean()) < least_share;
    });
    return faces;
  }

 private:
  /// Grey is often stored as colour.
  static bool is_grey(const ImageView& image) {
    const Image rgb = to_rgb(image);
    for (const std::uint8_t* pixel = rgb.row(0); pixel != rgb.row(0) + 3 * rgb.size().area(); pixel += 3) {
      if (std::max({pixel[0], pixel[1], pixel[2]}) - std::min({pixel[0], pixel[1], pixel[2]}) > 4)
        return false;
    }
    return true;
  }
};

template <class Detect, class... Options>
SkinFiltered(Detect, Options...) -> SkinFiltered<Detect>;

}  // namespace lineament
