// A model of the AXI DMA in direct register mode (PG021), and of the memory behind it, for simulation.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <lineament/fpga/registers.hpp>

namespace lineament::fpga {

class DmaModel {
 public:
  /// Above 4 GiB, so that both address registers matter.
  static constexpr std::uint64_t first_address = 0x8'1000'0000;

  explicit DmaModel(std::size_t bytes) : memory_(bytes) {}

  [[nodiscard]] std::vector<std::byte>& memory() { return memory_; }

  [[nodiscard]] Word read(Word offset) {
    const Channel& channel = channel_at(offset);
    const Word own = offset % dma::from_device;
    return own == dma::control  ? channel.control
           : own == dma::status ? channel.status
           : own == dma::length ? channel.length
                                : 0;
  }

  void write(Word offset, Word value) {
    Channel& channel = channel_at(offset);
    switch (offset % dma::from_device) {
      case dma::control:
        channel.control = value;
        channel.status = (value & dma::run) != 0 && (channel.status & dma::errors) == 0
                             ? channel.status & ~dma::halted
                             : channel.status | dma::halted;
        if ((value & dma::reset) != 0) out_ = in_ = {};
        break;
      case dma::status:
        channel.status &= ~(value & dma::interrupt);
        break;
      case dma::address:
        channel.address[0] = value;
        break;
      case dma::high_address:
        channel.address[1] = value;
        break;
      case dma::length:
        begin(channel, value & most_length);
        break;
      default:
        break;
    }
  }

  struct Beat {
    std::uint64_t data = 0;
    bool last = false;
  };

  [[nodiscard]] bool sending() const { return out_.left > 0; }
  [[nodiscard]] bool receiving() const { return in_.left > 0 || in_.early.size() < 4; }

  /// While `sending`.
  [[nodiscard]] Beat next_beat() const {
    Beat beat{.last = out_.left <= sizeof beat.data};
    std::memcpy(&beat.data, &memory_[out_.place], std::min(out_.left, sizeof beat.data));
    return beat;
  }

  void beat_taken() {
    if (out_.advance(sizeof(Beat::data))) out_.status |= dma::complete;
  }

  /// While `receiving`. Beats that come with no transfer begin the next one. A packet that is longer than its
  /// room is an error.
  void receive(Word data, bool last) {
    if (in_.left == 0) return in_.early.push_back({data, last});
    std::memcpy(&memory_[in_.place], &data, std::min(in_.left, sizeof data));
    const bool full = in_.advance(sizeof data);
    if (full && !last) in_.status |= internal_error | dma::halted;
    if (!last) return;
    in_.length -= static_cast<Word>(in_.left);
    in_.left = 0;
    in_.status |= dma::complete;
  }

 private:
  static constexpr Word most_length = 0x3FFF;
  static constexpr Word internal_error = 0x10;
  static constexpr Word decode_error = 0x40;

  struct Channel {
    Word control = 0;
    Word status = dma::halted;
    std::array<Word, 2> address{};
    Word length = 0;
    std::size_t place = 0;
    std::size_t left = 0;
    std::vector<Beat> early{};

    /// Tells whether that was all.
    bool advance(std::size_t bytes) {
      place += bytes;
      left -= std::min(left, bytes);
      return left == 0;
    }
  };

  Channel& channel_at(Word offset) { return offset < dma::from_device ? out_ : in_; }

  void begin(Channel& channel, Word length) {
    if (length == 0 || (channel.status & dma::halted) != 0) return;
    const std::uint64_t place =
        (std::uint64_t{channel.address[1]} << 32 | channel.address[0]) - first_address;
    if (place % sizeof(Beat::data) != 0 || place > memory_.size() || length > memory_.size() - place) {
      channel.status |= decode_error | dma::halted;
      return;
    }
    channel.status &= ~dma::idle;
    channel.place = static_cast<std::size_t>(place);
    channel.left = channel.length = length;
    for (const Beat beat : std::exchange(channel.early, {})) receive(static_cast<Word>(beat.data), beat.last);
  }

  std::vector<std::byte> memory_;
  Channel out_;
  Channel in_;
};

}  // namespace lineament::fpga
