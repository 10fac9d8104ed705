#!/bin/sh
# What each kind of compiler is given:  compilers.sh COMPILER [FLAG...]
set -eu
cd "$(dirname "$0")/../../include"
everything() { find lineament -name '*.hpp' | grep -vE 'windows|mpi/|simulation|io/(heif|tiff|webp)' | sed 's/.*/#include <&>/'; }

echo "An old one gets one message"
for header in lineament.hpp recipes/standard.hpp recipes/lbph.hpp io/read_portraits.hpp io/read_image.hpp io/video.hpp; do
  errors=$("$@" -std=c++17 -fsyntax-only -x c++ /dev/null -include "lineament/$header" 2>&1 | grep 'error[: ]' | grep -v generated || true)
  [ "$(echo "$errors" | wc -l)" = 1 ] && echo "$errors" | grep -q 'lineament needs' || { echo "$header: $errors" | head; exit 1; }
done

echo "One without GNU's extensions gets none"
everything | "$@" -std=c++20 -DLINEAMENT_STANDARD_CPP -E -x c++ - | awk '
  /^# [0-9]+ "/ { ours = $3 ~ /lineament\/[a-z]+\// && $3 !~ /weights/ && NF < 5 && $4 != 3; next }
  ours { ++lines }
  ours && /__attribute__|gnu::|__builtin_|[^a-z_]asm[ (]|pragma GCC|_mm[0-9]*_/ { print; ++found }
  END { exit found > 0 || lines < 10000 }'
