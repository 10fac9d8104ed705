#!/bin/sh
# Sets up, builds and runs the benchmarks beside their peers:  [PRESET=portable] bench/run.sh [--benchmark_filter=REGEX ...]
set -eu
cd "$(dirname "$0")/.."

cmake/install_packages.sh doctest-dev librapidcheck-dev libbenchmark-dev libopencv-dev libopencv-contrib-dev \
  opencv-data libopenblas-pthread-dev libfaiss-dev
cmake --preset "${PRESET:=release}" >&2
cmake --build --preset "$PRESET" --target lineament_bench >&2
OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 exec "build/$PRESET/bench/lineament_bench" "$@"
