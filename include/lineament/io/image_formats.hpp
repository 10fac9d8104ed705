// Telling the format of an image from its first bytes.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <lineament/io/gif_bmp.hpp>
#include <lineament/io/jpeg.hpp>
#include <lineament/io/netpbm.hpp>
#include <lineament/io/png.hpp>

// The target lineament::io defines these for the libraries that it finds.
#if defined(LINEAMENT_WITH_HEIF)
#include <lineament/io/heif.hpp>
#endif
#if defined(LINEAMENT_WITH_TIFF)
#include <lineament/io/tiff.hpp>
#endif
#if defined(LINEAMENT_WITH_WEBP)
#include <lineament/io/webp.hpp>
#endif

namespace lineament::detail {

using Decoder = Image (*)(std::string_view);

#if !defined(LINEAMENT_WITH_HEIF)
inline constexpr Decoder decode_heif = nullptr;
#endif
#if !defined(LINEAMENT_WITH_TIFF)
inline constexpr Decoder decode_tiff = nullptr;
#endif
#if !defined(LINEAMENT_WITH_WEBP)
inline constexpr Decoder decode_webp = nullptr;
#endif

struct ImageFormat {
  std::string_view name;
  Decoder decode = nullptr;  // null if the library is missing
  std::string_view library{};
};

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The name is empty if the bytes begin no image that we know of.
inline ImageFormat sniff(std::string_view start) {
  using namespace std::string_view_literals;
  const auto has = [start](std::size_t offset, std::string_view signature) {
    return start.size() >= offset && start.substr(offset).starts_with(signature);
  };
  if (has(0, "\xFF\xD8\xFF")) return {"JPEG", &decode_jpeg};
  if (has(0, "\x89PNG")) return {"PNG", &decode_png};
  if (has(0, "GIF87a") || has(0, "GIF89a")) return {"GIF", &decode_gif_or_bmp};
  if (has(0, "BM") && has(15, "\0"sv)) return {"BMP", &decode_gif_or_bmp};
  if (start.size() > 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7' &&
      " \t\r\n#"sv.find(start[2]) != std::string_view::npos) {
    return {"Netpbm", &decode_netpbm};
  }
  if (has(0, "RIFF") && has(8, "WEBP")) return {"WebP", decode_webp, "libwebp"};
  for (const std::string_view signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (has(0, signature)) return {"TIFF", decode_tiff, "libtiff 4.5"};
  }
  if (has(4, "ftypavi")) return {"AVIF", decode_heif, "libheif"};
  if (has(4, "ftyphei") || has(4, "ftypmif1")) return {"HEIC", decode_heif, "libheif"};
  return {};
}

inline ImageFormat require_readable(std::string_view start) {
  const ImageFormat format = sniff(start);
  require<FileError>(!format.name.empty(),
                     "expected a JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF, BMP or Netpbm image, got ",
                     start.empty() ? "an empty file" : "something else");
  require<FileError>(format.decode != nullptr, "reading ", format.name, " needs ", format.library,
                     ", which this program was built without");
  return format;
}

}  // namespace lineament::detail
