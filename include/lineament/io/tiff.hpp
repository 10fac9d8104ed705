// TIFF (the first page), through libtiff 4.5 or later, which can keep a file's errors from the host's
// handlers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include <tiffio.h>

#include <lineament/image/orientation.hpp>

namespace lineament::detail {

class TiffReader {
 public:
  explicit TiffReader(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   &TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), std::numeric_limits<std::int32_t>::max());
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), &keep_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), &keep_if_pixels_are_lost, this);
    file_.reset(TIFFClientOpenExt(
        "file", "rm", this, &supply, &supply, &seek, [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return of(self).bytes_.size(); }, nullptr, nullptr, options.get()));
    check(file_ != nullptr);
    message_ = {};  // tags that cannot be read do no harm
  }

  TiffReader(const TiffReader&) = delete;
  TiffReader& operator=(const TiffReader&) = delete;

  Image read() {
    require(
        (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0,
        "cannot decode the TIFF: it begins with a thumbnail, as a camera's raw file does: export it as JPEG");
    const Size size{static_cast<Index>(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
                    static_cast<Index>(field<std::uint32_t>(TIFFTAG_IMAGELENGTH))};
    require_image_size(size);
    const std::uint64_t block =
        TIFFIsTiled(file_.get()) ? TIFFTileSize64(file_.get()) : TIFFStripSize64(file_.get());
    require(block <= (1 << 24) + 16 * static_cast<std::uint64_t>(size.area()),
            "cannot decode the TIFF: its tiles or samples are far larger than the image");

    const int orientation = field<std::uint16_t>(TIFFTAG_ORIENTATION);
    Image image = stored_pixels(size);
    return orientation >= 2 && orientation <= 8 ? upright(image, orientation) : std::move(image);
  }

 private:
  static TiffReader& of(void* self) { return *static_cast<TiffReader*>(self); }

  Image stored_pixels(Size size) {
    ignore_alpha();
    TIFFRGBAImage decoder{};
    check(TIFFRGBAImageBegin(&decoder, file_.get(), /*stop_on_error=*/1, message_.data()) != 0);
    const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&decoder, &TIFFRGBAImageEnd);
    decoder.req_orientation = decoder.orientation;  // left to libtiff, it would flip but not turn
    Plane<std::uint32_t> raster(size.height, size.width);
    check(TIFFRGBAImageGet(&decoder, raster.data(), decoder.width, decoder.height) != 0 &&
          message_[0] == '\0');

    const bool grey =
        decoder.photometric == PHOTOMETRIC_MINISBLACK || decoder.photometric == PHOTOMETRIC_MINISWHITE;
    Image image(size, grey ? PixelFormat::grey8 : PixelFormat::rgb8);
    std::uint8_t* to = image.row(0);
    for (const std::uint32_t pixel : std::span(raster.data(), to_size(raster.size()))) {
      for (int shift = 0; shift < (grey ? 8 : 24); shift += 8)
        *to++ = static_cast<std::uint8_t>(pixel >> shift);
    }
    return image;
  }

  /// libtiff multiplies colours by their alpha, unless it is told that this has been done.
  void ignore_alpha() const {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    const std::uint16_t done = EXTRASAMPLE_ASSOCALPHA;
    if (TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count == 1)
      TIFFSetField(file_.get(), TIFFTAG_EXTRASAMPLES, 1, &done);
  }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const {
    T value = 0;
    TIFFGetField(file_.get(), tag, &value);
    return value;
  }

  void check(bool succeeded) const {
    require(succeeded, "cannot decode the TIFF: ", message_[0] == '\0' ? "it is damaged" : message_.data());
  }

  static int keep_error(TIFF* /*file*/, void* self, const char* /*part*/, const char* format,
                        va_list values) {
    auto& message = of(self).message_;
    if (message[0] == '\0') std::vsnprintf(message.data(), message.size(), format, values);
    return 1;
  }

  /// For a corrupt JPEG inside, there is only a warning.
  static int keep_if_pixels_are_lost(TIFF* file, void* self, const char* part, const char* format,
                                     va_list values) {
    return part != nullptr && std::string_view(part) == "JPEGLib"
               ? keep_error(file, self, part, format, values)
               : 1;
  }

  static tmsize_t supply(thandle_t self, void* to, tmsize_t count) {
    TiffReader& reader = of(self);
    const auto first = static_cast<std::size_t>(std::min<toff_t>(reader.position_, reader.bytes_.size()));
    const std::size_t copied =
        reader.bytes_.copy(static_cast<char*>(to), static_cast<std::size_t>(count), first);
    reader.position_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t self, toff_t offset, int origin) {
    TiffReader& reader = of(self);
    if (origin == SEEK_CUR) offset += reader.position_;
    if (origin == SEEK_END) offset += reader.bytes_.size();
    return reader.position_ = offset;
  }

  std::string_view bytes_;
  toff_t position_ = 0;
  std::array<char, 1024> message_{};  // the length that TIFFRGBAImageBegin needs
  std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, &TIFFClose};
};

inline Image decode_tiff(std::string_view bytes) { return TiffReader(bytes).read(); }

}  // namespace lineament::detail
