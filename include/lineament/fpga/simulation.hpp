// The core as Verilator compiled it, on a simulated board. `Core` is the class that Verilator made.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <lineament/core/random.hpp>
#include <lineament/fpga/device.hpp>
#include <lineament/fpga/dma_model.hpp>

namespace lineament::fpga {

/// The options of a simulated device.
struct SimulationOptions {
  /// The chance that a stream holds back in a cycle.
  double stalls = 0;
  std::uint64_t seed = 0;
  std::size_t buffer_bytes = std::size_t{1} << 15;  ///< The size of the DMA buffer.
};

/// The clock runs only while the driver uses a register, so cycle counts leave out the host's own time.
template <class Core>
class Board {
 public:
  explicit Board(SimulationOptions options = {})
      : options_(options), random_(options.seed), dma_(options.buffer_bytes), cached_(options.buffer_bytes) {
    context_.threads(1);
    core_ = std::make_unique<Core>(&context_);
    core_->s_axi_bready = core_->s_axi_rready = 1;
    core_->s_axi_awvalid = core_->s_axi_wvalid = core_->s_axi_arvalid = core_->s_axis_tvalid = 0;
    press_reset();
  }

  void press_reset() {
    core_->aresetn = 0;
    for (int i = 0; i < 4; ++i) tick();
    core_->aresetn = 1;
    dma_.write(dma::control, dma::reset);
  }

  /// The `Registers` of the core or of the DMA.
  struct Port {
    Board* board;
    bool is_dma;

    [[nodiscard]] Word read(Word offset) const {
      return is_dma ? board->read_dma(offset) : board->read_core(offset);
    }
    void write(Word offset, Word value) const {
      is_dma ? board->write_dma(offset, value) : board->write_core(offset, value);
    }
    static void pause() {}
  };

  /// A `DmaBuffer` behind a cache that is never coherent, so a missing handover shows.
  struct Memory {
    Board* board;

    [[nodiscard]] std::span<std::byte> bytes() const { return board->cached_; }
    static std::uint64_t device_address() { return DmaModel::first_address; }

    void give_to_device(std::size_t offset, std::size_t length, bool it_writes) const {
      if (!it_writes) std::copy_n(&board->cached_[offset], length, &board->dma_.memory()[offset]);
    }
    void take_from_device(std::size_t offset, std::size_t length) const {
      std::copy_n(&board->dma_.memory()[offset], length, &board->cached_[offset]);
    }
  };

 private:
  /// Valid stays up until its beat is taken, as AXI4-Stream requires.
  void tick() {
    const auto willing = [&] { return options_.stalls == 0 || random_.uniform() >= options_.stalls; };
    core_->s_axis_tvalid = dma_.sending() && (core_->s_axis_tvalid || willing());
    core_->m_axis_tready = dma_.receiving() && willing();
    if (core_->s_axis_tvalid) {
      const auto [data, last] = dma_.next_beat();
      core_->s_axis_tdata = data;
      core_->s_axis_tlast = last;
    }
    core_->aclk = 0;
    core_->eval();
    const bool taken = core_->s_axis_tvalid && core_->s_axis_tready;
    if (core_->m_axis_tvalid && core_->m_axis_tready)
      dma_.receive(core_->m_axis_tdata, core_->m_axis_tlast != 0);
    core_->aclk = 1;
    core_->eval();
    if (taken) {
      dma_.beat_taken();
      core_->s_axis_tvalid = 0;
    }
  }

  /// Runs up to the cycle in which the signal is high, and that one too.
  void tick_through(const std::uint8_t& signal) {
    for (int waited = 0; waited < 64; ++waited) {
      const bool high = signal != 0;
      tick();
      if (high) return;
    }
    detail::fail<DeviceError>("the core does not answer on AXI4-Lite");
  }

  Word read_core(Word offset) {
    core_->s_axi_araddr = offset & 0x3F;
    core_->s_axi_arvalid = 1;
    tick_through(core_->s_axi_arready);
    core_->s_axi_arvalid = 0;
    const Word value = core_->s_axi_rdata;
    tick_through(core_->s_axi_rvalid);
    return value;
  }

  void write_core(Word offset, Word value) {
    core_->s_axi_awaddr = offset & 0x3F;
    core_->s_axi_wdata = value;
    core_->s_axi_awvalid = core_->s_axi_wvalid = 1;
    tick_through(core_->s_axi_awready);
    core_->s_axi_awvalid = core_->s_axi_wvalid = 0;
    tick_through(core_->s_axi_bvalid);
  }

  Word read_dma(Word offset) {
    for (int i = 0; i < 4; ++i) tick();
    return dma_.read(offset);
  }

  void write_dma(Word offset, Word value) {
    tick();
    dma_.write(offset, value);
  }

  SimulationOptions options_;
  Random random_;
  DmaModel dma_;
  std::vector<std::byte> cached_;
  std::remove_pointer_t<decltype(std::declval<Core>().contextp())> context_;
  std::unique_ptr<Core> core_;
};

/// A `Device` with a board of its own.
template <class Core>
class Simulated : private Board<Core>,
                  public Device<typename Board<Core>::Port, typename Board<Core>::Memory> {
 public:
  /// The timeout is long, as a netlist runs far slower than a chip.
  explicit Simulated(SimulationOptions options = {})
      : Board<Core>(options),
        Simulated::Device({this, false}, {this, true}, {this}, {.timeout = std::chrono::seconds(60)}) {}
};

}  // namespace lineament::fpga
