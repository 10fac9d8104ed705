// Deals the incoming stream into the memories. A run takes its inputs, and then its weights if they are
// streamed. Those pass through the first four words of the weight memory, as a ring.
module lineament_loader #(
    parameter int BEATS = 8,  // in a word
    parameter int WEIGHT_WORDS = 8192,
    parameter int INPUT_WORDS = 64,
    parameter int BIASES = 4096
) (
    input logic clk,
    input logic clear,
    input logic start,

    input logic        runs,
    input logic        loads_biases,
    input logic        streamed,
    input logic [15:0] base,
    input logic [15:0] rows,
    input logic [15:0] words,
    input logic [ 7:0] probes,

    input  logic tvalid,
    input  logic tlast,
    output logic tready,

    output logic [BEATS-1:0] write_weights,
    output logic [BEATS-1:0] write_inputs,
    output logic             write_bias,
    output logic [     16:0] address,

    output logic busy,
    output logic supplied,  // the next word of weights, and all the inputs, are in memory
    input  logic consumed,  // that word has been read for the last time
    output logic overflow,
    output logic unframed   // the last beat came without `tlast`
);
  logic inputs, weights, biases;  // which of them is arriving
  logic [BEATS-1:0] beat;  // one-hot
  logic [2:0] in_ring;
  logic last_probe, last_word, last_row;

  wire taken = tvalid && tready;
  wire word_done = taken && (biases || beat[BEATS-1]);
  wire word_step = word_done && (weights || (inputs && last_probe));
  wire row_step = word_done && (biases || (weights && last_word));
  wire inputs_done = word_step && inputs && last_word;
  wire all_done = (inputs_done && !streamed) || (row_step && last_row);

  lineament_counter #(8) probe (.clk, .restart(start), .step(word_done), .count(probes), .last(last_probe));
  lineament_counter word (.clk, .restart(start), .step(word_step), .count(words), .last(last_word));
  lineament_counter row (.clk, .restart(start), .step(row_step), .count(rows), .last(last_row));

  assign busy = inputs || weights || biases;
  assign tready = busy && !in_ring[2];
  assign supplied = streamed ? in_ring != 0 : !inputs;
  assign write_weights = taken && weights ? beat : '0;
  assign write_inputs = taken && inputs ? beat : '0;
  assign write_bias = taken && biases;

  always_ff @(posedge clk) begin
    if (taken) beat <= beat << 1 | beat >> (BEATS - 1);
    if (word_done) address <= streamed && weights ? {15'b0, address[1:0] + 1'b1} : address + 1'b1;
    if (streamed) in_ring <= in_ring + 3'(word_done && weights) - 3'(consumed);
    if (inputs_done) {inputs, weights, address} <= {1'b0, streamed, 17'b0};
    if (all_done) {inputs, weights, biases} <= '0;

    overflow <= taken && address >= (inputs ? 17'(INPUT_WORDS) : biases ? 17'(BIASES) : 17'(WEIGHT_WORDS));
    unframed <= all_done && !tlast;

    if (start) begin
      {inputs, weights, biases} <= {runs, !runs && !loads_biases, loads_biases};
      address <= runs ? '0 : {1'b0, base};
      beat <= 1;
      in_ring <= 0;
    end
    if (clear) {inputs, weights, biases, overflow, unframed} <= '0;
  end
endmodule
