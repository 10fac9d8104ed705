// WebP, through libwebp. An animation gives its first frame.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <webp/decode.h>
#include <webp/demux.h>

#include <lineament/image/view.hpp>
#include <lineament/io/exif.hpp>

namespace lineament::detail {

inline Image decode_webp(std::string_view bytes) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemux(&data), &WebPDemuxDelete);
  WebPIterator frame{};
  require(file && WebPDemuxGetFrame(file.get(), 1, &frame) != 0,
          "cannot decode the WebP: it is cut short or damaged");

  Image image({static_cast<Index>(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH)),
               static_cast<Index>(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT))},
              PixelFormat::rgb8);
  std::uint8_t* const end = image.row(0) + 3 * image.size().area();
  if (image.size() != Size{frame.width, frame.height}) std::fill(image.row(0), end, std::uint8_t{0});
  std::uint8_t* const corner = image.row(frame.y_offset) + 3 * Index{frame.x_offset};
  require(WebPDecodeRGBInto(frame.fragment.bytes, frame.fragment.size, corner, to_size(end - corner),
                            static_cast<int>(image.view().stride())) != nullptr,
          "cannot decode the WebP: it is damaged");

  WebPChunkIterator exif{};
  if (WebPDemuxGetChunk(file.get(), "EXIF", 1, &exif) == 0) return image;
  return apply_exif(std::move(image), {reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
}

}  // namespace lineament::detail
