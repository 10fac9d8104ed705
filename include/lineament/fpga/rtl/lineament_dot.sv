// The inner product of two words of signed bytes, after 2 + log2(LANES) advances. LANES is a power of 2.
module lineament_dot #(
    parameter int LANES = 64
) (
    input  logic                             clk,
    input  logic                             advance,
    input  logic        [       8*LANES-1:0] a,
    input  logic        [       8*LANES-1:0] b,
    output logic signed [15+$clog2(LANES):0] sum
);
  localparam int LEVELS = $clog2(LANES);

  logic [8*LANES-1:0] left, right;

  always_ff @(posedge clk) if (advance) {left, right} <= {a, b};

  // Each level has half as many sums as the one before it, a bit wider.
  for (genvar level = 0; level <= LEVELS; level++) begin : g_level
    for (genvar i = 0; i < LANES >> level; i++) begin : g_node
      logic signed [15+level:0] value;

      if (level == 0) begin : g_product
        always_ff @(posedge clk) if (advance) value <= $signed(left[8*i+:8]) * $signed(right[8*i+:8]);
      end else begin : g_sum
        wire signed [14+level:0] even = g_level[level-1].g_node[2*i].value;
        wire signed [14+level:0] odd = g_level[level-1].g_node[2*i+1].value;

        always_ff @(posedge clk) if (advance) value <= even + odd;
      end
    end
  end

  assign sum = g_level[LEVELS].g_node[0].value;
endmodule
