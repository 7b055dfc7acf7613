#!/usr/bin/env bash
# Checks that the engine builds for other systems, and gives the same state on other CPUs.
set -euo pipefail
cd "$(dirname "$0")/.."

for target in darwin/arm64 windows/amd64; do
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build '-gcflags=all=-dwarf=false -N -l' -ldflags=-w -o /dev/null ./cmd/arena-server
done
CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build ./internal/plumbing/alarm ./netsync/transport/internal/udp
GOOS=js GOARCH=wasm go build -trimpath ./netsync/transport/browser ./examples/...

state_hash() {
	go test "$@" ./internal/project ./model ./physics -run 'TestARecordedRunRepeats|TestPosesHaveTheSameBits|TestBodiesKeepTheirBits' -v | grep -o 'state hash .*'
}

same() {
	echo "$1:" "$2"
	[ "$2" = "$native" ]
}

native=$(state_hash)
echo "native: $native"
if [ "$(go env GOARCH)" = amd64 ] && grep -qw fma /proc/cpuinfo; then
	same "with fused multiply-add" "$(GOAMD64=v3 state_hash)"
fi
if command -v node >/dev/null; then
	same "as WebAssembly" "$(PATH="$(go env GOROOT)/lib/wasm:$PATH" GOOS=js GOARCH=wasm state_hash -trimpath)"
fi
