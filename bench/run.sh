#!/bin/sh
# Sets up, builds and runs the benchmarks beside their peers:  bench/run.sh [--benchmark_filter=REGEX ...]
set -eu
cd "$(dirname "$0")/.."

cmake/install_packages.sh doctest-dev librapidcheck-dev libbenchmark-dev libopencv-dev libopencv-contrib-dev \
  opencv-data libopenblas-pthread-dev libfaiss-dev
cmake --preset release >&2
cmake --build --preset release --target lineament_bench >&2
OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 exec build/release/bench/lineament_bench "$@"
