#!/bin/sh
# Sets up, builds and runs the tests:  tests/run.sh [PRESET [CMAKE_OPTION...]]
set -eu
[ -z "${LINEAMENT_DATA_DIR:-}" ] || LINEAMENT_DATA_DIR=$(realpath "$LINEAMENT_DATA_DIR")
cd "$(dirname "$0")/.."
preset=${1:-release}
[ $# = 0 ] || shift

for_architecture() {
  for package in libstdc++6 librapidcheck-dev libjpeg-dev libpng-dev libexif-dev libutf8proc-dev; do echo "$package:$1"; done
}
case $preset in
  aarch64) more="qemu-user g++-aarch64-linux-gnu $(for_architecture arm64)" ;;
  armv7) more="qemu-user g++-arm-linux-gnueabihf $(for_architecture armhf)" ;;
  sanitize | thread) more="clang-22 libclang-rt-22-dev" ;;
  gcc11) more=g++-11 ;;
  libcxx) more="clang-16 libc++-16-dev libc++abi-16-dev dpkg-dev" ;;
  windows) more="g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 dpkg-dev make automake autopoint libtool" ;;
  *) more= ;;
esac

# shellcheck disable=SC2086 # one word for each package
cmake/install_packages.sh doctest-dev librapidcheck-dev libbenchmark-dev ffmpeg git $more
case $preset in
  libcxx | windows) tests/platforms/libraries.sh "$preset" ;;
  newest-*) [ -d build/newest ] || micromamba create -y -p "$PWD/build/newest" -c conda-forge gxx clangxx 'eigen>=5' ;;
esac
cmake --preset "$preset" "$@"
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)"
