// How values become bytes: little-endian, with every length checked before anything is allocated.
// A type of your own joins in with  void save(Writer&) const  and  static T load(Reader&).
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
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

/// Of the layout that is written. Every earlier one is read too.
inline constexpr std::int64_t format_version = 3;

/// A model, or any other file, in memory.
using Bytes = std::vector<std::byte>;

/// Takes the next bytes.
using ByteSink = std::function<void(std::span<const std::byte>)>;
/// Fills the span with the bytes from an offset on.
using ByteSource = std::function<void(std::size_t, std::span<std::byte>)>;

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

/// No bytes of the file stand behind a size, so a damaged one could ask for any amount of memory.
inline Size storable(Size size) {
  constexpr Index side = 2048;
  require(size.width >= 0 && size.height >= 0 && size.width <= side && size.height <= side,
          "expected a model whose images have at most ", side, " pixels a side, got ", size);
  return size;
}

}  // namespace detail

/// Turns values into bytes. A part's `save` is given one.
class Writer {
 public:
  /// The bytes go to the sink.
  explicit Writer(ByteSink sink) : sink_(std::move(sink)) {}

  /// Writes each in turn: numbers, enumerations, strings, Eigen matrices, vectors, optionals and tuples of
  /// these, and any type with `save`.
  template <class... Values>
  void write(const Values&... values) {
    (write_one(values), ...);
  }

  /// At their own width, with no count.
  template <class Scalar>
  void write_values(const Scalar* values, Index count) {
    sink_({reinterpret_cast<const std::byte*>(values), detail::to_size(count) * sizeof(Scalar)});
  }

 private:
  template <class T>
  void write_one(const T& value) {
    if constexpr (detail::Number<T>) {
      const auto stored = static_cast<detail::Stored<T>>(value);
      write_values(&stored, 1);
    } else if constexpr (std::same_as<T, Size>) {
      write(detail::storable(value).width, value.height);
    } else if constexpr (detail::DenseMatrix<T>) {
      write(value.rows(), value.cols());
      write_values(value.data(), value.size());
    } else if constexpr (std::same_as<T, std::string>) {
      write(value.size());
      write_values(value.data(), std::ssize(value));
    } else if constexpr (detail::Sequence<T>) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else if constexpr (detail::Optional<T>) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (detail::Tuple<T>) {
      std::apply([&](const auto&... elements) { write(elements...); }, value);
    } else if constexpr (!std::is_empty_v<T> || requires { value.save(*this); }) {
      static_assert(
          requires { value.save(*this); }, "lineament: to be saved, a model needs save(Writer&) const");
      value.save(*this);
    }
  }

  ByteSink sink_;
};

/// Turns bytes back into values. A part's `load` is given one. Every call throws `FileError` if the bytes are
/// not what it expects.
class Reader {
 public:
  /// Of the bytes from `first` to `end`. A copy reads on from the same place.
  Reader(ByteSource source, std::size_t first, std::size_t end, std::int64_t version = format_version)
      : source_(std::move(source)), next_(first), end_(end), version_(version) {}

  /// The format version of the file.
  [[nodiscard]] std::int64_t version() const { return version_; }

  /// The next value, of any type that `Writer::write` takes.
  template <class T>
  T read() {
    if constexpr (detail::Number<T>) {
      return read_number<T>();
    } else if constexpr (std::same_as<T, Size>) {
      return detail::storable({read<Index>(), read<Index>()});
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
    } else if constexpr (std::is_empty_v<T> && !requires { T::load(*this); }) {
      return T{};
    } else {
      static_assert(
          requires { T::load(*this); }, "lineament: to be loaded, a model needs static load(Reader&)");
      return T::load(*this);
    }
  }

  /// A count of things that each take at least `bytes_each` of what is left.
  Index read_count(std::size_t bytes_each) {
    const auto count = read<Index>();
    expect(count >= 0 && detail::to_size(count) <= (end_ - next_) / bytes_each,
           "a length that fits in the file");
    return count;
  }

  /// The rows and columns of a matrix, for a type that then takes its values a part at a time.
  template <class Scalar>
  std::pair<Index, Index> read_shape() {
    const auto rows = read<Index>();
    expect(rows >= 0 && rows <= max_rows, "a length that fits in the file");
    return {rows, read_count(std::max<std::size_t>(1, detail::to_size(rows) * sizeof(Scalar)))};
  }

  /// Reads what `Writer::write_values` wrote. Floating-point values must be finite.
  template <class Scalar>
  void read_values(Scalar* values, Index count) {
    copy_to(values, detail::to_size(count) * sizeof(Scalar));
    if constexpr (std::floating_point<Scalar>) expect(all_finite(values, count), "finite values");
  }

  /// The offset at which its bytes end.
  [[nodiscard]] std::size_t end() const { return end_; }

  /// Whether no byte is left.
  [[nodiscard]] bool done() const { return next_ == end_; }

  /// Passes over all that is left.
  void skip_rest() { next_ = end_; }

  /// For a `load` to state what must hold of the values that it has read.
  static void expect(bool condition, const char* what) {
    detail::require<FileError>(condition, "the model is damaged: expected ", what);
  }

 private:
  /// 0 x is NaN unless x is finite. Separate sums let the loop run as vector code.
  template <class Scalar>
  static bool all_finite(const Scalar* values, Index count) {
    constexpr Index lanes = 16;
    std::array<Scalar, lanes> sums{};
    Index i = 0;
    for (; i + lanes <= count; i += lanes) {
      for (Index lane = 0; lane < lanes; ++lane) detail::at(sums, lane) += values[i + lane] * 0;
    }
    Scalar total = 0;
    for (; i < count; ++i) total += values[i] * 0;
    for (const Scalar sum : sums) total += sum;
    return total == 0;
  }

  void copy_to(void* destination, std::size_t count) {
    expect(count <= end_ - next_, "more data");
    source_(next_, {static_cast<std::byte*>(destination), count});
    next_ += count;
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
    const auto [rows, columns] = read_shape<typename T::Scalar>();
    expect(!T::IsVectorAtCompileTime || columns == 1, "a vector");
    T matrix(rows, columns);
    read_values(matrix.data(), matrix.size());
    return matrix;
  }

  template <class T>
  T read_sequence() {
    using Element = typename T::value_type;
    const auto count = detail::to_size(read_count(1));
    T sequence;
    if constexpr (std::same_as<T, std::string>) {
      sequence.resize(count);
      copy_to(sequence.data(), count);
    } else {
      if constexpr (detail::Number<Element>)
        detail::make_room(sequence, std::min(count, (end_ - next_) / sizeof(Element)));
      while (sequence.size() < count) sequence.push_back(read<Element>());
    }
    return sequence;
  }

  static constexpr Index max_rows = (Index{1} << 28) - 1;  // so that the bytes of a column fit in 32 bits
  ByteSource source_;
  std::size_t next_;
  std::size_t end_;
  std::int64_t version_;
};

}  // namespace lineament
