// Writes images in the forms that cameras and editors use, for the readers to read back.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <jpeglib.h>
#include <png.h>
#include <stb_image_write.h>

#include <lineament/image/view.hpp>

namespace encoders {

/// `space` says how to take the view's channels. An `orientation` above 0 adds an EXIF block.
inline std::string jpeg(const lineament::ImageView& image, J_COLOR_SPACE space, int orientation = 0,
                        bool progressive = false, unsigned restart_interval = 0) {
  jpeg_compress_struct state{};
  jpeg_error_mgr errors{};
  state.err = jpeg_std_error(&errors);
  jpeg_create_compress(&state);
  unsigned char* buffer = nullptr;
  unsigned long length = 0;
  jpeg_mem_dest(&state, &buffer, &length);
  state.image_width = static_cast<JDIMENSION>(image.size().width);
  state.image_height = static_cast<JDIMENSION>(image.size().height);
  state.input_components = static_cast<int>(bytes_per_pixel(image.format()));
  state.in_color_space = space;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, 100, TRUE);
  state.restart_interval = restart_interval;
  if (progressive) jpeg_simple_progression(&state);
  jpeg_start_compress(&state, TRUE);
  if (orientation > 0) {
    const std::vector<JOCTET> exif{
        'E', 'x', 'i', 'f', 0,    0, 'M', 'M', 0, 42, 0, 0, 0,
        8,   0,   1,   1,   0x12, 0, 3,   0,   0, 0,  1, 0, static_cast<JOCTET>(orientation),
        0,   0,   0,   0,   0,    0};
    jpeg_write_marker(&state, JPEG_APP0 + 1, exif.data(), static_cast<unsigned>(exif.size()));
  }
  lineament::Image copy(image);
  for (lineament::Index y = 0; y < image.size().height; ++y) {
    JSAMPROW row = copy.row(y);
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
  std::string bytes(buffer, buffer + length);
  std::free(buffer);
  return bytes;
}

/// `format` is one of libpng's PNG_FORMAT values. A palette has 256 entries.
inline std::string png(const void* pixels, lineament::Size size, png_uint_32 format,
                       const void* palette = nullptr) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(size.width);
  image.height = static_cast<png_uint_32>(size.height);
  image.format = format;
  image.colormap_entries = 256;
  std::string bytes(lineament::detail::to_size(10 * size.area() + 4096), '\0');
  png_alloc_size_t length = bytes.size();
  png_image_write_to_memory(&image, bytes.data(), &length, 0, pixels, 0, palette);
  return bytes.substr(0, length);
}

inline std::string bmp(const lineament::Image& rgb) {
  std::string bytes;
  const auto append = [](void* to, void* from, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(from), static_cast<std::size_t>(count));
  };
  stbi_write_bmp_to_func(append, &bytes, static_cast<int>(rgb.size().width),
                         static_cast<int>(rgb.size().height), 3, rgb.row(0));
  return bytes;
}

}  // namespace encoders
