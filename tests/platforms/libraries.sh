#!/bin/sh
# Builds, from Debian's sources, the libraries that Debian does not ship for a preset:  libraries.sh libcxx|windows
# They go in build/libraries/PRESET/.
set -eu
cd "$(dirname "$0")/../.."
preset=$1
prefix=$PWD/build/libraries/$preset
[ ! -e "$prefix/complete" ] || exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$prefix/include" "$scratch/lists/partial" "$scratch/cache"
cd "$scratch"

# Apt's own lists are left alone.
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main" >sources.list
apt() {
  apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=- -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch/cache" "$@"
}
apt update

build() { # PACKAGE CMAKE_OPTION...
  package=$1
  shift
  apt source "$package"
  cmake -S "$package"-*/ -B "built/$package" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_INSTALL_LIBDIR="$prefix/lib" -DBUILD_SHARED_LIBS=OFF -DCMAKE_POLICY_VERSION_MINIMUM=3.5 "$@"
  cmake --build "built/$package" --target install
}

if [ "$preset" = libcxx ]; then
  build rapidcheck -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_CXX_FLAGS="-stdlib=libc++ -w"
else
  host=x86_64-w64-mingw32
  set -- -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_C_COMPILER=$host-gcc-posix \
    -DCMAKE_CXX_COMPILER=$host-g++-posix -DCMAKE_FIND_ROOT_PATH=/usr/$host
  build rapidcheck "$@" -DCMAKE_CXX_FLAGS=-w
  build doctest "$@" -DDOCTEST_WITH_TESTS=OFF
  build libjpeg-turbo "$@" -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF
  build libpng1.6 "$@" -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
  build utf8proc "$@"
  apt source libexif
  (cd libexif-*/ && autoreconf -i && ./configure --host=$host --prefix="$prefix" --disable-shared --disable-nls --disable-docs &&
    make -j"$(nproc)" -C libexif install && make install-pkgconfigDATA)

  # Those of headers alone are the host's, apart from its other headers.
  for folder in include/CLI include/eigen3 include/nlohmann include/stb share/cmake/CLI11 share/cmake/nlohmann_json \
    share/eigen3; do
    mkdir -p "$prefix/$folder"
    cp -R "/usr/$folder/." "$prefix/$folder"
  done
fi
touch "$prefix/complete"
