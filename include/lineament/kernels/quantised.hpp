// The integer format: 8-bit operands with a scale for each vector, and exact 32-bit sums.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include <lineament/core/execution.hpp>
#include <lineament/execution/integer_jobs.hpp>
#include <lineament/kernels/byte_term.hpp>
#include <lineament/kernels/magnitude.hpp>
#include <lineament/kernels/product.hpp>
#include <lineament/kernels/tiles.hpp>
#include <lineament/serial/archive.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament::kernels {

/// Vectors rounded to scale x code, with codes in -127...127: each value is within half a scale.
template <class Scalar>
class QuantisedVectors {
 public:
  /// 127^2 times this is below 2^31.
  static constexpr Index max_length = Index{1} << 17;

  QuantisedVectors() = default;

  /// Rounds each column, less `origin`.
  QuantisedVectors(const MatrixView<Scalar>& vectors, const Vector<Scalar>& origin, const Execution& policy)
      : codes_(padded(origin.size()), vectors.cols()), scales_(vectors.cols()), totals_(vectors.cols()) {
    require_length(vectors, origin.size());
    policy.run_blocks(count(), 32, [&](Index first, Index length) {
      for (Index j = first; j < first + length; ++j) {
        round(j, vectors.col(j).data(), origin.data(), origin.size());
      }
    });
  }

  /// The length of a vector once zeros have filled its last quad.
  static Index padded(Index length) {
    detail::require(length <= max_length, "expected at most ", max_length, " values to quantise, got ",
                    length);
    return 4 * detail::ceil_div(length, 4);
  }

  [[nodiscard]] Index count() const { return codes_.cols(); }
  [[nodiscard]] const Matrix<std::int8_t>& codes() const { return codes_; }
  [[nodiscard]] const Vector<Scalar>& scales() const { return scales_; }

  /// The codes four at a time.
  [[nodiscard]] Eigen::Map<const Matrix<Quad>> quads() const {
    return {reinterpret_cast<const Quad*>(codes_.data()), codes_.rows() / 4, count()};
  }

  /// The exact sums, from those that `ByteTerm` gave with these vectors on the right.
  [[nodiscard]] Matrix<std::int32_t> unbiased(const Matrix<Quad>& sums) const {
    Matrix<std::int32_t> exact(sums.rows(), sums.cols());
    for (Index j = 0; j < sums.cols(); ++j) {
      const Quad excess = ByteTerm::excess(totals_[j]);
      vector_loop(sums.rows(), [excess, from = &sums(0, j), to = &exact(0, j)](Index i) {
        to[i] = static_cast<std::int32_t>(from[i] - excess);
      });
    }
    return exact;
  }

  /// From the products of the codes of `left` and these vectors, to those of the rounded vectors.
  [[nodiscard]] Matrix<Scalar> rescaled(const Matrix<std::int32_t>& sums,
                                        const QuantisedVectors& left) const {
    Matrix<Scalar> result(sums.rows(), sums.cols());
    dispatch([height = sums.rows(), width = sums.cols(), rows = left.scales_.data(), columns = scales_.data(),
              in = sums.data(), out = result.data()]() LINEAMENT_KERNEL {
      for (Index j = 0; j < width; ++j) {
        vector_loop(height,
                    [rows, column = columns[j], from = in + j * height, to = out + j * height](Index i)
                        LINEAMENT_KERNEL { to[i] = rows[i] * static_cast<Scalar>(from[i]) * column; });
      }
    });
    return result;
  }

  /// The inner product of each rounded vector with each.
  [[nodiscard]] Matrix<Scalar> gram(const Execution& policy) const {
    Matrix<Scalar> result = rescaled(
        unbiased(inner_products<Quad, ByteTerm>(quads(), quads(), policy, Part::lower_triangle)), *this);
    mirror_lower(result);
    return result;
  }

  void save(Writer& out) const { out.write(codes_, scales_); }

  static QuantisedVectors load(Reader& in) {
    QuantisedVectors result;
    result.codes_ = in.read<Matrix<std::int8_t>>();
    result.scales_ = in.read<Vector<Scalar>>();
    const auto& codes = result.codes_;
    Reader::expect(codes.size() > 0 && codes.rows() == padded(codes.rows()) &&
                       result.scales_.size() == codes.cols() &&
                       std::memchr(codes.data(), -128, detail::to_size(codes.size())) == nullptr,
                   "whole quads of codes, and a scale for each vector");
    result.totals_.resize(codes.cols());
    for (Index j = 0; j < codes.cols(); ++j) {
      std::int32_t total = 0;
      vector_loop(codes.rows(), [&total, column = &codes(0, j)](Index i) { total += column[i]; });
      result.totals_[j] = total;
    }
    return result;
  }

 private:
  void round(Index vector, const Scalar* values, const Scalar* origin, Index length) {
    const auto offset = [values, origin](Index i) LINEAMENT_KERNEL { return values[i] - origin[i]; };
    const auto largest = max_magnitude<Scalar>(length, offset);
    require_in_range(largest);
    scales_[vector] = std::max(largest / 127, std::numeric_limits<Scalar>::min());
    totals_[vector] =
        dispatch([=, gain = 1 / scales_[vector], codes = &codes_(0, vector)]() LINEAMENT_KERNEL {
          std::int32_t total = 0;
          vector_loop(length, [=, &total](Index i) LINEAMENT_KERNEL {
            const int code = static_cast<int>(offset(i) * gain + Scalar{128.5}) -
                             128;  // a positive number truncates downwards
            codes[i] = static_cast<std::int8_t>(code);
            total += code;
          });
          return total;
        });
    for (Index i = length; i < codes_.rows(); ++i) codes_(i, vector) = 0;
  }

  Matrix<std::int8_t> codes_;
  Vector<Scalar> scales_;
  Vector<std::int32_t> totals_;  // the sum of each vector's codes
};

/// The left operand of an integer product: plain for a device or a file, and in panels for the host.
template <class Scalar>
class QuantisedWeights {
 public:
  explicit QuantisedWeights(QuantisedVectors<Scalar> rows)
      : rows_(std::move(rows)),
        panels_(rows_.quads()),
        identity_(detail::checksum(std::as_bytes(whole(rows_.codes()))) + detail::to_size(rows_.count())) {}

  [[nodiscard]] const QuantisedVectors<Scalar>& rows() const { return rows_; }

  /// The exact inner product of the codes of each row with those of each input.
  [[nodiscard]] Matrix<std::int32_t> code_products(const QuantisedVectors<Scalar>& inputs,
                                                   const Execution& policy) const {
    if (!policy.multiplies())
      return inputs.unbiased(all_pairs<ByteTerm, Quad>(panels_, inputs.quads(), policy));
    Matrix<std::int32_t> sums(rows_.count(), inputs.count());
    policy.multiply({{rows_.codes().data(), rows_.count(), rows_.codes().rows(), identity_},
                     whole(inputs.codes()),
                     whole(sums)});
    return sums;
  }

  /// The inner product of each rounded row with each rounded input.
  [[nodiscard]] Matrix<Scalar> products(const QuantisedVectors<Scalar>& inputs,
                                        const Execution& policy) const {
    return inputs.rescaled(code_products(inputs, policy), rows_);
  }

  void save(Writer& out) const { out.write(rows_); }
  static QuantisedWeights load(Reader& in) { return QuantisedWeights(in.read<QuantisedVectors<Scalar>>()); }

 private:
  template <class Dense>
  static auto whole(Dense& matrix) -> std::span<std::remove_pointer_t<decltype(matrix.data())>> {
    return {matrix.data(), detail::to_size(matrix.size())};
  }

  QuantisedVectors<Scalar> rows_;
  Panels<Quad> panels_;
  std::uint64_t identity_;
};

LINEAMENT_INSTANCE(void run_tiles<ByteTerm, Quad>(const TileJob<Quad>&, const IntoMatrix<Quad>&));

}  // namespace lineament::kernels
