// The ways in which a probe can show less than a good photo. One that has lost what sets faces apart can lie
// closer to somebody's template than a clear stranger would, so each condition is calibrated on its own.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/image/degrade.hpp>
#include <lineament/image/quality.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// `side_n` stands for probes of n pixels on their shorter side, up to the next size.
enum class Condition { clear, shadowed, side_20, side_12, side_8, side_6 };

/// All of them, in order.
inline constexpr std::array conditions{Condition::clear,   Condition::shadowed, Condition::side_20,
                                       Condition::side_12, Condition::side_8,   Condition::side_6};

/// A value for each condition.
template <class T>
struct ByCondition {
  /// In the order of `conditions`.
  std::array<T, conditions.size()> values{};

  /// The value for one condition.
  [[nodiscard]] constexpr T& operator[](Condition condition) {
    return values[static_cast<std::size_t>(condition)];
  }
  /// Likewise.
  [[nodiscard]] constexpr const T& operator[](Condition condition) const {
    return values[static_cast<std::size_t>(condition)];
  }
  friend bool operator==(const ByCondition&, const ByCondition&) = default;

  void save(Writer& out) const { out.write(values); }

  static ByCondition load(Reader& in) {
    ByCondition result;
    for (T& value : result.values) value = in.read<T>();
    return result;
  }
};

/// For people to read.
inline constexpr ByCondition<std::string_view> condition_names{
    {"clear", "shadowed", "20 pixels", "12 pixels", "8 pixels", "6 pixels"}};
/// The shorter side at which each condition begins.
inline constexpr ByCondition<Index> least_sides{{32, 32, 20, 12, 8, 6}};

/// The least shorter side at which an image still scores as one with this side does.
constexpr Index least_side_like(Index side) { return std::min(least_sides[Condition::clear], side * 3 / 4); }

/// The condition that a shorter side alone gives.
constexpr Condition size_condition(Index side) {
  for (const Condition condition : conditions) {
    if (side >= least_sides[condition]) return condition;
  }
  return conditions.back();
}

/// Whether three tenths of the middle of the image have under a third of the light of its brightest tenth.
LINEAMENT_FUNCTION bool is_shadowed(const Plane<float>& thumbnail);

/// By its size, and for a large image by its light.
inline Condition condition_of(const ImageView& image) {
  const Condition by_size = size_condition(shorter_side(image));
  return by_size == Condition::clear && is_shadowed(thumbnail_of(image)) ? Condition::shadowed : by_size;
}

/// A good photo as it would be in the condition. A small one is square, unless it has to `keep_size`.
LINEAMENT_FUNCTION Image degraded(const ImageView& image, Condition condition, bool keep_size, Random random);

#if LINEAMENT_DEFINITIONS
bool is_shadowed(const Plane<float>& thumbnail) {
  std::vector<float> tones;
  const Index top = thumbnail.rows() * 3 / 16;
  const Index left = thumbnail.cols() * 3 / 16;
  for (Index y = top; y < thumbnail.rows() - top; ++y)
    tones.insert(tones.end(), &thumbnail(y, left), &thumbnail(y, left) + thumbnail.cols() - 2 * left);
  const auto bright = tones.begin() + std::ssize(tones) * 9 / 10;
  std::nth_element(tones.begin(), bright, tones.end());
  return std::ranges::count_if(tones, [&](float tone) { return 3 * tone < *bright; }) * 10 >
         std::ssize(tones) * 3;
}

Image degraded(const ImageView& image, Condition condition, bool keep_size, Random random) {
  if (condition == Condition::clear) return Image(image);
  if (condition == Condition::shadowed) return to_image(shadowed(to_grey(image), random));
  // Strangers may score highest at either end of a band. Only `side_20` has no small condition above it to
  // show that.
  const bool sharpest = condition == Condition::side_20 && random.below(2) == 0;
  const Index side = sharpest ? least_sides[Condition::clear] - 1 : least_sides[condition];
  const Plane<float> shrunk = resampled(to_grey(image), {side, side});
  return to_image(keep_size ? resampled(shrunk, image.size()) : shrunk);
}
#endif

}  // namespace lineament
