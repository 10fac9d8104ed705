// The envelope of a saved model:  magic, format version, payload length, payload, checksum of all that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <istream>
#include <limits>
#include <ostream>
#include <span>
#include <string_view>

#include <lineament/core/archive.hpp>
#include <lineament/core/checksum.hpp>
#include <lineament/core/files.hpp>

namespace lineament {

inline constexpr std::int64_t format_version = 1;

namespace detail {

/// As in PNG, the high bit and the line ending expose a transfer in text mode.
inline constexpr std::string_view magic = "\x89LMNT\r\n\x1a";
inline constexpr std::size_t word_size = 8;
inline constexpr std::size_t header_size = 3 * word_size;

inline bool has_magic(std::span<const std::byte> bytes) {
  return bytes.size() >= magic.size() && std::memcmp(bytes.data(), magic.data(), magic.size()) == 0;
}

/// The size of the whole file, from its header.
inline std::size_t stated_size(std::span<const std::byte> bytes) {
  require<FileError>(!bytes.empty(), "expected a lineament model, but it is empty");
  require<FileError>(has_magic(bytes), "it is not a lineament model");
  Reader header(bytes.subspan(magic.size()));
  const auto version = header.read<std::int64_t>();
  require<FileError>(version == format_version, "expected format version ", format_version, ", got ", version,
                     ": the model is damaged or comes from a newer lineament");
  const auto length = header.read<Index>();
  Reader::expect(length >= 0, "a length that fits in the file");
  return header_size + to_size(length) + word_size;
}

}  // namespace detail

/// Whether the file begins as a model does, of any version.
inline bool is_model_file(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  return detail::has_magic(detail::read_start(in));
}

/// These take any model with `save` and `load`: a recogniser, or a single fitted part.
template <class Model>
Bytes to_bytes(const Model& model) {
  Writer writer;
  writer.write_bytes(std::as_bytes(std::span(detail::magic)));
  writer.write(format_version, std::int64_t{0}, model, std::int64_t{0});
  Bytes bytes = std::move(writer).bytes();

  const std::size_t end = bytes.size() - detail::word_size;
  const std::uint64_t length = end - detail::header_size;
  std::memcpy(&bytes[detail::header_size - detail::word_size], &length, sizeof length);
  const std::uint64_t sum = detail::checksum(std::span(bytes).first(end));
  std::memcpy(&bytes[end], &sum, sizeof sum);
  return bytes;
}

template <class Model>
void save(const Model& model, std::ostream& out) {
  const Bytes bytes = to_bytes(model);
  out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
  detail::require<FileError>(out.good(), "cannot write the model to the stream");
}

/// Replaces the file atomically, and leaves it readable by its owner only.
template <class Model>
void save(const Model& model, const std::filesystem::path& path) {
  const Bytes bytes = to_bytes(model);
  detail::blaming(path.string(), [&] { detail::replace_file(path, bytes); });
}

template <class Model>
Model load(std::span<const std::byte> bytes) {
  const std::size_t size = detail::stated_size(bytes);
  detail::require<FileError>(bytes.size() >= size, "the model is cut short: expected ", size, " bytes, got ",
                             bytes.size());
  Reader::expect(bytes.size() == size, "nothing after the checksum");
  const auto checked = bytes.first(size - detail::word_size);
  const std::uint64_t sum = detail::checksum(checked);
  Reader::expect(std::memcmp(&sum, &bytes[checked.size()], sizeof sum) == 0, "a checksum that matches");

  Reader reader(checked.subspan(detail::header_size));
  try {
    auto model = reader.read<Model>();
    Reader::expect(reader.done(), "nothing after the last stage");
    return model;
  } catch (const InputError& error) {
    detail::fail<FileError>("the model is damaged: ", error.what());
  }
}

/// Takes one model from the stream, and leaves what follows it.
template <class Model>
Model load(std::istream& in) {
  Bytes bytes;
  detail::read_up_to(in, bytes, detail::header_size);
  detail::read_up_to(in, bytes, detail::stated_size(bytes));
  return load<Model>(std::span(bytes));
}

template <class Model>
Model load(const std::filesystem::path& path) {
  return detail::blaming(path.string(), [&] {
    std::ifstream in = detail::open_file(path);
    auto model = load<Model>(in);
    Reader::expect(in.peek() == std::istream::traits_type::eof(), "nothing after the checksum");
    return model;
  });
}

}  // namespace lineament
