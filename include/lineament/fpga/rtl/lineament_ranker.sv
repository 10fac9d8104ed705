// Keeps each probe's TOP highest scores; among equals, the earlier row comes first. After the run it sends
// TOP pairs of a score and a row for each probe. Those beyond the number of rows mean nothing.
module lineament_ranker #(
    parameter int PROBES = 8,
    parameter int TOP = 16
) (
    input logic clk,
    input logic clear,
    input logic advance,

    input logic               valid,
    input logic               ends_row,
    input logic               ends_run,
    input logic signed [31:0] score,

    output logic        sending,
    output logic        last,
    output logic [31:0] data
);
  localparam int ENTRY = 48;  // a row, above a score

  logic [$clog2(PROBES)-1:0] probe, last_probe;
  logic [15:0] row;
  logic [TOP-1:0] filled;
  logic [TOP-1:0] beaten;
  logic [TOP*ENTRY-1:0] entries;  // of `probe`
  logic [$clog2(TOP)-1:0] rank;
  logic second_half;

  // Every rank compares at once. One that is beaten takes the entry above it, or else the new one.
  for (genvar i = 0; i < TOP; i++) begin : g_rank
    localparam int ABOVE = i == 0 ? 0 : i - 1;
    logic [ENTRY-1:0] kept[PROBES];

    assign entries[i*ENTRY+:ENTRY] = kept[probe];
    assign beaten[i] = !filled[i] || score > $signed(entries[i*ENTRY+:32]);

    always_ff @(posedge clk) begin
      if (advance && valid && beaten[i]) kept[probe] <= i > 0 && beaten[ABOVE] ? entries[ABOVE*ENTRY+:ENTRY] : {row, score};
    end
  end

  logic [ENTRY-1:0] chosen;
  always_comb begin
    chosen = '0;
    for (int i = 0; i < TOP; i++) if (32'(rank) == i) chosen = entries[i*ENTRY+:ENTRY];
  end

  wire ends_probe = second_half && 32'(rank) == TOP - 1;

  assign data = second_half ? {16'b0, chosen[ENTRY-1:32]} : chosen[31:0];
  assign last = ends_probe && probe == last_probe;

  always_ff @(posedge clk) begin
    if (advance && valid) begin
      probe <= ends_row ? '0 : probe + 1'b1;
      if (ends_row) {row, filled} <= {row + 1'b1, filled[TOP-2:0], 1'b1};
      if (ends_run) {sending, last_probe} <= {1'b1, probe};
    end
    if (advance && sending) begin
      second_half <= !second_half;
      if (second_half) rank <= ends_probe ? '0 : rank + 1'b1;
      if (ends_probe) probe <= probe + 1'b1;
    end
    if (clear || (advance && sending && last)) {sending, probe, row, filled, rank, second_half} <= '0;
  end
endmodule
