#!/bin/sh
# Builds and runs the project in this folder:  check.sh installed|subdirectory|git [CMAKE_OPTION...]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

route=$1
shift
case $route in
  installed)
    cmake -S "$root" -B "$scratch/lineament" -G Ninja
    cmake --install "$scratch/lineament" --prefix "$scratch/prefix"
    source=-DCMAKE_PREFIX_PATH=$scratch/prefix
    ;;
  subdirectory)
    source=-DLINEAMENT_SOURCE=$root
    ;;
  git) # a repository of the files as they are now, committed or not
    git init -q "$scratch/repository"
    cp -R "$root/CMakeLists.txt" "$root/cmake" "$root/include" "$scratch/repository"
    git -C "$scratch/repository" add .
    git -C "$scratch/repository" -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm snapshot
    source=-DLINEAMENT_URL=file://$scratch/repository
    ;;
esac

# With the codecs hidden, Eigen is the only dependency.
cmake -S "$here" -B "$scratch/consumer" -G Ninja -DCMAKE_DISABLE_FIND_PACKAGE_JPEG=ON "$source" "$@"
# The budget for compiling one recipe is 1.5 GiB. bench/compile.sh measures the time.
(ulimit -v 1572864 && cmake --build "$scratch/consumer")
ctest --test-dir "$scratch/consumer" --output-on-failure
