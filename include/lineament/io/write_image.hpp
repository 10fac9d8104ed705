// Writing an image as PNG or PGM.
#pragma once

#include <filesystem>
#include <string>

#include <png.h>

#include <lineament/core/text.hpp>
#include <lineament/io/netpbm.hpp>
#include <lineament/serial/files.hpp>

namespace lineament {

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
  return bytes;
}

/// The extension, .png or .pgm, chooses the format. A file of that name is replaced.
inline void write_image(const std::filesystem::path& path, const ImageView& image) {
  const std::string extension = detail::lower_case(path.extension().string());
  detail::require(detail::is_one_of(extension, {".png", ".pgm"}),
                  "expected a name that ends in .png or .pgm, got ", path.string());
  detail::write_file(path, extension == ".png" ? encode_png(image) : encode_pgm(image));
}

}  // namespace lineament
