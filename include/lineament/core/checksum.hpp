// XXH64 with seed 0 (Collet): a checksum that keeps up with memory.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace lineament::detail {

static_assert(std::endian::native == std::endian::little, "lineament needs a little-endian processor");

inline std::uint64_t checksum(std::span<const std::byte> bytes) {
  constexpr std::uint64_t p1 = 0x9E3779B185EBCA87;
  constexpr std::uint64_t p2 = 0xC2B2AE3D27D4EB4F;
  constexpr std::uint64_t p3 = 0x165667B19E3779F9;
  constexpr std::uint64_t p4 = 0x85EBCA77C2B2AE63;
  constexpr std::uint64_t p5 = 0x27D4EB2F165667C5;
  const auto round = [](std::uint64_t sum, std::uint64_t word) {
    return std::rotl(sum + word * p2, 31) * p1;
  };
  const auto take = [&bytes](std::size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), count);
    bytes = bytes.subspan(count);
    return word;
  };

  const std::uint64_t length = bytes.size();
  std::uint64_t hash = p5;
  if (length >= 32) {
    std::array<std::uint64_t, 4> lanes{p1 + p2, p2, 0, 0 - p1};
    while (bytes.size() >= 32) {
      lanes = {round(lanes[0], take(8)), round(lanes[1], take(8)), round(lanes[2], take(8)),
               round(lanes[3], take(8))};
    }
    hash =
        std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
    for (const std::uint64_t lane : lanes) hash = (hash ^ round(0, lane)) * p1 + p4;
  }
  hash += length;
  while (bytes.size() >= 8) hash = std::rotl(hash ^ round(0, take(8)), 27) * p1 + p4;
  if (bytes.size() >= 4) hash = std::rotl(hash ^ (take(4) * p1), 23) * p2 + p3;
  while (!bytes.empty()) hash = std::rotl(hash ^ (take(1) * p5), 11) * p1;
  hash = (hash ^ (hash >> 33)) * p2;
  hash = (hash ^ (hash >> 29)) * p3;
  return hash ^ (hash >> 32);
}

}  // namespace lineament::detail
