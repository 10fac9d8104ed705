// HEIC and AVIF (the primary image), through libheif. The container says how to turn the image, and libheif
// does so. Its EXIF orientation only repeats that, and must not be applied again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>

#include <libheif/heif.h>

#include <lineament/image/view.hpp>

namespace lineament::detail {

inline Image decode_heif(std::string_view bytes) {
  const auto check = [](const heif_error& error) {
    require(error.code == heif_error_Ok, "cannot decode the HEIC or AVIF image: ", error.message);
  };
#if LIBHEIF_HAVE_VERSION(1, 13, 0)
  [[maybe_unused]] static const heif_error started = heif_init(nullptr);  // once, whichever thread is first
#endif
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> file(heif_context_alloc(),
                                                                         &heif_context_free);
  if (!file) throw std::bad_alloc();
  check(heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr));

  heif_image_handle* found = nullptr;
  check(heif_context_get_primary_image_handle(file.get(), &found));
  const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> primary(
      found, &heif_image_handle_release);
  const Size stated{heif_image_handle_get_ispe_width(found), heif_image_handle_get_ispe_height(found)};
  require_image_size(stated);
  // A grid of tiles, as phones write, states its size a second time.
  constexpr Index padding = 1024;
  heif_context_set_maximum_image_size_limit(
      file.get(), static_cast<int>(std::max(stated.width, stated.height) + padding));

  const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
      heif_decoding_options_alloc(), &heif_decoding_options_free);
  options->convert_hdr_to_8bit = 1;
  heif_image* decoded = nullptr;
  const heif_error error =
      heif_decode_image(found, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGB, options.get());
  const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner(decoded, &heif_image_release);
  check(error);

  int stride = 0;
  const std::uint8_t* const pixels =
      heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  const Size size{heif_image_get_width(decoded, heif_channel_interleaved),
                  heif_image_get_height(decoded, heif_channel_interleaved)};
  return Image(ImageView(pixels, size, PixelFormat::rgb8, stride));
}

}  // namespace lineament::detail
