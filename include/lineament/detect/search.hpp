// Which sizes of face to look for.
#pragma once

#include <algorithm>
#include <optional>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// The sizes of face that a detector looks for.
struct Search {
  static constexpr Index usual_smallest = 24;  ///< The default, in pixels.
  static constexpr Index least_smallest = 12;  ///< The least that may be asked for.

  /// The side of the smallest box, in pixels. By default 24, or 1/64 of the shorter side if that is more.
  std::optional<Index> smallest{};

  /// The side to use in an image of this size. Throws `InputError` if `smallest` is too small.
  [[nodiscard]] double smallest_in(Size image) const {
    detail::require(!smallest || *smallest >= least_smallest, "expected a smallest face of at least ",
                    least_smallest, " pixels, got ", smallest.value_or(0),
                    ": for smaller ones, supply boxes or crops");
    return smallest ? static_cast<double>(*smallest)
                    : std::max<double>(usual_smallest,
                                       static_cast<double>(std::min(image.width, image.height)) / 64);
  }
};

}  // namespace lineament
