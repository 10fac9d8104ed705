// What a gallery keeps of a sample that has an embedding.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include <lineament/gallery/results.hpp>
#include <lineament/kernels/unit_codes.hpp>
#include <lineament/serial/checksum.hpp>

namespace lineament {

/// One sample's embedding, in 8 bits.
struct EmbeddingTemplate {
  /// Of the vector that says who it is.
  static constexpr Index identity_length = 256;
  /// Of the vector that says how the sample was taken.
  static constexpr Index appearance_length = 128;
  static constexpr kernels::UnitCodes identities{identity_length};     ///< The scale of `identity`.
  static constexpr kernels::UnitCodes appearances{appearance_length};  ///< The scale of `appearance`.

  std::array<std::int8_t, identity_length> identity{};      ///< Who it is.
  std::array<std::int8_t, appearance_length> appearance{};  ///< How the sample was taken.
  float novelty = 0;  ///< How unlike the embedding's training samples it is, as a z-score.

  /// The cosine between the identities.
  [[nodiscard]] double similarity(const EmbeddingTemplate& other) const {
    return identities.product(identity.data(), other.identity.data());
  }

  /// The cosine between the appearances.
  [[nodiscard]] double shared_appearance(const EmbeddingTemplate& other) const {
    return appearances.product(appearance.data(), other.appearance.data());
  }

  /// Whether no quarter of the sample is like those that the embedding learned from. Such samples all have
  /// nearly one embedding.
  [[nodiscard]] bool is_featureless() const { return novelty > 1.5F; }

  friend bool operator==(const EmbeddingTemplate&, const EmbeddingTemplate&) = default;

  /// An order that has nothing to do with the person, to sample by.
  [[nodiscard]] std::uint64_t key() const { return detail::checksum(std::as_bytes(std::span(identity))); }

  void save(Writer& out) const {
    out.write_values(identity.data(), identities.length);
    out.write_values(appearance.data(), appearances.length);
    out.write(novelty);
  }

  static EmbeddingTemplate load(Reader& in) {
    EmbeddingTemplate code;
    in.read_values(code.identity.data(), identities.length);
    in.read_values(code.appearance.data(), appearances.length);
    code.novelty = in.read<float>();
    Reader::expect(std::ranges::min(code.identity) >= -127, "codes from -127 to 127");
    return code;
  }
};

/// A sample, as an encoder hands it to a gallery.
struct EncodedSample {
  EmbeddingTemplate code;          ///< Its embedding.
  std::optional<Verdict> fault{};  ///< The verdict, if it is too poor to judge by that.
  bool poor = false;               ///< Whether another method may judge it better.
};

}  // namespace lineament
