#!/bin/sh
# Fuzzes one parser:  tests/fuzz/run.sh list|netpbm|model [LIBFUZZER_OPTION...]
# It runs for ten minutes, in build/fuzz/PARSER/, where it leaves any input that fails.
set -eu
cd "$(dirname "$0")/../.."
parser=$1
shift

cmake/install_packages.sh doctest-dev librapidcheck-dev clang-22 libclang-rt-22-dev
cmake --preset fuzz
cmake --build build/fuzz --target "fuzz_$parser"
mkdir -p "build/fuzz/$parser/corpus"
cd "build/fuzz/$parser"
case $parser in
  list)
    touch a
    printf 'a;Ada\n# note\n"a";"B ""o"""\r\n' >corpus/plain
    printf 'sep=,\nname,file\nAda,.\\a\n' >corpus/headed
    printf '\377\376a\0\t\0b\0' >corpus/wide
    ;;
  netpbm)
    printf 'P2 # note\n2 1 15 0 15' >corpus/plain
    printf 'P6 1 1 65535\n123456' >corpus/raw
    printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nab' >corpus/pam
    ;;
  model)
    set -- -max_len=33 -len_control=0 "$@"
    ;;
esac
exec "../tests/fuzz/fuzz_$parser" -max_total_time=600 -timeout=10 "$@" corpus
