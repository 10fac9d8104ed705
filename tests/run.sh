#!/bin/sh
# Sets up, builds and runs the tests:  tests/run.sh [PRESET [CMAKE_OPTION...]]
set -eu
[ -z "${LINEAMENT_DATA_DIR:-}" ] || LINEAMENT_DATA_DIR=$(realpath "$LINEAMENT_DATA_DIR")
cd "$(dirname "$0")/.."
preset=${1:-release}
[ $# = 0 ] || shift

cmake/install_packages.sh doctest-dev librapidcheck-dev libbenchmark-dev git
cmake --preset "$preset" "$@"
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)"
