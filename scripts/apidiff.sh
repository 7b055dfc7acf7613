#!/bin/sh
# Fails if a program written against any release could stop compiling.
# `scripts/apidiff.sh --write COMMIT` stores the API of a new release, from that commit's source.
set -eu
cd "$(dirname "$0")/.."
stored=$PWD/internal/project/testdata/api
module=$(go list -m)

case "$#:${1:-}" in
0: | 2:--write) ;;
*) echo "usage: $0 [--write COMMIT]" >&2; exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

if [ $# -gt 0 ]; then
	commit=$(git rev-parse --short=7 --verify --quiet "$2^{commit}") || { echo "$2 is no commit." >&2; exit 2; }
	mkdir "$work/source"
	git archive "$commit" | tar -x -C "$work/source"
	cd "$work/source"
	GOFLAGS="$(go env GOFLAGS) -trimpath" "$work/apidiff" -m -w "$work/api" "$module" # no local paths in the file
	gzip -9n <"$work/api" >"$stored/$commit.gz"
	echo "Stored the API of $commit."
	exit
fi

status=0
for file in "$stored"/*.gz; do
	release=$(basename "$file" .gz)
	gunzip <"$file" >"$work/api"
	"$work/apidiff" -m -incompatible "$work/api" "$module" >"$work/changes" 2>"$work/log" || { cat "$work/log"; exit 1; }
	# The examples are there to be copied and changed, not imported.
	if grep -v '/examples/' "$work/changes"; then
		echo "These changes break programs that were written against release $release." >&2
		status=1
	else
		echo "The API is compatible with release $release."
	fi
done
exit $status
