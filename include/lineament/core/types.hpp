// The vocabulary of the library. A batch of samples is a matrix with one sample per column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <ostream>
#include <span>
#include <vector>

#include <lineament/core/eigen.hpp>

namespace lineament {

/// Sizes and positions are signed, as in Eigen.
using Index = Eigen::Index;

/// A column of any length.
template <class Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

/// A column-major matrix of any size.
template <class Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

/// A read-only parameter that binds to a matrix, a vector, a block or a map without copying.
template <class Scalar>
using MatrixView = Eigen::Ref<const Matrix<Scalar>>;

/// One class number per sample. Classes are numbered from 0, with none left out.
using Labels = std::span<const Index>;

/// A grey image, indexed (y, x), from 0 for black to 1 for white.
template <class Scalar>
using Plane = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Of an image or a grid.
struct Size {
  Index width = 0;
  Index height = 0;

  /// The width times the height.
  [[nodiscard]] constexpr Index area() const { return width * height; }

  friend bool operator==(Size, Size) = default;
  friend std::ostream& operator<<(std::ostream& out, Size size) {
    return out << size.width << 'x' << size.height;
  }
};

/// A batch of grey images of one size. Each column of `pixels` holds an image, row after row.
template <class Scalar>
struct Planes {
  Size size;              ///< Of each image.
  Matrix<Scalar> pixels;  ///< A column for each image.

  /// How many images there are.
  [[nodiscard]] Index count() const { return pixels.cols(); }

  /// A copy of one image.
  [[nodiscard]] Plane<Scalar> operator[](Index image) const {
    return Eigen::Map<const Plane<Scalar>>(pixels.col(image).data(), size.height, size.width);
  }

  /// Every row of every image, as a column.
  [[nodiscard]] Eigen::Map<const Matrix<Scalar>> rows_as_columns() const {
    return {pixels.data(), size.width, size.height * count()};
  }
};

namespace detail {

constexpr Index ceil_div(Index dividend, Index divisor) { return (dividend + divisor - 1) / divisor; }

/// Sizes are signed, as in Eigen; these two cross over to the standard containers.
constexpr std::size_t to_size(Index count) { return static_cast<std::size_t>(count); }

/// first, ..., first + count - 1.
inline std::vector<Index> numbers_from(Index first, Index count) {
  std::vector<Index> numbers(to_size(count));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// Reserves so many more elements. A quarter is left spare, which costs no memory until it is used, so that
/// growing seldom moves the rest.
template <class Container>
void make_room(Container& container, std::size_t more) {
  const std::size_t needed = container.size() + more;
  if (needed > container.capacity()) container.reserve(needed + needed / 4);
}

template <class Container>
constexpr decltype(auto) at(Container& container, Index position) {
  return container[to_size(position)];
}

}  // namespace detail
}  // namespace lineament
