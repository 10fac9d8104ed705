// A face as numbers, to keep in a database of your own.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lineament/core/text.hpp>
#include <lineament/gallery/embedding_template.hpp>

namespace lineament {

/// Names the shipped embedding. Vectors compare only if they have the same version.
inline constexpr std::string_view face_vector_version = "lineament-1";

/// Made by `embed`. A gallery of the default method takes one in place of a portrait. `to_bytes` gives all of
/// it as one value for a database, and `load<FaceVector>` reads that.
struct FaceVector {
  std::string version;          ///< The `face_vector_version` that made it.
  std::vector<float> identity;  ///< Who it is: 256 values, which compare by the cosine.

  /// How the photo looks: 128 values. A gallery needs them, since strangers in like photos score higher.
  std::vector<float> appearance;
  /// How unlike the embedding's training faces it is, as a z-score. A gallery needs it for the same reason.
  float novelty = 0;

  /// From the form in which a gallery holds it.
  static FaceVector of(const EmbeddingTemplate& code) {
    return {std::string(face_vector_version), decoded(code.identity, EmbeddingTemplate::identities),
            decoded(code.appearance, EmbeddingTemplate::appearances), code.novelty};
  }

  /// To that form. Throws `InputError` for another version, a wrong length, or a value that is not finite.
  [[nodiscard]] EmbeddingTemplate code() const {
    detail::require(version == face_vector_version, "expected a face vector of version \"",
                    face_vector_version, "\", got \"", printable(version), "\": embed the photo again");
    detail::require(std::abs(novelty) < 1e6F, "expected a finite novelty, got ", novelty);
    EmbeddingTemplate result{.novelty = novelty};
    encode(identity, "identity", EmbeddingTemplate::identities, result.identity.data());
    encode(appearance, "appearance", EmbeddingTemplate::appearances, result.appearance.data());
    return result;
  }

  friend bool operator==(const FaceVector&, const FaceVector&) = default;

  void save(Writer& out) const { out.write(version, identity, appearance, novelty); }
  static FaceVector load(Reader& in) {
    return {in.read<std::string>(), in.read<std::vector<float>>(), in.read<std::vector<float>>(),
            in.read<float>()};
  }

 private:
  static std::vector<float> decoded(std::span<const std::int8_t> codes, kernels::UnitCodes unit) {
    std::vector<float> values(codes.size());
    for (std::size_t i = 0; i < codes.size(); ++i) values[i] = static_cast<float>(codes[i] / unit.scale());
    return values;
  }

  /// Rounding leaves a length near 1. Such a vector is not scaled again, so it gives back its own codes.
  static void encode(const std::vector<float>& values, std::string_view name, kernels::UnitCodes unit,
                     std::int8_t* codes) {
    detail::require(std::ssize(values) == unit.length, "expected ", unit.length, " values of ", name,
                    " in a face vector, got ", values.size());
    double square = 0;
    for (const float value : values) square += static_cast<double>(value) * static_cast<double>(value);
    detail::require(square > 1e-20 && square < 1e20, "expected the ", name,
                    " of a face vector to be finite, and not zero");
    unit.round(values.data(), codes, square > 0.9 && square < 1.02 ? 1 : 1 / std::sqrt(square));
  }
};

/// The cosine between two faces: larger is more alike. Throws `InputError` as `FaceVector::code` does.
inline double similarity(const FaceVector& a, const FaceVector& b) { return a.code().similarity(b.code()); }

}  // namespace lineament
