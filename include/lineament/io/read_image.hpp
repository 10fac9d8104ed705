// Reading an image by its content, whatever the file is called.
#pragma once

#include <cstddef>
#include <filesystem>
#include <new>
#include <span>
#include <string_view>

#include <lineament/core/linkage.hpp>
#include <lineament/image/view.hpp>
#include <lineament/serial/paths.hpp>

#if LINEAMENT_DEFINITIONS
#include <lineament/core/text.hpp>
#include <lineament/io/image_formats.hpp>
#include <lineament/serial/files.hpp>
#endif

namespace lineament {

/// The largest file that is read.
inline constexpr std::size_t max_image_file_bytes = std::size_t{1} << 30;

/// Gives 8-bit grey or RGB, turned upright by any EXIF orientation. Throws `FileError` for a cut or corrupt
/// image.
LINEAMENT_FUNCTION Image decode_image(std::span<const std::byte> bytes);

/// Likewise, from a file. Throws `FileError`, with the path, if it cannot be read or decoded.
LINEAMENT_FUNCTION Image read_image(const std::filesystem::path& path);

/// Whether a file is meant as an image. Its extension counts first, so that a damaged photo is reported and
/// not passed over, and then its content.
LINEAMENT_FUNCTION bool is_meant_as_image(const std::filesystem::path& path);

#if LINEAMENT_DEFINITIONS
Image decode_image(std::span<const std::byte> bytes) {
  try {
    return detail::require_readable(detail::as_text(bytes)).decode(detail::as_text(bytes));
  } catch (const InputError& error) {
    throw FileError(error.what());
  } catch (const std::bad_alloc&) {
    throw FileError("there is not enough memory to decode the image");
  }
}

Image read_image(const std::filesystem::path& path) {
  return detail::blaming(utf8_of(path), [&] {
    return decode_image(detail::read_file(path, max_image_file_bytes, [](std::span<const std::byte> start) {
      detail::require_readable(detail::as_text(start));
    }));
  });
}

bool is_meant_as_image(const std::filesystem::path& path) {
  if (detail::is_one_of(detail::lower_case(utf8_of(path.extension())),
                        {".jpg", ".jpeg", ".png", ".gif", ".bmp", ".pbm", ".pgm", ".ppm", ".pnm", ".pam",
                         ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".jp2", ".jxl", ".tga"})) {
    return true;
  }
  return std::filesystem::is_regular_file(path) && detail::blaming(utf8_of(path), [&] {
           std::ifstream in = detail::open_file(path);
           return !detail::sniff(detail::as_text(detail::read_start(in))).name.empty();
         });
}
#endif

}  // namespace lineament
