// How values become bytes: little-endian, with every length checked before anything is allocated.
// A type of your own joins in with  void save(Writer&) const  and  static T load(Reader&).
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/errors.hpp>
#include <lineament/core/types.hpp>

namespace lineament {

using Bytes = std::vector<std::byte>;

namespace detail {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Lone integers, flags and enumerations all take 64 bits, so a file suits processors of any word size.
template <Number T>
using Stored = std::conditional_t<std::floating_point<T>, T, std::int64_t>;

template <class T>
concept DenseMatrix = std::derived_from<T, Eigen::PlainObjectBase<T>>;

template <class T>
concept Sequence = std::same_as<T, std::string> || std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept Tuple = requires {
  std::tuple_size<T>::value;
};

}  // namespace detail

class Writer {
 public:
  template <class... Values>
  void write(const Values&... values) {
    (write_one(values), ...);
  }

  void write_bytes(std::span<const std::byte> bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  [[nodiscard]] Bytes bytes() && { return std::move(bytes_); }

 private:
  template <class T>
  void write_one(const T& value) {
    if constexpr (detail::Number<T>) {
      const auto stored = static_cast<detail::Stored<T>>(value);
      write_bytes(std::as_bytes(std::span(&stored, 1)));
    } else if constexpr (std::same_as<T, Size>) {
      write(value.width, value.height);
    } else if constexpr (detail::DenseMatrix<T>) {
      write(value.rows(), value.cols());
      write_bytes(std::as_bytes(std::span(value.data(), detail::to_size(value.size()))));
    } else if constexpr (std::same_as<T, std::string>) {
      write(value.size());
      write_bytes(std::as_bytes(std::span(value)));
    } else if constexpr (detail::Sequence<T>) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else if constexpr (detail::Optional<T>) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (detail::Tuple<T>) {
      std::apply([&](const auto&... elements) { write(elements...); }, value);
    } else if constexpr (!std::is_empty_v<T>) {
      static_assert(
          requires { value.save(*this); }, "lineament: to be saved, a model needs save(Writer&) const");
      value.save(*this);
    }
  }

  Bytes bytes_;
};

class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class T>
  T read() {
    if constexpr (detail::Number<T>) {
      return read_number<T>();
    } else if constexpr (std::same_as<T, Size>) {
      return {read<Index>(), read<Index>()};
    } else if constexpr (detail::DenseMatrix<T>) {
      return read_matrix<T>();
    } else if constexpr (detail::Sequence<T>) {
      return read_sequence<T>();
    } else if constexpr (detail::Optional<T>) {
      return read<bool>() ? T(read<typename T::value_type>()) : std::nullopt;
    } else if constexpr (detail::Tuple<T>) {
      return [&]<class... Elements>(std::type_identity<std::tuple<Elements...>>) {
        return T{read<Elements>()...};
      }(std::type_identity<T>{});
    } else if constexpr (std::is_empty_v<T>) {
      return T{};
    } else {
      static_assert(
          requires { T::load(*this); }, "lineament: to be loaded, a model needs static load(Reader&)");
      return T::load(*this);
    }
  }

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// For a `load` to state what must hold of the values that it has read.
  static void expect(bool condition, const char* what) {
    detail::require<FileError>(condition, "the model is damaged: expected ", what);
  }

 private:
  void copy_to(void* destination, std::size_t count) {
    expect(count <= rest_.size(), "more data");
    if (count > 0) std::memcpy(destination, rest_.data(), count);
    rest_ = rest_.subspan(count);
  }

  /// A count of things that each take at least `bytes_each` of what is left.
  Index read_count(std::size_t bytes_each) {
    const auto count = read<Index>();
    expect(count >= 0 && detail::to_size(count) <= rest_.size() / bytes_each,
           "a length that fits in the file");
    return count;
  }

  template <class T>
  T read_number() {
    detail::Stored<T> stored{};
    copy_to(&stored, sizeof stored);
    const auto value = static_cast<T>(stored);
    expect(static_cast<detail::Stored<T>>(value) == stored, "a number in range");
    return value;
  }

  template <class T>
  T read_matrix() {
    using Scalar = typename T::Scalar;
    const auto rows = read<Index>();
    expect(rows >= 0 && rows <= max_rows, "a length that fits in the file");
    const Index columns = read_count(std::max<std::size_t>(1, detail::to_size(rows) * sizeof(Scalar)));
    expect(!T::IsVectorAtCompileTime || columns == 1, "a vector");
    T matrix(rows, columns);
    copy_to(matrix.data(), detail::to_size(matrix.size()) * sizeof(Scalar));
    if constexpr (std::floating_point<Scalar>) expect((matrix.array() * 0).sum() == 0, "finite values");
    return matrix;
  }

  template <class T>
  T read_sequence() {
    const auto count = detail::to_size(read_count(1));
    T sequence;
    if constexpr (std::same_as<T, std::string>) {
      sequence.resize(count);
      copy_to(sequence.data(), count);
    } else {
      while (sequence.size() < count) sequence.push_back(read<typename T::value_type>());
    }
    return sequence;
  }

  static constexpr Index max_rows = Index{1} << 28;  // so that the bytes of a column fit in 32 bits
  std::span<const std::byte> rest_;
};

}  // namespace lineament
