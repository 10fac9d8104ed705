// A map for each of several overlapping windows of an image.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include <lineament/core/concepts.hpp>
#include <lineament/image/view.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/vectors.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// Square windows over an input image, and the parts of a target image that lie under them.
struct Windows {
  Size input{8, 8};     ///< The size of the input image.
  Size target{48, 64};  ///< The size of the target image.

  /// In input pixels. The last window of a row or column stops at the edge.
  Index side = 4;
  Index stride = 2;  ///< From one window to the next, in input pixels.

  /// One window, in both images.
  struct Place {
    Box input;   ///< In the input.
    Box target;  ///< In the target.
  };

  /// All the windows.
  [[nodiscard]] std::vector<Place> places() const {
    require_image_size(input);
    require_image_size(target);
    detail::require(stride >= 1 && stride <= side && side <= std::min(input.width, input.height),
                    "expected a window that fits in the ", input,
                    " input, and a stride from 1 to its side, got ", side, " and ", stride);
    std::vector<Place> all;
    for (Index y = 0; y < input.height - side + stride; y += stride) {
      for (Index x = 0; x < input.width - side + stride; x += stride) {
        const Box from{std::min(x, input.width - side), std::min(y, input.height - side), side, side};
        const Index left = from.x * target.width / input.width;
        const Index top = from.y * target.height / input.height;
        all.push_back({from,
                       {left, top, detail::ceil_div((from.x + side) * target.width, input.width) - left,
                        detail::ceil_div((from.y + side) * target.height, input.height) - top}});
      }
    }
    return all;
  }

  /// The same box of each image.
  template <class Scalar>
  static Matrix<Scalar> cut(const Matrix<Scalar>& images, Size size, Box box) {
    Matrix<Scalar> parts(box.width * box.height, images.cols());
    for (Index j = 0; j < images.cols(); ++j) {
      for (Index y = 0; y < box.height; ++y)
        std::copy_n(&images((box.y + y) * size.width + box.x, j), box.width, &parts(y * box.width, j));
    }
    return parts;
  }

  void save(Writer& out) const { out.write(input, target, side, stride); }
  static Windows load(Reader& in) {
    return {in.read<Size>(), in.read<Size>(), in.read<Index>(), in.read<Index>()};
  }
};

/// Where windows overlap, each counts by a sin^2 bell over its own area, so that no seam shows.
template <class Scalar, class Map>
class PatchwiseModel {
 public:
  /// There is a map for each window.
  PatchwiseModel(Windows windows, std::vector<Map> maps)
      : windows_(windows), places_(windows.places()), maps_(std::move(maps)) {
    detail::require(maps_.size() == places_.size(), "expected a map for each of ", places_.size(),
                    " windows, got ", maps_.size());
    Plane<Scalar> total = Plane<Scalar>::Zero(windows.target.height, windows.target.width);
    const auto part = [&](Box box) { return total.block(box.y, box.x, box.height, box.width); };
    for (const auto& [from, to] : places_)
      part(to) += shares_.emplace_back(bell(to.height).lazyProduct(bell(to.width).transpose()));
    for (std::size_t i = 0; i < places_.size(); ++i) shares_[i].array() /= part(places_[i].target).array();
  }

  [[nodiscard]] Matrix<Scalar> predict(const Matrix<Scalar>& inputs, const Execution& policy = {}) const {
    kernels::require_length<Scalar>(inputs, windows_.input.area());
    Matrix<Scalar> outputs(windows_.target.area(), inputs.cols());
    std::fill_n(outputs.data(), outputs.size(), Scalar{0});  // at -O2, Zero writes a value at a time
    for (std::size_t i = 0; i < maps_.size(); ++i) {
      const Matrix<Scalar> parts =
          maps_[i].predict(Windows::cut(inputs, windows_.input, places_[i].input), policy);
      kernels::require_length<Scalar>(parts, shares_[i].size());
      for (Index j = 0; j < inputs.cols(); ++j)
        blend(&parts(0, j), shares_[i].data(), places_[i].target, &outputs(0, j));
    }
    return outputs;
  }

  void save(Writer& out) const { out.write(windows_, maps_); }
  static PatchwiseModel load(Reader& in) { return {in.read<Windows>(), in.read<std::vector<Map>>()}; }

 private:
  static Vector<Scalar> bell(Index length) {
    Vector<Scalar> weights(length);
    for (Index i = 0; i < length; ++i)
      weights[i] = static_cast<Scalar>(std::pow(
          std::sin(std::numbers::pi * (static_cast<double>(i) + 0.5) / static_cast<double>(length)), 2));
    return weights;
  }

  void blend(const Scalar* part, const Scalar* shares, Box box, Scalar* image) const {
    kernels::dispatch([=, width = windows_.target.width]() LINEAMENT_KERNEL {
      for (Index y = 0; y < box.height; ++y) {
        kernels::vector_loop(box.width,
                             [=, first = y * box.width, row = image + (box.y + y) * width + box.x](Index x)
                                 LINEAMENT_KERNEL { row[x] += shares[first + x] * part[first + x]; });
      }
    });
  }

  Windows windows_;
  std::vector<Windows::Place> places_;
  std::vector<Map> maps_;
  std::vector<Plane<Scalar>> shares_;
};

/// Inputs and targets are images, row after row.
template <class Regress>
struct Patchwise {
  Regress regressor{};  ///< Is fitted to each window.
  Windows windows{};    ///< Where they lie.

  static std::string tag() { return detail::text("patchwise(", Regress::tag(), ')'); }

  template <class Scalar>
  requires Regressor<Regress, Scalar>
  [[nodiscard]] PatchwiseModel<Scalar, MapOf<Regress, Scalar>> fit(const Matrix<Scalar>& inputs,
                                                                   const Matrix<Scalar>& targets,
                                                                   const Execution& policy = {}) const {
    const std::vector<Windows::Place> places = windows.places();
    detail::require(inputs.rows() == windows.input.area() && targets.rows() == windows.target.area(),
                    "the windows are for ", windows.input, " inputs and ", windows.target,
                    " targets, but these have ", inputs.rows(), " and ", targets.rows(), " values");
    return {windows, policy.collect(std::ssize(places), [&](Index i) {
              const auto& [from, to] = detail::at(places, i);
              return regressor.fit(Windows::cut(inputs, windows.input, from),
                                   Windows::cut(targets, windows.target, to), policy);
            })};
  }
};

template <class Regress, class... Options>
Patchwise(Regress, Options...) -> Patchwise<Regress>;

}  // namespace lineament
