// What a model file says that it holds.
#pragma once

#include <concepts>
#include <ostream>
#include <string>
#include <string_view>

#include <lineament/core/text.hpp>
#include <lineament/serial/archive.hpp>

namespace lineament {

/// The method and the stages of a saved model.
struct ModelKind {
  std::string method;  ///< "eigenfaces", or "custom" for a bare pipeline.
  std::string stages;  ///< Such as "float: resize > quantised(pca) > nearest(euclidean)".

  /// For a model that computes in `Scalar`, with this tag for its stages.
  template <class Scalar>
  static ModelKind of(std::string_view method, std::string_view tag) {
    return {std::string(method), detail::text(std::same_as<Scalar, float> ? "float: " : "double: ", tag)};
  }

  /// Reads a kind, and throws `FileError` unless it is this one.
  void require_next(Reader& in) const {
    const ModelKind found = load(in);
    detail::require<FileError>(found == *this, "expected a model of ", *this, ", got one of ", found);
  }

  friend bool operator==(const ModelKind&, const ModelKind&) = default;
  friend std::ostream& operator<<(std::ostream& out, const ModelKind& kind) {
    return out << kind.method << " (" << kind.stages << ')';
  }

  void save(Writer& out) const { out.write(method, stages); }

  static ModelKind load(Reader& in) {
    return {printable(in.read<std::string>()), printable(in.read<std::string>())};
  }
};

}  // namespace lineament
