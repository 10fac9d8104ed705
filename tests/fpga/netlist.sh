#!/bin/sh
# Runs the seeded cases on the iCE40 netlist in FOLDER:  netlist.sh FOLDER
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"

verilator --cc --exe --build -j 2 --prefix Core8 --top-module lineament_core --no-timing -Wno-fatal -Wno-lint -Wno-style \
  -Wno-UNOPTFLAT -Wno-TIMESCALEMOD -DNO_ICE40_DEFAULT_ASSIGNMENTS --output-split 0 -MAKEFLAGS OPT_FAST=-O1 \
  -CFLAGS "-std=c++20 -I$here/../../include $(pkg-config --cflags eigen3)" \
  ice40.v "$(dirname "$(command -v yosys)")/../share/yosys/ice40/cells_sim.v" "$here/netlist.cpp" >/dev/null
obj_dir/Core8
