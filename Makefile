# `make run ARGS='--map skyline'` passes flags to the game.
ARGS ?=

.PHONY: run serve web test test-browser bench dist

run:
	@scripts/packages.sh run
	@if [ "$$(uname -s)" = Linux ] && [ -z "$$DISPLAY" ]; then \
		echo "There is no display, so here is a short headless match." >&2; \
		go run ./cmd/arena --headless --duration 10s $(ARGS); \
	else \
		go run ./cmd/arena $(ARGS); \
	fi

# `make serve ARGS='--web :8080 --listen :27960'` lets in the rest of the LAN.
serve: web
	CGO_ENABLED=0 go run ./cmd/arena-server --listen 127.0.0.1:27960 --web 127.0.0.1:8080 --web-dir dist/web --bots 4 $(ARGS)

web:
	go run ./cmd/hindsight-web --out dist/web ./cmd/arena

test:
	@scripts/packages.sh test
	go test ./...

test-browser:
	@scripts/packages.sh test-browser
	go test -tags browser -timeout 30m ./game/serve -run Browser $(ARGS)

bench:
	@scripts/packages.sh bench
	go run ./internal/lab/bench $(ARGS)

dist:
	@scripts/packages.sh dist
	scripts/dist.sh
