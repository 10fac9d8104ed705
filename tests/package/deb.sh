#!/bin/sh
# Makes the .deb of a build, unpacks it elsewhere, and does the main job with its program:  deb.sh BUILD_FOLDER
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cpack --config "$build/CPackConfig.cmake" -B .
dpkg-deb --field lineament_*.deb Depends | grep 'libeigen3-dev.*libjpeg'
dpkg-deb --extract lineament_*.deb .
ls usr/include/lineament/lineament.hpp usr/share/cmake/lineament/lineament-config.cmake usr/share/pkgconfig/lineament.pc
cmake -DPROGRAM="$scratch/usr/bin/lineament" -DSAMPLES="$build/examples/samples" -P "$root/tests/program/first_run.cmake"
