// Two-dimensional PCA (Yang, Zhang, Frangi and Yang 2004): PCA of the rows of images, with no flattening.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <lineament/algebra/centred.hpp>
#include <lineament/algebra/eigenpairs.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// An image X has the coordinates X W, axis after axis: a run of `height` values for each column of W. The
/// mean image is not taken off, which changes no distance, and so -X has the opposite coordinates.
template <class Scalar>
class TwoDPcaModel {
 public:
  static constexpr bool affine = true;

  /// `axes` has one in each column.
  TwoDPcaModel(Plane<Scalar> mean, const Matrix<Scalar>& axes) : mean_(std::move(mean)) {
    detail::require(mean_.size() > 0 && axes.cols() > 0 && axes.rows() == mean_.cols(), "expected axes of ",
                    mean_.cols(), " values, got a ", axes.rows(), " by ", axes.cols(), " matrix");
    axes_ = kernels::Panels<Scalar>(axes);
  }

  [[nodiscard]] Index dimension() const { return mean_.rows() * axes_.rows(); }
  /// The values for each axis: one for each row of the image.
  [[nodiscard]] Index run_length() const { return mean_.rows(); }
  /// The mean training image.
  [[nodiscard]] const Plane<Scalar>& mean() const { return mean_; }

  /// W, with orthonormal columns.
  [[nodiscard]] Matrix<Scalar> axes() const { return axes_.columns(); }

  [[nodiscard]] Matrix<Scalar> project(const Planes<Scalar>& images, const Execution& policy = {}) const {
    kernels::require_images(images, size());
    const auto by_row =
        kernels::all_pairs<kernels::ProductTerm, Scalar>(axes_, images.rows_as_columns(), policy);
    return transpose_each(by_row.data(), mean_.rows(), axes_.rows(), images.count());
  }

  /// The mean image, moved along the axes to these coordinates.
  [[nodiscard]] Planes<Scalar> reconstruct(const MatrixView<Scalar>& coordinates,
                                           const Execution& policy = {}) const {
    kernels::require_samples(coordinates, dimension());
    const Vector<Scalar> origin = mean_.template reshaped<Eigen::RowMajor>();
    const Matrix<Scalar> moves = kernels::offsets<Scalar>(coordinates, project({size(), origin}));
    const Matrix<Scalar> by_row = transpose_each(moves.data(), axes_.rows(), mean_.rows(), moves.cols());
    const Matrix<Scalar> rows =
        kernels::product<Scalar>(axes(), by_row.reshaped(axes_.rows(), mean_.rows() * moves.cols()), policy);
    return {size(), kernels::offsets<Scalar>(rows.reshaped(origin.size(), moves.cols()), -origin)};
  }

  void save(Writer& out) const { out.write(mean_, axes()); }
  static TwoDPcaModel load(Reader& in) { return {in.read<Plane<Scalar>>(), in.read<Matrix<Scalar>>()}; }

 private:
  [[nodiscard]] Size size() const { return {mean_.cols(), mean_.rows()}; }

  /// Each of `count` tables, of `lines` runs of `length` values, transposed into a column.
  static Matrix<Scalar> transpose_each(const Scalar* tables, Index lines, Index length, Index count) {
    Matrix<Scalar> result(lines * length, count);
    for (Index j = 0; j < count; ++j)
      kernels::transpose(tables + j * result.rows(), length, lines, length, &result(0, j), lines);
    return result;
  }

  Plane<Scalar> mean_;
  kernels::Panels<Scalar> axes_;
};

/// The axes are the leading eigenvectors of the sum of (X - mean)^T (X - mean), and no more than its rank.
struct TwoDPca {
  Index axes = 4;  ///< The most to keep.

  static std::string tag() { return "2dpca"; }

  template <class Scalar>
  [[nodiscard]] TwoDPcaModel<Scalar> fit(const Planes<Scalar>& images, const Execution& policy = {}) const {
    detail::require(axes >= 1, "expected at least 1 axis, got ", axes);
    kernels::require_images(images, images.size);
    const auto [width, height] = images.size;
    const Centred<Scalar> centred(images.pixels);
    const Eigen::Map<const Matrix<Scalar>> rows(centred.exact().data(), width, height * images.count());
    Matrix<Scalar> scatter = kernels::scatter<Scalar>(rows, policy);
    centred.require_variation(scatter.trace(), "2DPCA");

    Plane<Scalar> mean(height, width);
    std::copy_n(centred.mean().data(), mean.size(), mean.data());
    return {std::move(mean), leading_eigenpairs(std::move(scatter), {.count = axes}, policy).vectors};
  }
};

}  // namespace lineament
