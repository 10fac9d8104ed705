// Adds up the words of a row for each probe, adds the row's bias, and saturates to 32 bits.
module lineament_accumulator #(
    parameter int TERM_BITS = 22,
    parameter int PROBES = 8,
    parameter int BIASES = 4096
) (
    input logic clk,
    input logic clear,
    input logic advance,
    input logic biased,

    input logic                        valid,
    input logic                        last_probe,
    input logic                        last_word,
    input logic                        last_row,
    input logic signed [TERM_BITS-1:0] term,

    output logic        [$clog2(BIASES)-1:0] row,
    input  logic signed [              31:0] bias,  // of `row`, an advance later

    output logic               result_valid,
    output logic               result_ends_row,
    output logic               result_ends_run,
    output logic signed [31:0] result
);
  logic signed [31:0] sums[PROBES];
  logic [$clog2(PROBES)-1:0] probe;
  logic first_word;

  logic signed [31:0] total, offset, held;
  logic signed [32:0] wide;
  logic [2:0] at_total, at_held, at_wide;  // valid, ends the row, ends the run

  wire signed [31:0] so_far = first_word ? '0 : sums[probe];
  wire signed [31:0] sum = so_far + 32'(term);
  wire ends_row = last_word && last_probe;

  always_ff @(posedge clk) begin
    if (advance && valid) begin
      sums[probe] <= sum;
      probe <= last_probe ? '0 : probe + 1'b1;
      if (last_probe) first_word <= last_word;
      if (ends_row) row <= last_row ? '0 : row + 1'b1;
    end
    if (advance) begin
      {total, at_total} <= {sum, valid && last_word, ends_row, ends_row && last_row};
      {held, offset, at_held} <= {total, biased ? bias : 32'b0, at_total};
      {wide, at_wide} <= {33'(held) + 33'(offset), at_held};
      result <= wide[32] == wide[31] ? wide[31:0] : {wide[32], {31{wide[31]}}};
      {result_valid, result_ends_row, result_ends_run} <= at_wide;
    end
    if (clear) begin
      {probe, row, at_total, at_held, at_wide, result_valid} <= '0;
      first_word <= 1;
    end
  end
endmodule
