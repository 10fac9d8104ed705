// Resampling. When shrinking, the filter widens to match, so fine detail averages out and does not alias.
#pragma once

#include <algorithm>
#include <string>

#include <lineament/image/separable.hpp>
#include <lineament/image/view.hpp>
#include <lineament/kernels/transpose.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// The filter of a `Resize`.
enum class Resampling {
  area,    // the mean over each output pixel's footprint
  linear,  // a triangle
  cubic,   // Keys' kernel with a = -1/2
};

/// Stretches or shrinks to the size given, whatever the shape of the image.
struct Resize {
  Index width = 64;
  Index height = 64;
  Resampling resampling = Resampling::linear;  ///< The filter to use.

  static constexpr bool affine = true;
  static std::string tag() { return "resize"; }

  template <class Scalar>
  [[nodiscard]] Plane<Scalar> filter(const Plane<Scalar>& image) const {
    require_image_size({width, height});
    require_image_size({image.cols(), image.rows()});
    // Columns are mixed as the rows of the transpose, so that both passes run along the vector lanes.
    // The transposes come where the image has the fewer rows.
    const auto down = [&](const Plane<Scalar>& from, Index lines) {
      return taps<Scalar>(from.rows(), lines).mix_rows(from);
    };
    const auto across = [&](const Plane<Scalar>& from) {
      return kernels::transposed(down(kernels::transposed(from), width));
    };
    if (image.rows() == height) return image.cols() == width ? image : across(image);
    if (image.cols() == width) return down(image, height);
    return height < image.rows() ? across(down(image, height)) : down(across(image), height);
  }

  void save(Writer& out) const { out.write(Size{width, height}, resampling); }

  static Resize load(Reader& in) {
    const auto size = in.read<Size>();
    return {size.width, size.height, in.read<Resampling>()};
  }

 private:
  template <class Scalar>
  [[nodiscard]] detail::Taps<Scalar> taps(Index from, Index to) const {
    const double step = static_cast<double>(from) / static_cast<double>(to);
    const double reach = std::max(step, 1.0);
    switch (resampling) {
      case Resampling::area:
        return {from, to, (step + 1) / 2, [step](double d) {
                  return std::min({(step + 1) / 2 - d, step, 1.0});
                }};
      case Resampling::linear:
        return {from, to, reach, [reach](double d) { return reach - d; }};
      case Resampling::cubic:
        return {from, to, 2 * reach, [reach](double d) { return keys(d / reach); }};
    }
    detail::fail("expected a kind of resampling, got number ", static_cast<int>(resampling));
  }

  static constexpr double keys(double x) {
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
  }
};

/// As a camera would see it if the size is smaller, and by cubic interpolation if not.
template <class Scalar>
Plane<Scalar> resampled(const Plane<Scalar>& image, Size size) {
  const bool shrinks = size.width <= image.cols() && size.height <= image.rows();
  return Resize{size.width, size.height, shrinks ? Resampling::area : Resampling::cubic}.filter(image);
}

}  // namespace lineament
