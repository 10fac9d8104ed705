// XXH64 with seed 0 (Collet): a checksum that keeps up with memory.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>

namespace lineament::detail {

static_assert(std::endian::native == std::endian::little, "lineament needs a little-endian processor");

class Checksum {
 public:
  static constexpr std::size_t stripe = 32;

  /// For every part but the last: whole stripes.
  void add(std::span<const std::byte> bytes) {
    length_ += bytes.size();
    std::array lanes = lanes_;
    while (!bytes.empty()) {
      lanes = {round(lanes[0], take(bytes, 8)), round(lanes[1], take(bytes, 8)),
               round(lanes[2], take(bytes, 8)), round(lanes[3], take(bytes, 8))};
    }
    lanes_ = lanes;
  }

  [[nodiscard]] std::uint64_t finish(std::span<const std::byte> bytes) {
    add(bytes.first(bytes.size() / stripe * stripe));
    bytes = bytes.last(bytes.size() % stripe);
    std::uint64_t hash = p5;
    if (length_ > 0) {
      hash = std::rotl(lanes_[0], 1) + std::rotl(lanes_[1], 7) + std::rotl(lanes_[2], 12) +
             std::rotl(lanes_[3], 18);
      for (const std::uint64_t lane : lanes_) hash = (hash ^ round(0, lane)) * p1 + p4;
    }
    hash += length_ + bytes.size();
    while (bytes.size() >= 8) hash = std::rotl(hash ^ round(0, take(bytes, 8)), 27) * p1 + p4;
    if (bytes.size() >= 4) hash = std::rotl(hash ^ (take(bytes, 4) * p1), 23) * p2 + p3;
    while (!bytes.empty()) hash = std::rotl(hash ^ (take(bytes, 1) * p5), 11) * p1;
    hash = (hash ^ (hash >> 33)) * p2;
    hash = (hash ^ (hash >> 29)) * p3;
    return hash ^ (hash >> 32);
  }

 private:
  static constexpr std::uint64_t p1 = 0x9E3779B185EBCA87;
  static constexpr std::uint64_t p2 = 0xC2B2AE3D27D4EB4F;
  static constexpr std::uint64_t p3 = 0x165667B19E3779F9;
  static constexpr std::uint64_t p4 = 0x85EBCA77C2B2AE63;
  static constexpr std::uint64_t p5 = 0x27D4EB2F165667C5;

  static std::uint64_t round(std::uint64_t sum, std::uint64_t word) {
    return std::rotl(sum + word * p2, 31) * p1;
  }

  static std::uint64_t take(std::span<const std::byte>& bytes, std::size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), count);
    bytes = bytes.subspan(count);
    return word;
  }

  std::array<std::uint64_t, 4> lanes_{p1 + p2, p2, 0, 0 - p1};
  std::uint64_t length_ = 0;
};

inline std::uint64_t checksum(std::span<const std::byte> bytes) { return Checksum().finish(bytes); }

/// A checksum of a history: the one before, and the words that describe the latest change.
inline std::uint64_t chained_checksum(std::uint64_t before, std::initializer_list<std::uint64_t> change) {
  const std::array parts{before, checksum(std::as_bytes(std::span(change)))};
  return checksum(std::as_bytes(std::span(parts)));
}

}  // namespace lineament::detail
