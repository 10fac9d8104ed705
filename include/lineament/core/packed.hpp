// Weights as text, for headers: a character for each value, which compilers read far faster than numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

/// Each value is scale x (character - 'P'), on 91 levels. No character is a quotation mark.
struct PackedColumn {
  double scale;
  std::string_view codes;

  static constexpr int zero = 'P';
  static constexpr int most = 45;
};

/// For columns of one length.
template <class Scalar>
Matrix<Scalar> unpack(std::span<const PackedColumn> columns) {
  Matrix<Scalar> values(std::ssize(columns.front().codes), std::ssize(columns));
  Scalar* next = values.data();
  for (const PackedColumn& column : columns) {
    next = std::transform(column.codes.begin(), column.codes.end(), next,
                          [scale = static_cast<Scalar>(column.scale)](char code) {
                            return scale * static_cast<Scalar>(code - PackedColumn::zero);
                          });
  }
  return values;
}

/// The columns of a matrix, rounded to that form.
class Packed {
 public:
  explicit Packed(const Matrix<float>& values) {
    for (Index j = 0; j < values.cols(); ++j) {
      auto& [scale, codes] = columns_.emplace_back(
          std::max(values.col(j).cwiseAbs().maxCoeff(), 1e-20F) / PackedColumn::most, "");
      for (Index i = 0; i < values.rows(); ++i)
        codes += static_cast<char>(PackedColumn::zero + std::lround(values(i, j) / scale));
    }
  }

  /// They refer to this object.
  [[nodiscard]] std::vector<PackedColumn> columns() const {
    std::vector<PackedColumn> views;
    for (const auto& [scale, codes] : columns_) views.push_back({scale, codes});
    return views;
  }

  /// The C++ definition of an array of them.
  [[nodiscard]] std::string source(std::string_view name) const {
    std::string lines =
        detail::text("inline constexpr std::array<PackedColumn, ", columns_.size(), "> ", name, "{{\n");
    for (const auto& [scale, codes] : columns_)
      lines += detail::text('{', scale, ", {R\"(", codes, ")\", ", codes.size(), "}},\n");
    return lines + "}};\n";
  }

 private:
  std::vector<std::pair<float, std::string>> columns_;
};

}  // namespace lineament
