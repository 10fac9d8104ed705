#!/bin/sh
# Installs whichever are missing of the Debian or Ubuntu packages that every build needs, and those named.
set -eu

missing=
for package in g++ cmake ninja-build pkg-config libeigen3-dev libjpeg-dev libpng-dev libexif-dev libstb-dev \
  libutf8proc-dev libwebp-dev libtiff-dev libheif-dev libcli11-dev nlohmann-json3-dev "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing missing packages with apt-get:$missing" >&2
[ "$(id -u)" = 0 ] && as_root= || as_root=sudo
for architecture in $(echo "$missing" | grep -o ':[a-z0-9]*' | tr -d : | sort -u); do
  $as_root dpkg --add-architecture "$architecture"
done
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
