// lineament's accelerator: exact products of signed bytes, and the best rows of them. It takes one word of
// LANES bytes a cycle. docs/fpga-core.md describes the commands and the streams.
module lineament_core #(
    parameter int LANES = 64,  // a power of 2, from 8
    parameter int WEIGHT_BYTES = 524288,  // 8 to 65,536 words
    parameter int INPUT_BYTES = 4096,  // from 2 words to 65,536 bytes, so that sums cannot overflow
    parameter int BIASES = 4096,  // 2 to 32,768
    parameter int PROBES = 8,  // in one pass: 2 to 255
    parameter int TOP = 16  // 2 to 255
) (
    input logic aclk,
    input logic aresetn,

    input  logic [ 5:0] s_axi_awaddr,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [ 1:0] s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  logic [ 5:0] s_axi_araddr,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,

    input  logic [63:0] s_axis_tdata,
    input  logic        s_axis_tlast,
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,

    output logic [31:0] m_axis_tdata,
    output logic        m_axis_tlast,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready
);
  localparam int BEATS = LANES / 8;
  localparam int WEIGHT_WORDS = WEIGHT_BYTES / LANES;
  localparam int INPUT_WORDS = INPUT_BYTES / LANES;
  localparam int TERM_BITS = 16 + $clog2(LANES);
  localparam int TERM_DELAY = 3 + $clog2(LANES);  // from an address to its inner product

  if (LANES < 8 || LANES != 1 << $clog2(LANES) || WEIGHT_WORDS < 8 || WEIGHT_WORDS > 65536 || INPUT_WORDS < 2 ||
      INPUT_BYTES > 65536 || BIASES < 2 || BIASES > 32768 || PROBES < 2 || PROBES > 255 || TOP < 2 || TOP > 255)
  begin : g_refused
    $error("lineament_core: a parameter is out of range");
  end

  wire clk = aclk;

  // Control

  logic clear, start, misused, busy, running, counting;
  logic [2:0] errors;
  logic [31:0] cycles;
  logic [3:0] command;
  logic [15:0] base, rows, words;
  logic [7:0] probes;

  wire runs = command[1];
  wire loads_biases = command[1:0] == 1;
  wire searches = command[1:0] == 3;
  wire streamed = runs && command[2];
  wire biased = runs && command[3];

  assign s_axi_wready = s_axi_awready;
  assign {s_axi_bresp, s_axi_rresp} = '0;

  lineament_registers #(LANES, WEIGHT_WORDS, INPUT_WORDS, BIASES, PROBES, TOP) registers (
      .clk, .reset(!aresetn),
      .awaddr(s_axi_awaddr), .awvalid(s_axi_awvalid), .awready(s_axi_awready),
      .wdata(s_axi_wdata), .wvalid(s_axi_wvalid), .bvalid(s_axi_bvalid), .bready(s_axi_bready),
      .araddr(s_axi_araddr), .arvalid(s_axi_arvalid), .arready(s_axi_arready),
      .rdata(s_axi_rdata), .rvalid(s_axi_rvalid), .rready(s_axi_rready),
      .busy, .errors, .cycles, .clear, .start, .misused, .command, .base, .rows, .words, .probes);

  // From the stream to the memories

  logic [BEATS-1:0] write_weights, write_inputs;
  logic write_bias, loading, supplied, consumed, load_overflow, unframed;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [16:0] address;  // each memory takes the bits that it needs
  /* verilator lint_on UNUSEDSIGNAL */

  lineament_loader #(BEATS, WEIGHT_WORDS, INPUT_WORDS, BIASES) loader (
      .clk, .clear, .start, .runs, .loads_biases, .streamed, .base, .rows, .words, .probes,
      .tvalid(s_axis_tvalid), .tlast(s_axis_tlast), .tready(s_axis_tready),
      .write_weights, .write_inputs, .write_bias, .address,
      .busy(loading), .supplied, .consumed, .overflow(load_overflow), .unframed);

  // The pipeline, which moves only on `advance`

  logic advance, read_overflow;
  logic [$clog2(WEIGHT_WORDS)-1:0] weight_address;
  logic [$clog2(INPUT_WORDS)-1:0] input_address;
  logic [$clog2(BIASES)-1:0] bias_address;
  logic [8*LANES-1:0] weight_word, input_word;
  logic [31:0] bias;
  logic signed [TERM_BITS-1:0] term;
  logic [3:0] issued, arrived;  // valid, last probe, last word, last row
  logic [4*(TERM_DELAY-1)-1:0] in_flight;

  lineament_sequencer #(WEIGHT_WORDS, INPUT_WORDS) sequencer (
      .clk, .clear, .start(start && runs), .advance, .streamed, .base, .rows, .words, .probes,
      .supplied, .consumed, .weight_address, .input_address,
      .valid(issued[3]), .last_probe(issued[2]), .last_word(issued[1]), .last_row(issued[0]),
      .overflow(read_overflow));

  lineament_memory #(WEIGHT_WORDS, BEATS, 64) weights (
      .clk, .write(write_weights), .write_address(address[$clog2(WEIGHT_WORDS)-1:0]), .part(s_axis_tdata),
      .read(advance), .read_address(weight_address), .word(weight_word));

  lineament_memory #(INPUT_WORDS, BEATS, 64) inputs (
      .clk, .write(write_inputs), .write_address(address[$clog2(INPUT_WORDS)-1:0]), .part(s_axis_tdata),
      .read(advance), .read_address(input_address), .word(input_word));

  lineament_memory #(BIASES, 1, 32) biases (
      .clk, .write(write_bias), .write_address(address[$clog2(BIASES)-1:0]), .part(s_axis_tdata[31:0]),
      .read(advance), .read_address(bias_address), .word(bias));

  lineament_dot #(LANES) dot (.clk, .advance, .a(weight_word), .b(input_word), .sum(term));

  always_ff @(posedge clk) begin
    if (advance) {arrived, in_flight} <= {in_flight, issued};
    if (clear) {arrived, in_flight} <= '0;
  end

  logic result_valid, result_ends_row, result_ends_run, ranked_valid, ranked_last;
  logic signed [31:0] result;
  logic [31:0] ranked;

  lineament_accumulator #(TERM_BITS, PROBES, BIASES) accumulator (
      .clk, .clear, .advance, .biased,
      .valid(arrived[3]), .last_probe(arrived[2]), .last_word(arrived[1]), .last_row(arrived[0]), .term,
      .row(bias_address), .bias, .result_valid, .result_ends_row, .result_ends_run, .result);

  lineament_ranker #(PROBES, TOP) ranker (
      .clk, .clear, .advance,
      .valid(result_valid && searches), .ends_row(result_ends_row), .ends_run(result_ends_run), .score(result),
      .sending(ranked_valid), .last(ranked_last), .data(ranked));

  lineament_skid skid (
      .clk, .clear,
      .in_valid(searches ? ranked_valid : result_valid), .in_ready(advance),
      .in_data(searches ? {ranked_last, ranked} : {result_ends_run, result}),
      .out_valid(m_axis_tvalid), .out_ready(m_axis_tready), .out_data({m_axis_tlast, m_axis_tdata}));

  // Status. Errors stay until a reset. Cycles are counted from a command's first beat to its end.

  assign busy = start || loading || running;

  always_ff @(posedge clk) begin
    errors <= errors | {unframed, load_overflow || read_overflow || (start && biased && rows > 16'(BIASES)), misused};
    counting <= busy && (counting || (s_axis_tvalid && s_axis_tready));
    if (counting) cycles <= cycles + 1'b1;
    if (m_axis_tvalid && m_axis_tready && m_axis_tlast) running <= 0;
    if (start) {running, counting, cycles} <= {runs, 33'b0};
    if (clear) {running, counting, cycles, errors} <= '0;
  end
endmodule
