// The detector's inner loop: small decision tables, run on a whole vector of neighbouring windows at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <lineament/kernels/dispatch.hpp>

#if defined(LINEAMENT_X86)
#include <immintrin.h>
#elif defined(LINEAMENT_NEON) && defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace lineament::kernels {

/// With cells from 0 to `most_cell`, a threshold less a difference fits in a byte.
inline constexpr std::int8_t most_cell = 84;
inline constexpr std::int8_t most_threshold = 43;

/// With so many ferns, a sum less a threshold fits in 16 bits.
inline constexpr std::int8_t most_leaf = 31;
inline constexpr Index most_scanned_ferns = 512;

/// How many cells `scan` reads past those of the last window.
inline constexpr Index fern_overrun = 64;

/// Whether one cell exceeds another by more than a threshold.
struct CellTest {
  std::int32_t first = 0;
  std::int32_t second = 0;
  std::int8_t threshold = 0;
};

/// Test i gives bit i of the number of a leaf.
struct Fern {
  static constexpr std::size_t depth = 4;

  std::array<CellTest, depth> tests{};
  std::array<std::int8_t, std::size_t{1} << depth> leaves{};

  [[nodiscard]] std::size_t leaf(const std::int8_t* window) const {
    std::size_t number = 0;
    for (std::size_t i = 0; i < depth; ++i)
      number |= std::size_t{window[tests[i].first] - window[tests[i].second] > tests[i].threshold} << i;
    return number;
  }
};

/// A window goes on if the sum of all leaves so far is at least the threshold.
struct FernStage {
  std::array<Fern, 8> ferns{};
  std::int32_t threshold = 0;
};

struct Survivor {
  Index window;
  int sum;
};

// NOLINTBEGIN(portability-simd-intrinsics)

/// The two steps that compiler vectors lack, or do a lane at a time.
struct ByteLanes {
#if defined(LINEAMENT_X86)
  [[gnu::target(LINEAMENT_AVX512)]] static void fill(Pack<std::int8_t, 64>& lanes, std::int8_t value) {
    lanes = reinterpret_cast<Pack<std::int8_t, 64>>(_mm512_set1_epi8(value));
  }

  [[gnu::target(LINEAMENT_AVX512)]] static void look_up(Pack<std::int8_t, 64>& lanes,
                                                        const std::int8_t* table) {
    const __m512i tables =
        _mm512_maskz_broadcast_i32x4(0xFFFF, _mm_loadu_si128(reinterpret_cast<const __m128i*>(table)));
    lanes = reinterpret_cast<Pack<std::int8_t, 64>>(
        _mm512_shuffle_epi8(tables, reinterpret_cast<__m512i>(lanes)));
  }

  [[gnu::target(LINEAMENT_AVX2)]] static void fill(Pack<std::int8_t, 32>& lanes, std::int8_t value) {
    lanes = reinterpret_cast<Pack<std::int8_t, 32>>(_mm256_set1_epi8(value));
  }

  [[gnu::target(LINEAMENT_AVX2)]] static void look_up(Pack<std::int8_t, 32>& lanes,
                                                      const std::int8_t* table) {
    const __m256i tables =
        _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(table)));
    lanes = reinterpret_cast<Pack<std::int8_t, 32>>(
        _mm256_shuffle_epi8(tables, reinterpret_cast<__m256i>(lanes)));
  }
#endif

  LINEAMENT_KERNEL static void fill(Pack<std::int8_t, 16>& lanes, std::int8_t value) {
    lanes = Pack<std::int8_t, 16>{} + value;
  }

  /// Each lane, from 0 to 15, becomes that entry of the table.
  LINEAMENT_KERNEL static void look_up(Pack<std::int8_t, 16>& lanes, const std::int8_t* table) {
#if defined(LINEAMENT_NEON) && defined(__aarch64__)
    lanes = vqtbl1q_s8(vld1q_s8(table), reinterpret_cast<uint8x16_t>(lanes));
#else
    std::array<std::int8_t, 16> values{};
    store(lanes, values.data());
    for (std::int8_t& value : values) value = table[value];
    load(lanes, values.data());
#endif
  }
};

// NOLINTEND(portability-simd-intrinsics)

/// The running sums of `Lanes` windows, a cell apart. Those of the even and the odd windows lie in two
/// vectors of 16-bit lanes, so that no byte has to change its place.
template <int Lanes>
class WindowSums {
 public:
  LINEAMENT_KERNEL void add(const Fern& fern, const std::int8_t* window) {
    Bits leaf = {};
    LINEAMENT_UNROLL(4)
    for (const CellTest& test : fern.tests) {
      Bytes first;
      Bytes second;
      Bytes threshold;
      load(first, window + test.first);
      load(second, window + test.second);
      ByteLanes::fill(threshold, test.threshold);
      leaf = leaf >> 1 | (LINEAMENT_AS<Bits>(threshold + second - first) & 0x8080);
    }
    auto values = LINEAMENT_AS<Bytes>(leaf >> 4);
    ByteLanes::look_up(values, fern.leaves.data());
    even_ += LINEAMENT_AS<Sums>(LINEAMENT_AS<Bits>(values) << 8) >> 8;
    odd_ += LINEAMENT_AS<Sums>(values) >> 8;
  }

  /// Rejects the windows below the threshold, and tells whether any is left.
  LINEAMENT_KERNEL bool pass(std::int32_t threshold) {
    Bytes low;
    Bytes high;
    ByteLanes::fill(low, static_cast<std::int8_t>(threshold));
    ByteLanes::fill(high, static_cast<std::int8_t>(threshold >> 8));
    const auto thresholds = LINEAMENT_AS<Sums>(LINEAMENT_AS<Bits>(low) >> 8 | LINEAMENT_AS<Bits>(high) << 8);
    rejected_ |= (LINEAMENT_AS<Bits>(even_ - thresholds) >> 8 & 0x80) |
                 (LINEAMENT_AS<Bits>(odd_ - thresholds) & 0x8000);
    const auto words = LINEAMENT_AS<Pack<std::uint64_t, Lanes / 8>>(rejected_);
    std::uint64_t all = words[0];
    LINEAMENT_UNROLL(8)
    for (int i = 1; i < Lanes / 8; ++i) all &= words[i];
    return all != 0x8080808080808080;
  }

  LINEAMENT_KERNEL void report(Index first, Index count, std::vector<Survivor>& survivors) const {
    for (Index i = 0; i < std::min<Index>(Lanes, count); ++i) {
      if (LINEAMENT_AS<Bytes>(rejected_)[i] == 0)
        survivors.push_back({first + i, i % 2 == 0 ? even_[i / 2] : odd_[i / 2]});
    }
  }

 private:
  using Bytes = Pack<std::int8_t, Lanes>;
  using Bits = Pack<std::uint16_t, Lanes / 2>;
  using Sums = Pack<std::int16_t, Lanes / 2>;

  Sums even_ = {};
  Sums odd_ = {};
  Bits rejected_ = {};  // the top bit of each window's byte
};

/// Those that pass every stage, of the windows that begin at cells 0, ..., count - 1.
inline std::vector<Survivor> scan(std::span<const FernStage> stages, const std::int8_t* cells, Index count) {
  std::vector<Survivor> survivors;
  dispatch([=, &survivors](auto isa) LINEAMENT_KERNEL {
    constexpr int lanes = decltype(isa)::template lanes<std::int8_t>;
    for (Index first = 0; first < count; first += lanes) {
      WindowSums<lanes> sums;
      auto stage = stages.begin();
      for (; stage != stages.end(); ++stage) {
        for (const Fern& fern : stage->ferns) sums.add(fern, cells + first);
        if (!sums.pass(stage->threshold)) break;
      }
      if (stage == stages.end()) WindowSums<lanes>(sums).report(first, count - first, survivors);
    }
  });
  return survivors;
}

}  // namespace lineament::kernels
