// What the driver needs of a board, and the register maps of the core and of the AXI DMA (PG021).
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include <lineament/core/errors.hpp>

namespace lineament {

namespace fpga {

/// The value of one register.
using Word = std::uint32_t;

/// A block of 32-bit registers, by their offsets in bytes. `pause` gives the processor away for a moment.
template <class Block>
concept Registers = requires(Block block, Word word) {
  { block.read(word) } -> std::same_as<Word>;
  block.write(word, word);
  block.pause();
};

/// Memory that is contiguous for the device. A range is handed over before the other side uses it.
template <class Memory>
concept DmaBuffer = requires(Memory memory, std::size_t count) {
  { memory.bytes() } -> std::same_as<std::span<std::byte>>;
  { memory.device_address() } -> std::same_as<std::uint64_t>;
  memory.give_to_device(count, count, /*it_writes=*/true);
  memory.take_from_device(count, count);
};

namespace core {

/// The core's registers, in bytes.
enum Offset : Word {
  identity = 0x00,
  geometry = 0x04,  // lanes in 16 bits, then probes and top in 8 each
  weight_words = 0x08,
  buffers = 0x0C,  // input words and biases, in 16 bits each
  reset = 0x10,
  status = 0x14,
  cycles = 0x18,
  command = 0x1C,
  base = 0x20,
  rows = 0x24,
  words = 0x28,
  probes = 0x2C,
};

/// What the register `identity` holds.
inline constexpr Word our_identity = 0x4C4D'0001;

/// The commands, and the two flags that may be added to one.
enum Command : Word { load_weights = 0, load_biases = 1, multiply = 2, search = 3, streamed = 4, biased = 8 };
/// The bits of the register `status`.
enum Status : Word { busy = 1, claimed = 2, misused = 4, overflow = 8, unframed = 16 };

/// The first words of the weight memory, which streamed weights pass through.
inline constexpr int ring_words = 4;

}  // namespace core

namespace dma {

/// A register lies at its channel plus its offset.
enum Channel : Word { to_device = 0x00, from_device = 0x30 };

/// A channel's control register.
inline constexpr Word control = 0x00;
/// Its status register.
inline constexpr Word status = 0x04;
/// The low half of the buffer's address.
inline constexpr Word address = 0x18;
/// The high half.
inline constexpr Word high_address = 0x1C;
/// Writing it starts a transfer.
inline constexpr Word length = 0x28;

/// The bits of the control register.
enum Control : Word { run = 1, reset = 4, interrupt_enable = 0x1000 };
/// The bits of the status register.
enum Status : Word { halted = 1, idle = 2, errors = 0x70, interrupt = 0x1000 };

/// The status after a transfer.
inline constexpr Word complete = idle | interrupt;

}  // namespace dma
}  // namespace fpga
}  // namespace lineament
