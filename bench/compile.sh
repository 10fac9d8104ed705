#!/bin/sh
# The time and memory that a user's file takes to compile, if it trains, identifies with and saves one recipe.
set -eu
cd "$(dirname "$0")/.."
cmake/install_packages.sh time

for pair in lbph:Lbph fisherfaces:Fisherfaces alsr:Alsr standard:Standard; do
  # shellcheck disable=SC2046 # one word for each flag
  env time -f "${pair#*:}: %e s, %M KiB" "${CXX:-g++}" -std=c++20 -O2 -Iinclude $(pkg-config --cflags eigen3) -x c++ -c - -o /dev/null <<END
#include <lineament/recipes/${pair%:*}.hpp>
auto use(const lineament::Faces& faces) {
  const auto gallery = train(lineament::${pair#*:}{}, faces);
  gallery.save("model.lmt");
  return gallery.identify(faces.samples);
}
END
done
