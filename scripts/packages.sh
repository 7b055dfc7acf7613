#!/bin/sh
# Makes sure that the system packages for "run", "test", "test-browser", "bench" or "dist" are there.
# On Debian and Ubuntu it installs the missing ones, and says so first. Elsewhere it names them.
set -eu

window="gcc libc6-dev pkg-config xorg-dev libgl-dev libgl1-mesa-dri libasound2-dev"
# Arabic and Hebrew; Chinese, Japanese and Korean; Hindi; emoji.
fonts="fonts-dejavu-core fonts-wqy-microhei fonts-lohit-deva fonts-noto-color-emoji"
case "${1:-}" in
run) wanted=$window ;;
test) wanted="$window $fonts xvfb xdotool valgrind" ;;
test-browser) wanted="$window $fonts xvfb xdotool valgrind chromium pebble" ;;
bench) wanted="valgrind" ;;
dist) wanted="gcc libc6-dev pkg-config xorg-dev libgl-dev libasound2-dev gcc-mingw-w64-x86-64 zip" ;;
*) echo "usage: $0 run|test|test-browser|bench|dist" >&2; exit 2 ;;
esac

if ! command -v go >/dev/null; then
	echo "Hindsight needs Go 1.26 or later: https://go.dev/dl/" >&2
	exit 1
fi

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
	if [ "$1" = bench ]; then
		command -v valgrind >/dev/null || echo "Install valgrind to count instructions. The other benchmarks run without it." >&2
		exit 0
	elif [ "$(uname -s)" = Darwin ]; then
		xcode-select -p >/dev/null 2>&1 && exit 0
		echo "Install the C compiler first: xcode-select --install" >&2
	else
		pkg-config --exists x11 xcursor xrandr xinerama xi xxf86vm gl alsa 2>/dev/null && exit 0
		echo "Install a C compiler, pkg-config and the development files of X11 (Xcursor, Xrandr, Xinerama, Xi," >&2
		echo "Xxf86vm), OpenGL and ALSA. The window tests also need Xvfb and xdotool. Debian calls them: $wanted" >&2
	fi
	exit 1
fi

missing=
for package in $wanted; do
	dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -z "$missing" ] && exit 0

echo "Installing the missing system packages with apt-get:$missing" >&2
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq >&2
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
