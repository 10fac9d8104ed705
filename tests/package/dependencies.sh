#!/bin/sh
# How a user's project finds the libraries that lineament needs, with CMake and with pkg-config.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
configure() { cmake -S "$here" -B consumer -G Ninja "$@" >log 2>&1; }
expect() { grep -q "$@" || { echo "expected $*" && cat log && exit 1; }; }

echo "stb may be bare headers; MPI may be missing, in silence; a target that links ours can be exported"
mkdir stb
cp /usr/include/stb/stb_image.h /usr/include/stb/stb_easy_font.h stb
printf '#!/bin/sh\ncase "$*" in *mpi* | *stb*) exit 1 ;; esac\nexec pkg-config "$@"\n' >pkg-config
chmod +x pkg-config
configure -DLINEAMENT_SOURCE="$root" -DCMAKE_INCLUDE_PATH="$scratch/stb" -DMPI_SKIP_COMPILER_WRAPPER=ON \
  -DPKG_CONFIG_EXECUTABLE="$scratch/pkg-config"
expect "LINEAMENT_STB_DIR:PATH=$scratch/stb" consumer/CMakeCache.txt
expect -r 'lineament::io;lineament::fpga;lineament::compiled' consumer/CMakeFiles/Export
if grep -i 'mpi[^l]' log; then exit 1; fi
cmake --build consumer --target reader
consumer/reader "$root/tests/io/images/turned.heic"

echo "A missing library is named"
configure -DCMAKE_DISABLE_FIND_PACKAGE_PNG=ON
expect 'not found: PNG' log

echo "pkg-config gives the flags of an installation that has been moved"
cmake -S "$root" -B lineament -G Ninja >log
cmake --install lineament --prefix "$scratch/first" >log
mv first moved
# shellcheck disable=SC2046 # one word for each flag
c++ -std=c++20 "$here/reader.cpp" $(PKG_CONFIG_PATH=moved/share/pkgconfig pkg-config --cflags --libs lineament-io) -o read
./read "$root/tests/io/images/turned.webp"
