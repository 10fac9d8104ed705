// The optional codecs, on the files in images/. Each shows the same picture, and most are stored on their
// side.
#include <lineament/image/grey.hpp>
#include <lineament/io/image_formats.hpp>
#include <lineament/io/read_image.hpp>

#include "support/checks.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace codecs_test {

using lm::Index;
using namespace std::string_literals;

TEST_SUITE_BEGIN("io");

namespace {

const std::filesystem::path images = LINEAMENT_KEPT_IMAGES;

lm::Image decode(const std::string& bytes) { return lm::decode_image(std::as_bytes(std::span(bytes))); }

/// Whether this build can read the file. If it cannot, the error has to name the library.
bool is_read(const std::string& bytes) {
  const lm::detail::ImageFormat format = lm::detail::sniff(bytes);
  if (format.decode == nullptr) CHECK_FAILS(FileError, std::string(format.library), decode(bytes));
  return format.decode != nullptr;
}

std::string with(std::string bytes, std::string_view mark, std::size_t offset, const std::string& changed) {
  return bytes.replace(bytes.find(mark) + offset, changed.size(), changed);
}

}  // namespace

TEST_CASE("WebP, TIFF, HEIC and AVIF come out upright and in colour, or the missing library is named") {
  const lm::Image expected = lm::read_image(images / "upright.png");
  for (const char* name : {"turned.webp", "animated.webp", "turned.tiff", "deep-alpha.tiff",
                           "tiled-jpeg.tiff", "turned.heic", "turned.avif"}) {
    const std::string bytes = content_of(images / name);
    CAPTURE(std::string(name));
    if (!is_read(bytes)) continue;
    const lm::Image image = decode(bytes);
    REQUIRE((image.size() == expected.size() && image.format() == lm::PixelFormat::rgb8));
    const Index count = 3 * image.size().area();
    Index error = 0;
    for (Index i = 0; i < count; ++i) error += std::abs(image.row(0)[i] - expected.row(0)[i]);
    CHECK(error < 4 * count);

    for (std::size_t length = 0; length < bytes.size() * 9 / 10; length += 23)
      CHECK_THROWS_AS(decode(bytes.substr(0, length)), lm::FileError);
    check_property(
        [&] {
          std::string damaged = bytes;
          lm::detail::at(damaged, any_from(0, std::ssize(bytes) - 1)) = static_cast<char>(any_from(0, 255));
          try {
            RC_ASSERT(decode(damaged).size().area() > 0);
          } catch (const lm::FileError& fault) {
            RC_ASSERT(*fault.what() != '\0');
          }
        },
        20);
  }
}

TEST_CASE("the limit on pixels holds before any is decoded") {
  const std::string width_tag = "\x00\x01\x03\x00\x01\x00\x00\x00"s;
  const std::string height_tag = "\x01\x01\x03\x00\x01\x00\x00\x00"s;
  for (const std::string& bytes :
       {with(content_of(images / "animated.webp"), "VP8X", 12, "\x1F\x4E\0\x1F\x4E\0"s),
        with(with(content_of(images / "turned.tiff"), width_tag, 8, "\x20\x4E"), height_tag, 8, "\x20\x4E"),
        with(content_of(images / "turned.heic"), "ispe", 8, "\0\0\x4E\x20\0\0\x4E\x20"s),
        with(content_of(images / "turned.avif"), "ispe", 8, "\0\0\x4E\x20\0\0\x4E\x20"s)}) {
    if (is_read(bytes)) CHECK_FAILS(FileError, "in all, got 20000x20000", decode(bytes));
  }
  const std::string tiled = content_of(images / "tiled-jpeg.tiff");
  const std::string huge_tiles =
      with(with(tiled, "\x42\x01\x03\x00"s, 8, "\x00\xF0"s), "\x43\x01\x03\x00"s, 8, "\x00\xF0"s);
  if (is_read(huge_tiles)) CHECK_FAILS(FileError, "far larger than the image", decode(huge_tiles));
}

TEST_CASE("a grid of tiles is read whole, and cannot claim more than its stated size") {
  const std::string grid = content_of(images / "grid.avif");
  if (!is_read(grid)) return;
  const lm::Image image = decode(grid);
  REQUIRE((image.size() == lm::Size{128, 192}));
  CHECK(image.row(191)[3 * 127 + 1] > 240);
  CHECK_FAILS(FileError, "exceeds the maximum",
              decode(with(grid, "\0\0\1\1\0\x80\0\xC0"s, 4, "\x4E\x20\x4E\x20")));
}

TEST_SUITE_END();

}  // namespace codecs_test
