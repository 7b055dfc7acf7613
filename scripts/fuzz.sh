#!/bin/sh
# Runs every fuzz target for a while each: scripts/fuzz.sh [TIME [AT_ONCE [PATTERN]]], by default 10m, 1 and all.
set -eu
cd "$(dirname "$0")/.."
grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9]*' . | sed 's|/[^/]*:func | |' | grep -E "${3:-.}" |
	TIME="${1:-10m}" xargs -P "${2:-1}" -L 1 sh -c '
		out=$(go test "$0" -run "^$" -fuzz "^$1\$" -fuzztime "$TIME" -fuzzminimizetime 1s -parallel 1 2>&1) && result=ok || result=FAILED
		echo "$result $0 $1 $(echo "$out" | grep execs | tail -n 1)"
		[ $result = ok ] || { echo "$out" | tail -n 40; exit 1; }'
