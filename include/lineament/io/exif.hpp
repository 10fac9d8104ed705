// The orientation that a camera records beside the pixels.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <libexif/exif-data.h>

#include <lineament/image/orientation.hpp>

namespace lineament::detail {

inline constexpr std::string_view exif_header{"Exif\0\0", 6};

/// `tags` may begin with `exif_header`. As in viewers, a missing or senseless tag leaves the image as stored.
inline Image apply_exif(Image stored, std::string_view tags) {
  const std::string block = std::string(tags.starts_with(exif_header) ? "" : exif_header).append(tags);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()),
                              static_cast<unsigned>(block.size())),
      &exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return stored;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return orientation >= 2 && orientation <= 8 ? upright(stored, orientation) : std::move(stored);
}

}  // namespace lineament::detail
