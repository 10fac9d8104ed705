// Telling the format of an image from its first bytes.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <lineament/io/gif_bmp.hpp>
#include <lineament/io/jpeg.hpp>
#include <lineament/io/netpbm.hpp>
#include <lineament/io/png.hpp>

namespace lineament::detail {

struct ImageFormat {
  std::string_view name;
  Image (*decode)(std::string_view) = nullptr;  // null for a format that is known but not read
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
  if (has(0, "RIFF") && has(8, "WEBP")) return {"WebP"};
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv)) return {"TIFF"};
  if (has(4, "ftyphei") || has(4, "ftypmif1")) return {"HEIC"};
  if (has(4, "ftypavi")) return {"AVIF"};
  return {};
}

inline ImageFormat require_readable(std::string_view start) {
  const ImageFormat format = sniff(start);
  const std::string_view other = start.empty() ? "an empty file" : "something else";
  require<FileError>(format.decode != nullptr, "expected a JPEG, PNG, GIF, BMP or Netpbm image, got ",
                     format.name.empty() ? other : format.name);
  return format;
}

}  // namespace lineament::detail
