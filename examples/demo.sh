#!/bin/sh
# Sets up, builds and runs the demo:  examples/demo.sh [FOLDER [PHOTO...]]
set -eu
root=$(dirname "$0")/..

"$root/cmake/install_packages.sh"
cmake -S "$root" -B "$root/build/demo" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
  -DLINEAMENT_BUILD_EXAMPLES=ON >&2
cmake --build "$root/build/demo" --target demo >&2
exec "$root/build/demo/examples/demo" "$@"
