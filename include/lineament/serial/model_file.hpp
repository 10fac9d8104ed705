// The envelope of a saved model:  magic, format version, payload length, payload, checksum of all that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <istream>
#include <limits>
#include <ostream>
#include <span>
#include <string_view>

#include <lineament/serial/archive.hpp>
#include <lineament/serial/checksum.hpp>
#include <lineament/serial/replace_file.hpp>

namespace lineament {

namespace detail {

/// As in PNG, the high bit and the line ending expose a transfer in text mode.
inline constexpr std::string_view magic = "\x89LMNT\r\n\x1a";
inline constexpr std::size_t word_size = 8;
inline constexpr std::size_t header_size = 3 * word_size;

inline bool has_magic(std::span<const std::byte> bytes) {
  return bytes.size() >= magic.size() && std::memcmp(bytes.data(), magic.data(), magic.size()) == 0;
}

/// The file passes through a buffer of this size, so neither saving nor loading holds a copy of it.
inline constexpr std::size_t buffer_size = 2048 * Checksum::stripe;

inline ByteSource source_of(std::span<const std::byte> bytes) {
  return [bytes](std::size_t offset, std::span<std::byte> to) {
    std::ranges::copy(bytes.subspan(offset, to.size()), to.begin());
  };
}

/// `position` is where the stream stands, and is kept up.
inline ByteSource source_of(std::streambuf& file, std::size_t& position) {
  return [&](std::size_t offset, std::span<std::byte> to) {
    if (offset != position) file.pubseekpos(static_cast<std::streamoff>(offset));
    require<FileError>(file.sgetn(reinterpret_cast<char*>(to.data()), std::ssize(to)) == std::ssize(to),
                       "cannot read it");
    position = offset + to.size();
  };
}

struct Header {
  std::int64_t version;
  std::size_t size;  // of the whole file
};

inline Header read_header(std::span<const std::byte> header) {
  require<FileError>(!header.empty(), "expected a lineament model, but it is empty");
  require<FileError>(has_magic(header), "it is not a lineament model");
  Reader in(source_of(header), magic.size(), header.size());
  const auto version = in.read<std::int64_t>();
  require<FileError>(version >= 1 && version <= format_version, "expected a format version from 1 to ",
                     format_version, ", got ", version,
                     ": the model is damaged or comes from a newer lineament");
  const auto length = in.read<Index>();
  Reader::expect(length >= 0, "a length that fits in the file");
  return {version, header_size + to_size(length) + word_size};
}

/// A reader of the payload, once the envelope has been found whole.
LINEAMENT_FUNCTION Reader open_envelope(const ByteSource& source, std::size_t size);

/// The payload is written twice: to measure it, and to send it.
LINEAMENT_FUNCTION void write_envelope(FunctionRef<void(Writer&)> payload, const ByteSink& sink);

template <class Model>
void write_model(const Model& model, const ByteSink& sink) {
  write_envelope([&](Writer& out) { out.write(model); }, sink);
}

template <class Model>
Model read_model(const ByteSource& source, std::size_t size) {
  Reader in = open_envelope(source, size);
  try {
    auto model = in.read<Model>();
    Reader::expect(in.done(), "nothing after the last stage");
    return model;
  } catch (const InputError& error) {
    fail<FileError>("the model is damaged: ", error.what());
  }
}

}  // namespace detail

/// Whether the file begins as a model does, of any version.
inline bool is_model_file(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  return detail::has_magic(detail::read_start(in));
}

/// The format version of a model file.
inline std::int64_t format_version_of(const std::filesystem::path& path) {
  return detail::blaming(utf8_of(path), [&] {
    std::ifstream in = detail::open_file(path);
    Bytes header;
    detail::read_up_to(in, header, detail::header_size);
    return detail::read_header(header).version;
  });
}

/// These take any model with `save` and `load`: a recogniser, or a single fitted part.
template <class Model>
Bytes to_bytes(const Model& model) {
  Bytes bytes;
  detail::write_model(
      model, [&](std::span<const std::byte> part) { bytes.insert(bytes.end(), part.begin(), part.end()); });
  return bytes;
}

/// Throws `FileError` if the stream fails.
template <class Model>
void save(const Model& model, std::ostream& out) {
  detail::write_model(model, [&](std::span<const std::byte> part) {
    out.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
  });
  detail::require<FileError>(out.flush().good(), "cannot write the model to the stream");
}

/// Replaces the file atomically, and keeps its owner and permissions. A new file is readable by its owner
/// only.
template <class Model>
void save(const Model& model, const std::filesystem::path& path) {
  detail::blaming(utf8_of(path), [&] {
    detail::replace_file(path, [&](const ByteSink& sink) { detail::write_model(model, sink); });
  });
}

/// Throws `FileError` if the bytes are damaged, or hold another type of model.
template <class Model>
Model load(std::span<const std::byte> bytes) {
  return detail::read_model<Model>(detail::source_of(bytes), bytes.size());
}

/// Takes one model from the stream, and leaves what follows it. Its bytes are held until it is loaded.
template <class Model>
Model load(std::istream& in) {
  Bytes bytes;
  detail::read_up_to(in, bytes, detail::header_size);
  detail::read_up_to(in, bytes, detail::read_header(bytes).size);
  return load<Model>(std::span(bytes));
}

/// The same, from a file.
template <class Model>
Model load(const std::filesystem::path& path) {
  return detail::blaming(utf8_of(path), [&] {
    std::ifstream in = detail::open_file(path);
    const std::streamoff size = in.rdbuf()->pubseekoff(0, std::ios::end);
    if (size < 0) return load<Model>(in);  // a pipe
    auto position = static_cast<std::size_t>(size);
    return detail::read_model<Model>(detail::source_of(*in.rdbuf(), position), position);
  });
}

#if LINEAMENT_DEFINITIONS
namespace detail {

Reader open_envelope(const ByteSource& source, std::size_t size) {
  Bytes buffer(std::min(size, header_size));
  source(0, buffer);
  const auto [version, stated] = read_header(buffer);
  require<FileError>(size >= stated, "the model is cut short: expected ", stated, " bytes, got ", size);
  Reader::expect(size == stated, "nothing after the checksum");

  const std::size_t end = size - word_size;
  Checksum sum;
  for (std::size_t first = 0;; first += buffer_size) {
    buffer.resize(std::min(buffer_size, end - first));
    source(first, buffer);
    if (first + buffer.size() == end) break;
    sum.add(buffer);
  }
  Reader::expect(Reader(source, end, size).read<std::uint64_t>() == sum.finish(buffer),
                 "a checksum that matches");
  return {source, header_size, end, version};
}

void write_envelope(FunctionRef<void(Writer&)> payload, const ByteSink& sink) {
  std::size_t length = 0;
  Writer counter([&](std::span<const std::byte> bytes) { length += bytes.size(); });
  payload(counter);

  Checksum sum;
  Bytes buffer;
  Writer out([&](std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      if (buffer.size() == buffer_size) {
        sum.add(buffer);
        sink(buffer);
        buffer.clear();
      }
      const auto part = bytes.first(std::min(bytes.size(), buffer_size - buffer.size()));
      buffer.insert(buffer.end(), part.begin(), part.end());
      bytes = bytes.subspan(part.size());
    }
  });
  out.write_values(magic.data(), std::ssize(magic));
  out.write(format_version, length);
  payload(out);
  sink(buffer);
  Writer(sink).write(sum.finish(buffer));
}

}  // namespace detail
#endif

}  // namespace lineament
