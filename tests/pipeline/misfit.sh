#!/bin/sh
# misfit.sh MACRO COMPILER [FLAG...]
# Passes if that part of misfits.cpp draws our own message from the compiler, among fewer than 30 lines.
set -eu
source=$(dirname "$0")/misfits.cpp
macro=$1
shift
message=$(sed -n "s|.*defined($macro) *// ||p" "$source")
! output=$("$@" -std=c++20 -fsyntax-only "-D$macro" "$source" 2>&1) || exit 1
printf '%s\n' "$output"
printf '%s\n' "$output" | grep -qF "lineament: ${message:?}"
[ "$(printf '%s\n' "$output" | wc -l)" -lt 30 ]
