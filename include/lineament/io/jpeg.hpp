// JPEG, through libjpeg.
#pragma once

#include <algorithm>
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
      jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes_.data()),
                   static_cast<unsigned long>(bytes_.size()));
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
    require(!lacks_end_ || has_every_scan(), "cannot decode the JPEG: it is cut short");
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
    if (reader.lacks_end_) state->err->msg_code = JWRN_JPEG_EOF;  // the cause of whatever followed
    state->err->format_message(state, reader.message_.data());
    std::longjmp(reader.landing_, 1);
  }

  /// For a cut or corrupt file libjpeg only warns, and makes up the rest. A few warnings are harmless. The
  /// file's end is one: if pixels are missing there, another warning follows, or a scan is missing.
  static void stop_if_pixels_are_lost(j_common_ptr state, int level) {
    auto& reader = *static_cast<JpegReader*>(state->client_data);
    const int code = state->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL)
      return;
    const bool in_pixels = reader.state_.output_width > 0;
    if (code == JWRN_JPEG_EOF && in_pixels && !reader.state_.arith_code) {
      reader.lacks_end_ = true;
    } else if (code != JWRN_EXTRANEOUS_DATA || (in_pixels && !is_padded_before(state->err->msg_parm.i[1]))) {
      stop(state);
    }
  }

  /// Cameras put spare bytes before these markers.
  static bool is_padded_before(int marker) {
    return marker == JPEG_EOI || (marker >= JPEG_RST0 && marker <= JPEG_RST0 + 7);
  }

  /// A channel gets its table with its first scan, and progressive scans count down to the last bit.
  [[nodiscard]] bool has_every_scan() const {
    for (int channel = 0; channel < state_.num_components; ++channel) {
      if (state_.comp_info[channel].quant_table == nullptr) return false;
      if (state_.progressive_mode && std::ranges::count(state_.coef_bits[channel], 0) < DCTSIZE2)
        return false;
    }
    return true;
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
  bool lacks_end_ = false;
  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf landing_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
};

inline Image decode_jpeg(std::string_view bytes) { return JpegReader(bytes).read(); }

}  // namespace lineament::detail
