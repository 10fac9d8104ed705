// GIF (the first frame) and BMP, through stb_image.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string_view>

#include <lineament/image/view.hpp>
#include <lineament/io/stb.hpp>

namespace lineament::detail {

/// stb_image reads zeros past the end of its input, so the input itself has to notice a cut file.
struct StbInput {
  std::string_view rest;
  bool overrun = false;

  static StbInput& of(void* user) { return *static_cast<StbInput*>(user); }

  static int read(void* user, char* to, int count) {
    const std::size_t copied = of(user).rest.copy(to, static_cast<std::size_t>(count));
    of(user).rest.remove_prefix(copied);
    of(user).overrun = of(user).overrun || copied == 0;
    return static_cast<int>(copied);
  }

  static void skip(void* user, int count) {
    of(user).rest.remove_prefix(std::min(static_cast<std::size_t>(count), of(user).rest.size()));
  }

  static int at_end(void* user) { return static_cast<int>(of(user).rest.empty()); }

  static constexpr stb::stbi_io_callbacks callbacks{&read, &skip, &at_end};
};

inline Image decode_gif_or_bmp(std::string_view bytes) {
  const char* const kind = bytes.starts_with("BM") ? "BMP" : "GIF";
  int width = 0;
  int height = 0;
  StbInput header{bytes};
  if (stb::stbi_info_from_callbacks(&StbInput::callbacks, &header, &width, &height, nullptr) != 0) {
    const Size size{width, std::abs(Index{height})};
    require_image_size(size);
    require(bytes.starts_with("GIF") || size.area() / 8 <= std::ssize(bytes),
            "cannot decode the BMP: it is cut short, or run-length encoded");
  }

  StbInput input{bytes};
  const std::unique_ptr<stb::stbi_uc, decltype(&stb::stbi_image_free)> pixels(
      stb::stbi_load_from_callbacks(&StbInput::callbacks, &input, &width, &height, nullptr, 3),
      &stb::stbi_image_free);
  require(!input.overrun, "cannot decode the ", kind, ": the image is cut short");
  if (!pixels)
    fail("cannot decode the ", kind, ": ",
         stb::stbi_failure_reason() ? stb::stbi_failure_reason() : "it is damaged");
  return Image(ImageView(pixels.get(), {width, height}, PixelFormat::rgb8));
}

}  // namespace lineament::detail
