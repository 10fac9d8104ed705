#!/bin/sh
# Includes point one way: a header includes from its own folder, and from those in earlier rows of the table in
# docs/architecture.md.
set -eu
cd "$(dirname "$0")/.."
awk -F '|' '
  FILENAME ~ /\.md$/ {
    if ($2 !~ /^ `[a-z]+`(, `[a-z]+`)* $/) next
    ++rows
    for (n = split($2, words, "`") - 1; n > 0; n -= 2) row[words[n]] = rows
    next
  }
  /^#include <lineament\// {
    split(FILENAME, from, "/")
    split($0, to, "/")
    ++checked
    if (to[2] != from[3] && !(to[2] in row && row[to[2]] < row[from[3]])) { print FILENAME ": " $0; ++wrong }
  }
  END { exit wrong > 0 || checked == 0 }
' docs/architecture.md include/lineament/*/*.hpp
