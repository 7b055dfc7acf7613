#!/bin/sh
# Builds the release archives into dist/. The server and the lab need no C compiler; the client does, so it is built
# for this machine's Linux and, with mingw-w64, for Windows.
set -eu
cd "$(dirname "$0")/.."
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo devel)}
flags="-s -w -X $(go list -m)/internal/plumbing/version.stamped=$version"
host=$(go env GOHOSTOS)/$(go env GOHOSTARCH)

go run ./cmd/hindsight-web --out dist/web ./cmd/arena

for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}; do
	export GOOS="${target%/*}" GOARCH="${target#*/}"
	name=hindsight-$version-$GOOS-$GOARCH
	echo "building $name" >&2
	rm -rf "dist/$name" "dist/$name.zip"
	mkdir -p "dist/$name"
	CGO_ENABLED=0 go build -trimpath -ldflags "$flags" -o "dist/$name/" ./cmd/arena-server ./cmd/netlab
	if [ "$target" = "$host" ]; then
		CGO_ENABLED=1 go build -trimpath -ldflags "$flags" -o "dist/$name/" ./cmd/arena
	elif [ "$target" = windows/amd64 ] && command -v x86_64-w64-mingw32-gcc >/dev/null; then
		CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go build -trimpath -ldflags "$flags" -o "dist/$name/" ./cmd/arena
	fi
	cp -R README.md LICENSE docs deploy dist/web "dist/$name/"
	if [ "$GOOS" = windows ]; then
		(cd dist && zip -qr "$name.zip" "$name")
	else
		tar -C dist -czf "dist/$name.tar.gz" "$name"
	fi
	rm -r "dist/$name"
done
(cd dist && sha256sum hindsight-"$version"-* >SHA256SUMS && cat SHA256SUMS)
