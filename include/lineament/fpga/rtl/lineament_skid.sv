// An output register with a spare behind it, so that the whole pipeline stalls on a registered signal.
module lineament_skid #(
    parameter int BITS = 33
) (
    input logic clk,
    input logic clear,

    input  logic            in_valid,
    output logic            in_ready,
    input  logic [BITS-1:0] in_data,

    output logic            out_valid,
    input  logic            out_ready,
    output logic [BITS-1:0] out_data
);
  logic [BITS-1:0] spare;

  always_ff @(posedge clk) begin
    if (in_ready) spare <= in_data;
    if (out_ready || !out_valid) begin
      out_valid <= in_valid || !in_ready;
      out_data <= in_ready ? in_data : spare;
      in_ready <= 1;
    end else if (in_valid) begin
      in_ready <= 0;
    end
    if (clear) {out_valid, in_ready} <= 2'b01;
  end
endmodule
