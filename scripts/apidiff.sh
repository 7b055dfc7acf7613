#!/bin/sh
# Fails if a program written against the stored API could stop compiling. With --write, stores today's API.
set -eu
cd "$(dirname "$0")/.."
baseline=internal/project/testdata/api.gz
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

if [ "${1:-}" = --write ]; then
	GOFLAGS="$(go env GOFLAGS) -trimpath" "$work/apidiff" -m -w "$work/api" "$module" # no local paths in the file
	gzip -9n <"$work/api" >$baseline
	exit
fi

gunzip <$baseline >"$work/api"
"$work/apidiff" -m -incompatible "$work/api" "$module" >"$work/changes" 2>"$work/log" || { cat "$work/log"; exit 1; }
# The examples are there to be copied and changed, not imported.
if grep -v '/examples/' "$work/changes"; then
	echo "These changes break programs that were written against a release." >&2
	exit 1
fi
echo "The API is compatible with the stored one."
