#!/bin/sh
# Checks the headers against the table in docs/architecture.md:
#  - A header includes only from its own folder, and from those in earlier rows.
#  - A folder includes nothing that its row says it must not know of, and does not speak of it in its code.
# It also checks that the examples and the program use only the public names.
set -eu
cd "$(dirname "$0")/.."
awk -F '|' '
  function complain(reason) { print FILENAME ":" FNR ": " reason ": " $0; ++wrong }
  FILENAME ~ /\.md$/ {
    if ($2 !~ /^ `[a-z]+`(, `[a-z]+`)* $/) next
    ++rows
    for (n = split($2, words, "`") - 1; n > 0; n -= 2) { row[words[n]] = rows; unknown[words[n]] = $4 }
    next
  }
  FILENAME ~ /^examples/ { if (/detail::/) complain("an internal name"); next }
  { split(FILENAME, path, "/"); folder = path[3]; code = $0; sub(/\/\/.*/, "", code) }
  FNR == 1 && !(folder in row) { complain("a folder that is not in the table") }
  /^#include <lineament\// {
    split($0, to, "/")
    ++checked
    if (to[2] != folder && !(to[2] in row && row[to[2]] < row[folder])) complain("from a later row")
  }
  unknown[folder] ~ /images/ && code ~ /[Ii]mage[^:]*[>(]|Image|Plane|Condition|<lineament\/(image|features)/ && code !~ /"/ { complain("images") }
  unknown[folder] ~ /faces/ && code ~ /Face|Framing|Portrait|"[^"]*(lbph|eigenfaces)/ { complain("faces") }
  END { exit wrong > 0 || checked == 0 }
' docs/architecture.md include/lineament/*/*.hpp examples/*.?pp examples/program/*
