// Reading an image by its content, whatever the file is called.
#pragma once

#include <cstddef>
#include <filesystem>
#include <new>
#include <span>
#include <string_view>

#include <lineament/io/gif_bmp.hpp>
#include <lineament/io/jpeg.hpp>
#include <lineament/io/netpbm.hpp>
#include <lineament/io/png.hpp>
#include <lineament/serial/files.hpp>

namespace lineament {

inline constexpr std::size_t max_image_file_bytes = std::size_t{1} << 30;

namespace detail {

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

}  // namespace detail

/// Gives 8-bit grey or RGB, turned upright by any EXIF orientation. A cut or corrupt image is an error.
inline Image decode_image(std::span<const std::byte> bytes) {
  try {
    return detail::require_readable(detail::as_text(bytes)).decode(detail::as_text(bytes));
  } catch (const InputError& error) {
    throw FileError(error.what());
  } catch (const std::bad_alloc&) {
    throw FileError("there is not enough memory to decode the image");
  }
}

inline Image read_image(const std::filesystem::path& path) {
  return detail::blaming(path.string(), [&] {
    return decode_image(detail::read_file(path, max_image_file_bytes, [](std::span<const std::byte> start) {
      detail::require_readable(detail::as_text(start));
    }));
  });
}

/// Whether a file is meant as an image. Its extension counts first, so that a damaged photo is reported and
/// not passed over, and then its content.
inline bool is_meant_as_image(const std::filesystem::path& path) {
  if (detail::is_one_of(detail::lower_case(path.extension().string()),
                        {".jpg", ".jpeg", ".png", ".gif", ".bmp", ".pbm", ".pgm", ".ppm", ".pnm", ".pam",
                         ".jp2", ".jxl", ".tga"})) {
    return true;
  }
  return std::filesystem::is_regular_file(path) && detail::blaming(path.string(), [&] {
           std::ifstream in = detail::open_file(path);
           return !detail::sniff(detail::as_text(detail::read_start(in))).name.empty();
         });
}

}  // namespace lineament
