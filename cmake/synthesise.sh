#!/bin/sh
# Synthesises the core, prints its resources and clock, and fails if one is beyond its budget:
#   synthesise.sh FOLDER NAME=VALUE...
# The default core is for a Zynq-7020. The one with the parameters given is routed on an iCE40 HX8K, and its
# netlist is left in FOLDER/ice40.v.
set -eu
sources=$(printf '"%s" ' "$(cd "$(dirname "$0")/../include/lineament/fpga/rtl" && pwd)"/*.sv)
mkdir -p "$1"
cd "$1"
shift
settings=$(printf -- '-set %s ' "$@" | tr = ' ')

# Without -nosrl, Yosys 0.23 drops the clock enable of shift registers.
yosys -qq -p "read_verilog -sv $sources; synth_xilinx -flatten -nosrl -noiopad -top lineament_core; tee -o xilinx.txt stat"
awk '$1 ~ /^(LUT[1-6]|INV)$/ { logic += $2 } $1 ~ /^RAM(32|64)M$/ { memory += 4 * $2 } $1 ~ /^FD/ { flops += $2 }
     $1 == "DSP48E1" { dsp = $2 } $1 == "RAMB36E1" { blocks += $2 } $1 == "RAMB18E1" { blocks += $2 / 2 }
     END { printf "Zynq-7020: %d LUT (%d as memory), %d flip-flops, %d DSP, %g RAMB36\n", logic + memory, memory, flops, dsp, blocks
           exit !(logic > 0 && logic + memory <= 6000 && dsp <= 80 && blocks <= 132) }' xilinx.txt

yosys -qq -p "read_verilog -sv $sources; chparam $settings lineament_core; synth_ice40 -top lineament_core -json ice40.json;
              splitnets; write_verilog -noattr ice40.v"
nextpnr-ice40 --hx8k --package ct256 --freq 60 --timing-allow-fail --seed 1 --json ice40.json --quiet --log ice40.txt 2>/dev/null
awk '/ICESTORM_LC: .*%/ { cells = $3 + 0 } /ICESTORM_RAM: .*%/ { blocks = $3 + 0 } /Max frequency/ { clock = $(NF - 5) }
     END { printf "iCE40 HX8K: %d cells, %d block RAM, %s MHz\n", cells, blocks, clock; exit !(clock >= 60) }' ice40.txt
