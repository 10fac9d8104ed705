// PNG, through libpng. Samples are taken as stored: gamma and alpha are ignored.
#pragma once

#include <array>
#include <csetjmp>
#include <cstddef>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

#include <png.h>

#include <lineament/image/view.hpp>
#include <lineament/io/exif.hpp>

namespace lineament::detail {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        state_(
            png_create_read_struct(PNG_LIBPNG_VER_STRING, this, &stop, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(state_)) {}

  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&state_, &info_, nullptr); }

  Image read() {
    if (info_ == nullptr) throw std::bad_alloc();
    int passes = 0;
    guarded([&] {
      png_set_read_fn(state_, this, &supply);
      png_read_info(state_, info_);
      png_set_expand(state_);
      png_set_scale_16(state_);
      png_set_strip_alpha(state_);
      passes = png_set_interlace_handling(state_);
      png_read_update_info(state_, info_);
    });
    Image image({static_cast<Index>(png_get_image_width(state_, info_)),
                 static_cast<Index>(png_get_image_height(state_, info_))},
                png_get_channels(state_, info_) == 1 ? PixelFormat::grey8 : PixelFormat::rgb8);
    guarded([&] {
      for (int pass = 0; pass < passes; ++pass) {
        for (Index y = 0; y < image.size().height; ++y) png_read_row(state_, image.row(y), nullptr);
      }
      png_read_end(state_, info_);
    });

    png_uint_32 length = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(state_, info_, &length, &exif) == 0) return image;
    return apply_exif(std::move(image), {reinterpret_cast<const char*>(exif), length});
  }

 private:
  /// libpng's errors jump back here, so `calls` must make nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(state_)) != 0) fail("cannot decode the PNG: ", message_.data());
    calls();
  }

  [[noreturn]] static void stop(png_structp state, png_const_charp message) {
    auto& kept = static_cast<PngReader*>(png_get_error_ptr(state))->message_;
    std::string_view(message).copy(kept.data(), kept.size() - 1);
    png_longjmp(state, 1);
  }

  static void supply(png_structp state, png_bytep to, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(state))->rest_;
    if (count > rest.size()) png_error(state, "the image is cut short");
    std::memcpy(to, rest.data(), count);
    rest.remove_prefix(count);
  }

  std::array<char, 200> message_{};
  std::string_view rest_;
  png_structp state_;
  png_infop info_;
};

inline Image decode_png(std::string_view bytes) { return PngReader(bytes).read(); }

}  // namespace lineament::detail
