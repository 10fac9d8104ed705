// Counts from 0 to count - 1, and round again. `last` comes from a register, so that counters can nest.
module lineament_counter #(
    parameter int BITS = 16
) (
    input  logic            clk,
    input  logic            restart,
    input  logic            step,
    input  logic [BITS-1:0] count,
    output logic            last
);
  logic [BITS-1:0] left;

  always_ff @(posedge clk) begin
    if (restart || (step && last)) begin
      left <= count;
      last <= count == 1;
    end else if (step) begin
      left <= left - 1'b1;
      last <= left == 2;
    end
  end
endmodule
