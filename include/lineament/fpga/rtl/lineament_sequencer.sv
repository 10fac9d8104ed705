// Walks the memories: for each row, each of its words, and each probe. The inputs lie in that order too.
module lineament_sequencer #(
    parameter int WEIGHT_WORDS = 8192,
    parameter int INPUT_WORDS = 64
) (
    input logic clk,
    input logic clear,
    input logic start,
    input logic advance,

    input logic        streamed,
    input logic [15:0] base,
    input logic [15:0] rows,
    input logic [15:0] words,
    input logic [ 7:0] probes,

    input  logic supplied,
    output logic consumed,

    output logic [$clog2(WEIGHT_WORDS)-1:0] weight_address,
    output logic [ $clog2(INPUT_WORDS)-1:0] input_address,

    output logic valid,
    output logic last_probe,
    output logic last_word,
    output logic last_row,
    output logic overflow
);
  logic running;
  logic [16:0] address;

  wire step = valid && advance;
  wire row_done = consumed && last_word;

  assign valid = running && supplied;
  assign consumed = step && last_probe;
  assign weight_address = address[$clog2(WEIGHT_WORDS)-1:0];

  lineament_counter #(8) probe (.clk, .restart(start), .step, .count(probes), .last(last_probe));
  lineament_counter word (.clk, .restart(start), .step(consumed), .count(words), .last(last_word));
  lineament_counter row (.clk, .restart(start), .step(row_done), .count(rows), .last(last_row));

  always_ff @(posedge clk) begin
    if (step) input_address <= row_done ? '0 : input_address + 1'b1;
    if (consumed) address <= streamed ? {15'b0, address[1:0] + 1'b1} : address + 1'b1;
    if (row_done && last_row) running <= 0;
    overflow <= step && address >= 17'(WEIGHT_WORDS);

    if (start) begin
      running <= 1;
      address <= streamed ? '0 : {1'b0, base};
      input_address <= 0;
    end
    if (clear) {running, overflow} <= '0;
  end
endmodule
