// Boxes and names, drawn over a photo.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <stb_easy_font.h>

#include <lineament/core/text.hpp>
#include <lineament/image/colour.hpp>
#include <lineament/image/geometry.hpp>
#include <lineament/io/names.hpp>

namespace lineament {

/// A box to draw, with its label.
struct Annotation {
  Box box;              ///< In the image's pixels.
  std::string label{};  ///< May be empty.
  bool known = true;    // green if so, and amber if not
};

namespace detail {

/// The font has only ASCII. Latin letters lose their accents, and other scripts give nothing.
inline std::optional<std::string> in_ascii(std::string_view label) {
  constexpr std::u32string_view whole_letters =
      U"\u00C6\u00D0\u00D8\u00DE\u00DF\u00E6\u00F0\u00F8\u00FE\u0110\u0111\u0126\u0127"
      U"\u0131\u0138\u0141\u0142\u014A\u014B\u0152\u0153\u0166\u0167";  // which Unicode does not take apart
  constexpr std::string_view nearest = "ADOPsadopDdHhikLlNnOoTt";
  const std::string spelled = mapped(name_key(label), UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
  std::string ascii;
  for (std::string_view text = spelled; !text.empty();) {
    const char32_t code = take_character(text).value_or(0);
    const bool plain = code >= ' ' && code <= '~';
    const std::size_t letter = whole_letters.find(code);
    if (!plain && letter == std::u32string_view::npos) return std::nullopt;
    ascii += plain ? static_cast<char>(code) : nearest[letter];
  }
  return ascii;
}

inline void paint(Image& rgb, Box box, std::array<std::uint8_t, 3> colour) {
  const Box seen = intersection(box, bounds_of(rgb));
  for (Index y = seen.y; y < seen.y + seen.height; ++y) {
    for (Index x = seen.x; x < seen.x + seen.width; ++x) std::ranges::copy(colour, rgb.row(y) + 3 * x);
  }
}

/// In black, with strokes `pen` pixels wide.
inline void write_text(Image& rgb, Index left, Index top, std::string text, Index pen) {
  struct Vertex {
    float x, y, z;
    std::uint32_t colour;
  };
  std::vector<std::array<Vertex, 4>> strokes(16 * text.size() + 1);
  strokes.resize(to_size(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                             static_cast<int>(std::span(strokes).size_bytes()))));
  const auto pixels = [pen](float units) { return pen * static_cast<Index>(units); };
  for (const auto& corners : strokes) {
    paint(rgb,
          {left + pixels(corners[0].x), top + pixels(corners[0].y), pixels(corners[2].x - corners[0].x),
           pixels(corners[2].y - corners[0].y)},
          {0, 0, 0});
  }
}

}  // namespace detail

/// A copy in RGB. A label in a script that the font lacks is drawn as the face's number, "#1" for the first.
inline Image annotate(const ImageView& photo, std::span<const Annotation> annotations) {
  Image rgb = to_rgb(photo);
  Index number = 0;
  for (const auto& [box, label, known] : annotations) {
    const auto colour =
        known ? std::array<std::uint8_t, 3>{64, 224, 96} : std::array<std::uint8_t, 3>{255, 176, 32};
    const Index pen =
        std::max<Index>({1, box.width / 80, std::max(rgb.size().width, rgb.size().height) / 800});
    const Index line = pen + 1;
    for (const Index y : {box.y, box.y + box.height - line})
      detail::paint(rgb, {box.x, y, box.width, line}, colour);
    for (const Index x : {box.x, box.x + box.width - line})
      detail::paint(rgb, {x, box.y, line, box.height}, colour);

    ++number;
    std::string text = detail::in_ascii(label).value_or(detail::text('#', number));
    if (text.empty()) continue;
    const Size tab{pen * (stb_easy_font_width(text.data()) + 3), 12 * pen};
    const Index left = std::max<Index>(std::min(box.x, rgb.size().width - tab.width), 0);
    const Index top = std::max<Index>(box.y - tab.height, 0);
    detail::paint(rgb, {left, top, tab.width, tab.height}, colour);
    detail::write_text(rgb, left + 2 * pen, top + 2 * pen, text, pen);
  }
  return rgb;
}

}  // namespace lineament
