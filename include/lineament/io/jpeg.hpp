// JPEG, through libjpeg.
#pragma once

#include <array>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <string_view>
#include <utility>

// jerror.h depends on jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <lineament/image/view.hpp>
#include <lineament/io/exif.hpp>

namespace lineament::detail {

class JpegReader {
 public:
  explicit JpegReader(std::string_view bytes) : bytes_(bytes) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = &stop;
    errors_.emit_message = &stop_if_pixels_are_lost;
  }

  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&state_); }

  Image read() {
    guarded([&] {
      jpeg_create_decompress(&state_);
      jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
      jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&state_, TRUE);
    });
    // libjpeg gives grey, RGB or, for four channels, CMYK.
    const int channels = state_.num_components;
    require(channels == 1 || channels == 3 || channels == 4, "expected 1, 3 or 4 channels, got ", channels);
    const PixelFormat colour = channels == 3 ? PixelFormat::rgb8 : PixelFormat::rgba8;
    Image image({static_cast<Index>(state_.image_width), static_cast<Index>(state_.image_height)},
                channels == 1 ? PixelFormat::grey8 : colour);
    guarded([&] {
      jpeg_start_decompress(&state_);
      while (state_.output_scanline < state_.output_height) {
        JSAMPROW row = image.row(static_cast<Index>(state_.output_scanline));
        jpeg_read_scanlines(&state_, &row, 1);
      }
    });
    if (channels == 4) image = from_inks(image);
    for (jpeg_saved_marker_ptr marker = state_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (block.starts_with(exif_header)) return apply_exif(std::move(image), block);
    }
    return image;
  }

 private:
  /// libjpeg's errors jump back here, so `calls` must make nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(landing_) != 0) fail("cannot decode the JPEG: ", message_.data());
    calls();
  }

  [[noreturn]] static void stop(j_common_ptr state) {
    auto& reader = *static_cast<JpegReader*>(state->client_data);
    state->err->format_message(state, reader.message_.data());
    std::longjmp(reader.landing_, 1);
  }

  /// For a cut or corrupt file libjpeg only warns, and makes up the rest. A few warnings are harmless.
  static void stop_if_pixels_are_lost(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    const bool before_pixels = static_cast<JpegReader*>(state->client_data)->state_.output_width == 0;
    const bool harmless =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
        (code == JWRN_EXTRANEOUS_DATA && (before_pixels || state->err->msg_parm.i[1] == JPEG_EOI));
    if (level < 0 && !harmless) stop(state);
  }

  /// CMYK is stored inverted, as Adobe's programs write it: 255 is no ink.
  static Image from_inks(const Image& inks) {
    Image image(inks.size(), PixelFormat::rgb8);
    const std::uint8_t* from = inks.row(0);
    std::uint8_t* to = image.row(0);
    for (Index pixel = 0; pixel < inks.size().area(); ++pixel, from += 4) {
      for (int channel = 0; channel < 3; ++channel)
        *to++ = static_cast<std::uint8_t>((from[channel] * from[3] + 127) / 255);
    }
    return image;
  }

  std::string_view bytes_;
  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf landing_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
};

inline Image decode_jpeg(std::string_view bytes) { return JpegReader(bytes).read(); }

}  // namespace lineament::detail
