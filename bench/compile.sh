#!/bin/sh
# The time and memory that a user's file takes to compile at -O2: header-only, and then for lineament::compiled.
set -eu
cd "$(dirname "$0")/.."
cmake/install_packages.sh time

# measure TITLE SOURCE
measure() {
  for mode in LINEAMENT_HEADER_ONLY LINEAMENT_COMPILED; do
    # shellcheck disable=SC2046 # one word for each flag
    printf '%s\n' "$2" | env time -f "$1, $mode: %e s, %M KiB" \
      "${CXX:-g++}" -std=c++20 -O2 "-D$mode" -Iinclude $(pkg-config --cflags eigen3 stb) -x c++ -c - -o /dev/null
  done
}

measure README "$(awk '/^```/ && inside { exit } inside; /^```cpp/ { inside = 1 }' README.md)"
for pair in lbph:Lbph fisherfaces:Fisherfaces alsr:Alsr standard:Standard; do
  measure "${pair#*:}" "#include <lineament/recipes/${pair%:*}.hpp>
auto use(const lineament::Faces& crops) {
  const auto gallery = train(lineament::${pair#*:}{}, crops);
  gallery.save(\"model.lmt\");
  return gallery.identify(crops.samples);
}"
done
