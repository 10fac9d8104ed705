#!/bin/sh
# Sets up, builds and runs the tests:  tests/run.sh [PRESET [CMAKE_OPTION...]]
set -eu
[ -z "${LINEAMENT_DATA_DIR:-}" ] || LINEAMENT_DATA_DIR=$(realpath "$LINEAMENT_DATA_DIR")
cd "$(dirname "$0")/.."
preset=${1:-release}
[ $# = 0 ] || shift

for_architecture() {
  for package in libstdc++6 librapidcheck-dev libjpeg-dev libpng-dev libexif-dev libstb-dev; do echo "$package:$1"; done
}
case $preset in
  aarch64) more="qemu-user g++-aarch64-linux-gnu $(for_architecture arm64)" ;;
  armv7) more="qemu-user g++-arm-linux-gnueabihf $(for_architecture armhf)" ;;
  sanitize | thread) more="clang libclang-rt-dev" ;;
  *) more= ;;
esac

# shellcheck disable=SC2086 # one word for each package
cmake/install_packages.sh doctest-dev librapidcheck-dev libbenchmark-dev ffmpeg git $more
cmake --preset "$preset" "$@"
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)"
