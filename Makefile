# `make run ARGS='--map skyline'` passes flags to the game.
ARGS ?=

.PHONY: run test bench dist

run:
	@scripts/packages.sh run
	@if [ "$$(uname -s)" = Linux ] && [ -z "$$DISPLAY" ]; then \
		echo "There is no display, so here is a short headless match." >&2; \
		go run ./cmd/arena --headless --duration 10s $(ARGS); \
	else \
		go run ./cmd/arena $(ARGS); \
	fi

test:
	@scripts/packages.sh test
	go test ./...

bench:
	go run ./internal/lab/bench $(ARGS)

dist:
	@scripts/packages.sh dist
	scripts/dist.sh
