// The AXI4-Lite slave. Writes are of whole words. fpga/registers.hpp gives the map.
module lineament_registers #(
    parameter int LANES = 64,
    parameter int WEIGHT_WORDS = 8192,
    parameter int INPUT_WORDS = 64,
    parameter int BIASES = 4096,
    parameter int PROBES = 8,
    parameter int TOP = 16
) (
    input logic clk,
    input logic reset,

    input  logic [ 5:0] awaddr,
    input  logic        awvalid,
    output logic        awready,
    input  logic [31:0] wdata,
    input  logic        wvalid,
    output logic        bvalid,
    input  logic        bready,
    input  logic [ 5:0] araddr,
    input  logic        arvalid,
    output logic        arready,
    output logic [31:0] rdata,
    output logic        rvalid,
    input  logic        rready,

    input logic        busy,
    input logic [ 2:0] errors,
    input logic [31:0] cycles,

    output logic        clear,    // for a cycle, on either kind of reset
    output logic        start,    // for a cycle
    output logic        misused,  // for a cycle: a write while busy, or a size out of range
    output logic [ 3:0] command,
    output logic [15:0] base,
    output logic [15:0] rows,
    output logic [15:0] words,
    output logic [ 7:0] probes
);
  localparam logic [31:0] IDENTITY = 32'h4C4D_0001;  // "LM", and the version of this interface

  logic claimed;  // by a soft reset. A hard one may have come with a loss of the memories.
  logic sized;

  assign arready = !rvalid;

  always_ff @(posedge clk) begin
    awready <= awvalid && wvalid && !awready && !bvalid;
    bvalid <= awready || (bvalid && !bready);
    sized <= rows != 0 && words != 0 && probes != 0 && probes <= 8'(PROBES);
    {clear, start, misused} <= '0;
    if (awready && awaddr == 6'h10) begin
      {clear, claimed} <= '1;
    end else if (awready && (busy || (awaddr != 6'h1C && wdata[31:16] != 0))) begin
      misused <= 1;
    end else if (awready) begin
      case (awaddr)
        6'h1C: {start, misused, command} <= {sized, !sized, wdata[3:0]};
        6'h20: base <= wdata[15:0];
        6'h24: rows <= wdata[15:0];
        6'h28: words <= wdata[15:0];
        6'h2C: probes <= wdata[15:8] == 0 ? wdata[7:0] : 0;
        default: misused <= 1;
      endcase
    end

    rvalid <= rvalid ? !rready : arvalid;
    if (arready) begin
      case (araddr)
        6'h00: rdata <= IDENTITY;
        6'h04: rdata <= {8'(TOP), 8'(PROBES), 16'(LANES)};
        6'h08: rdata <= 32'(WEIGHT_WORDS);
        6'h0C: rdata <= {16'(BIASES), 16'(INPUT_WORDS)};
        6'h14: rdata <= {27'b0, errors, claimed, busy};
        6'h18: rdata <= cycles;
        default: rdata <= '0;
      endcase
    end

    if (reset) begin
      {awready, bvalid, rvalid, claimed, start, misused, command, base, rows, words, probes} <= '0;
      clear <= 1;
    end
  end
endmodule
