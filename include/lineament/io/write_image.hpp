// Writing an image as PNG or PGM.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <png.h>

#include <lineament/core/text.hpp>
#include <lineament/io/netpbm.hpp>
#include <lineament/serial/paths.hpp>
#include <lineament/serial/replace_file.hpp>

namespace lineament {

namespace detail {

/// A whole chunk of text, with its length and CRC, and where it stands: after the signature and the header.
inline constexpr std::string_view png_mark{"\0\0\0\x12tEXtSoftware\0lineament\x5E\x72\x78\x93", 30};
inline constexpr std::size_t png_mark_offset = 33;

}  // namespace detail

/// 8-bit RGB for an image in that format, and 8-bit grey for any other.
inline std::string encode_png(const ImageView& view) {
  const bool colour = view.format() == PixelFormat::rgb8;
  const Image image = colour ? Image(view) : to_image(to_grey(view));
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = static_cast<png_uint_32>(view.size().width);
  header.height = static_cast<png_uint_32>(view.size().height);
  header.format = colour ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
  header.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  detail::require<FileError>(
      png_image_write_to_memory(&header, bytes.data(), &size, 0, image.row(0), 0, nullptr) != 0,
      "cannot encode the PNG: ", header.message);
  bytes.resize(size);
  return bytes.insert(detail::png_mark_offset, detail::png_mark);
}

/// The extension, .png or .pgm, chooses the format. A file of that name is replaced, whole or not at all.
inline void write_image(const std::filesystem::path& path, const ImageView& image) {
  const std::string extension = detail::lower_case(utf8_of(path.extension()));
  detail::require(detail::is_one_of(extension, {".png", ".pgm"}),
                  "expected a name that ends in .png or .pgm, got ", utf8_of(path));
  detail::write_file(path, extension == ".png" ? encode_png(image) : encode_pgm(image));
}

/// Whether `write_image` would lose nothing of anybody's: there is no such file, or it is a PNG that
/// lineament wrote, or it is this very image as a PGM, which has no room for a mark.
inline bool may_replace(const std::filesystem::path& path, const ImageView& image) {
  std::error_code unknown;
  if (!std::filesystem::exists(path, unknown)) return true;
  if (detail::has_at(path, detail::png_mark_offset, detail::png_mark)) return true;
  const std::string pgm = encode_pgm(image);
  return std::filesystem::file_size(path, unknown) == pgm.size() && detail::has_at(path, 0, pgm);
}

}  // namespace lineament
