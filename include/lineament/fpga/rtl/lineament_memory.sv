// A memory that is written a part at a time, and read a whole word at a time, a cycle later.
module lineament_memory #(
    parameter int WORDS = 512,
    parameter int PARTS = 1,
    parameter int PART_BITS = 64
) (
    input logic clk,

    input logic [        PARTS-1:0] write,
    input logic [$clog2(WORDS)-1:0] write_address,
    input logic [    PART_BITS-1:0] part,

    input  logic                       read,
    input  logic [  $clog2(WORDS)-1:0] read_address,
    output logic [PARTS*PART_BITS-1:0] word
);
  for (genvar i = 0; i < PARTS; i++) begin : g_bank
    // No word is used in the cycle in which it is written.
    (* no_rw_check *) logic [PART_BITS-1:0] bank[WORDS];

    always_ff @(posedge clk) begin
      if (write[i]) bank[write_address] <= part;
      if (read) word[i*PART_BITS+:PART_BITS] <= bank[read_address];
    end
  end
endmodule
