// Netpbm: PBM, PGM and PPM, plain and raw, and PAM.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <lineament/core/text.hpp>
#include <lineament/image/grey.hpp>
#include <lineament/image/view.hpp>

namespace lineament {
namespace detail {

class NetpbmReader {
 public:
  explicit NetpbmReader(std::string_view bytes) : kind_(bytes.at(1)), rest_(bytes.substr(2)) {}

  Image read() {
    kind_ == '7' ? read_pam_header() : read_header();
    require_image_size(size_);
    require(max_ >= 1 && max_ <= 65535, "expected a maximum grey of 1 to 65535, got ", max_);
    require(depth_ >= 1 && depth_ <= 4, "expected 1 to 4 channels, got ", depth_);
    if (is_raw()) skip_separator();
    const Index least_per_row =
        kind_ == '4' ? ceil_div(size_.width, 8) : size_.width * depth_ * (is_raw() && max_ > 255 ? 2 : 1);
    require(least_per_row <= std::ssize(rest_) / size_.height, "the image is cut short");
    // One character ends the header, but a file written in text mode on Windows has two there.
    if (is_raw() && after_return_ && rest_.starts_with('\n') &&
        std::ssize(rest_) == least_per_row * size_.height + 1) {
      rest_.remove_prefix(1);
    }

    Image image(size_, depth_ >= 3 ? PixelFormat::rgb8 : PixelFormat::grey8);
    for (Index y = 0; y < size_.height; ++y) kind_ == '4' ? read_bits(image.row(y)) : read_row(image.row(y));
    return image;
  }

 private:
  [[nodiscard]] bool is_raw() const { return kind_ >= '4'; }
  [[nodiscard]] bool is_bitmap() const { return kind_ == '1' || kind_ == '4'; }

  void read_header() {
    size_ = {number(), number()};
    max_ = is_bitmap() ? 1 : number();
    depth_ = kind_ == '3' || kind_ == '6' ? 3 : 1;
  }

  void read_pam_header() {
    for (std::string_view key = word(); key != "ENDHDR"; key = word()) {
      if (key == "WIDTH") size_.width = number();
      if (key == "HEIGHT") size_.height = number();
      if (key == "DEPTH") depth_ = number();
      if (key == "MAXVAL") max_ = number();
      if (key == "TUPLTYPE") require(!word().starts_with("CMYK"), "PAM in CMYK is not supported");
    }
  }

  void read_bits(std::uint8_t* row) {
    const std::string_view bits = take(to_size(ceil_div(size_.width, 8)));
    for (Index x = 0; x < size_.width; ++x) row[x] = (at(bits, x / 8) & (0x80 >> x % 8)) != 0 ? 0 : 255;
  }

  void read_row(std::uint8_t* row) {
    const Index channels = depth_ >= 3 ? 3 : 1;
    if (is_raw() && max_ == 255 && channels == depth_) {
      std::ranges::copy(take(to_size(size_.width * channels)), row);
      return;
    }
    for (Index i = 0; i < size_.width * depth_; ++i) {
      const Index value = sample();
      require(value <= max_, "expected samples of at most ", max_, ", got ", value);
      if (i % depth_ < channels) *row++ = static_cast<std::uint8_t>((value * 255 + max_ / 2) / max_);
    }
  }

  Index sample() {
    if (kind_ == '1') return 1 - number(1);  // 1 is black, and the digits need no space between them
    if (!is_raw()) return number();
    Index value = 0;
    for (const char byte : take(max_ > 255 ? 2 : 1)) value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  }

  std::string_view take(std::size_t count) {
    require(count <= rest_.size(), "the image is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  void skip_comment() { take(std::min(rest_.find_first_of("\r\n"), rest_.size())); }

  void skip_separator() {
    if (rest_.starts_with('#')) skip_comment();
    after_return_ = take(1) == "\r";
  }

  std::string_view word(std::size_t longest = std::string_view::npos) {
    constexpr std::string_view breaks = " \t\r\n\v\f#";
    while (!rest_.empty() && breaks.find(rest_.front()) != std::string_view::npos) skip_separator();
    return take(std::max<std::size_t>(
        1, std::min({rest_.substr(0, longest).find_first_of(breaks), rest_.size(), longest})));
  }

  Index number(std::size_t longest = std::string_view::npos) {
    const std::string_view digits = word(longest);
    int value = -1;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < 0 ||
        (longest == 1 && value > 1)) {
      fail("expected a number, got \"", printable(digits.substr(0, 20)), '"');
    }
    return value;
  }

  char kind_;
  std::string_view rest_;
  Size size_;
  Index depth_ = 0;
  Index max_ = 0;
  bool after_return_ = false;
};

inline Image decode_netpbm(std::string_view bytes) { return NetpbmReader(bytes).read(); }

}  // namespace detail

/// The image in grey, as a raw 8-bit PGM.
inline std::string encode_pgm(const ImageView& view) {
  const Image grey = to_image(to_grey(view));
  const auto [width, height] = grey.size();
  return detail::text("P5\n", width, ' ', height, "\n255\n")
      .append(grey.row(0), grey.row(0) + width * height);
}

}  // namespace lineament
