// Carries one command at a time to the core, through the AXI DMA, and checks everything that comes back.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ios>
#include <span>
#include <utility>

#include <lineament/core/types.hpp>
#include <lineament/fpga/registers.hpp>

namespace lineament::fpga {

/// How the driver uses the DMA.
struct LinkOptions {
  /// For each wait.
  std::chrono::milliseconds timeout{2000};

  /// The DMA's "width of buffer length register". Fewer bits than it has are safe.
  int length_bits = 14;
};

/// The parameters that a core was built with.
struct Geometry {
  Index lanes = 0;         // the bytes in a word
  Index probes = 0;        ///< In one pass.
  Index top = 0;           ///< The rows that it ranks for each probe.
  Index weight_words = 0;  ///< Its memory for weights.
  Index input_words = 0;   ///< Its memory for inputs.
  Index biases = 0;        ///< Its memory for biases.
};

struct Command {
  Word code = 0;
  Index rows = 1;
  Index words = 1;
  Index probes = 1;
  Index base = 0;
};

template <Registers Block, DmaBuffer Buffer>
class Link {
 public:
  Link(Block core, Block dma, Buffer buffer, LinkOptions options)
      : core_(std::move(core)), dma_(std::move(dma)), buffer_(std::move(buffer)), options_(options) {
    detail::require(options.length_bits >= 8 && options.length_bits <= 26 && options.timeout.count() > 0,
                    "expected a length of 8 to 26 bits and a timeout above 0, got ", options.length_bits,
                    " bits");
    detail::require<DeviceError>(buffer_.device_address() % line == 0 && buffer_.bytes().size() >= 2 * line,
                                 "expected a DMA buffer of at least ", 2 * line, " bytes, aligned to ", line);
    packet_ = std::min(buffer_.bytes().size() / 2, (std::size_t{1} << options.length_bits) - 1) / line * line;
    reset();
  }

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  /// How many 32-bit results one command can give.
  [[nodiscard]] Index most_results() const { return static_cast<Index>(packet_ / sizeof(Word)); }

  /// False if the core has an error, or has had a hardware reset.
  [[nodiscard]] bool ready() { return core_.read(core::status) == core::claimed; }

  /// Nothing is written to a core that is not ours.
  void reset() {
    const Word identity = core_.read(core::identity);
    detail::require<DeviceError>(
        identity == core::our_identity, "expected a lineament core, with the identity 0x", hex,
        Word{core::our_identity}, ", got 0x", identity, ": check the bitstream and the device");
    const auto field = [&](Word offset, int first, int bits) {
      return static_cast<Index>(core_.read(offset) >> first & ((1U << bits) - 1));
    };
    geometry_ = {field(core::geometry, 0, 16), field(core::geometry, 16, 8),
                 field(core::geometry, 24, 8), field(core::weight_words, 0, 17),
                 field(core::buffers, 0, 16),  field(core::buffers, 16, 16)};
    detail::require<DeviceError>(
        geometry_.lanes >= 8 && geometry_.lanes % 8 == 0 && geometry_.weight_words > core::ring_words &&
            std::min({geometry_.probes, geometry_.top, geometry_.input_words, geometry_.biases}) >= 1,
        "the core reports a geometry that cannot be");

    // The DMA finishes the bursts that it has begun, so it goes first. Even when idle it takes four beats
    // from a core that still has results, so it also goes last.
    reset_dma();
    core_.write(core::reset, 1);
    reset_dma();
    for (const Word channel : {dma::to_device, dma::from_device}) {
      dma_.write(channel + dma::control, dma::run | dma::interrupt_enable);
      await("the DMA to start", [&] { return (dma_.read(channel + dma::status) & dma::halted) == 0; });
    }
  }

  /// Sends the command and its stream, fills `results`, and returns the cycles that the core counted.
  std::int64_t run(const Command& command, std::span<const std::int8_t> stream,
                   std::span<std::int32_t> results) {
    for (const auto& [offset, value] : {std::pair{core::base, command.base},
                                        {core::rows, command.rows},
                                        {core::words, command.words},
                                        {core::probes, command.probes}}) {
      core_.write(offset, static_cast<Word>(value));
    }
    core_.write(core::command, command.code);
    if (!results.empty()) begin(dma::from_device, packet_, results.size_bytes());
    while (!stream.empty()) {
      const std::size_t length = std::min(stream.size(), packet_);
      std::memcpy(buffer_.bytes().data(), stream.data(), length);
      begin(dma::to_device, 0, length);
      await("the core to take its data", [&] { return finished(dma::to_device); });
      stream = stream.subspan(length);
    }
    if (!results.empty()) receive(results);
    await("the core to finish", [&] { return (core_status() & core::busy) == 0; });
    return core_.read(core::cycles);
  }

 private:
  /// Of a cache, and more than any memory bus is wide.
  static constexpr std::size_t line = 128;

  static constexpr auto hex = &std::hex;

  template <class Done>
  void await(const char* what, const Done& done, bool pausing = false) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds spin(200);  // most commands end sooner than a sleeper would wake
    for (const auto start = Clock::now();;) {
      const auto waited = Clock::now() - start;  // read first, so that being descheduled is no timeout
      if (done()) return;
      detail::require<DeviceError>(waited < options_.timeout, "waited ", options_.timeout.count(),
                                   " ms in vain for ", what);
      if (pausing && waited > spin) dma_.pause();
    }
  }

  void reset_dma() {
    dma_.write(dma::control, dma::reset);
    await("the DMA to reset", [&] { return (dma_.read(dma::control) & dma::reset) == 0; });
  }

  Word core_status() {
    const Word status = core_.read(core::status);
    detail::require<DeviceError>((status & core::claimed) != 0, "the core was reset during a command");
    detail::require<DeviceError>((status & core::misused) == 0, "the core refused a command");
    detail::require<DeviceError>((status & core::overflow) == 0, "a command reached past the core's memory");
    detail::require<DeviceError>((status & core::unframed) == 0,
                                 "the core got a longer packet than it expected");
    return status;
  }

  void begin(Word channel, std::size_t offset, std::size_t length) {
    const std::uint64_t address = buffer_.device_address() + offset;
    buffer_.give_to_device(offset, length, channel == dma::from_device);
    dma_.write(channel + dma::status, dma::interrupt);
    dma_.write(channel + dma::address, static_cast<Word>(address));
    dma_.write(channel + dma::high_address, static_cast<Word>(address >> 32));
    dma_.write(channel + dma::length, static_cast<Word>(length));
  }

  /// A fault on either channel, or in the core, can stall the other.
  bool finished(Word channel) {
    const bool done = (dma_.read(channel + dma::status) & dma::complete) == dma::complete;
    for (const Word each : {dma::to_device, dma::from_device}) {
      const Word status = dma_.read(each + dma::status);
      detail::require<DeviceError>((status & (dma::errors | dma::halted)) == 0, "the DMA ",
                                   each == dma::to_device ? "to" : "from",
                                   " the core failed, with the status 0x", hex, status);
    }
    core_status();
    return done;
  }

  void receive(std::span<std::int32_t> results) {
    await(
        "the core's results", [&] { return finished(dma::from_device); }, /*pausing=*/true);
    const Word length = dma_.read(dma::from_device + dma::length);
    detail::require<DeviceError>(length == results.size_bytes(), "expected a packet of ",
                                 results.size_bytes(), " bytes from the core, got ", length);
    buffer_.take_from_device(packet_, length);
    std::memcpy(results.data(), buffer_.bytes().data() + packet_, length);
  }

  Block core_;
  Block dma_;
  Buffer buffer_;
  LinkOptions options_;
  Geometry geometry_;
  std::size_t packet_ = 0;  // the buffer holds one on its way out, and then one on its way in
};

}  // namespace lineament::fpga
