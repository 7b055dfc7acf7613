// Command arena-server is the arena's dedicated server. docs/server.md is its manual.
package main

import (
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/serve"
)

func main() { serve.Main(arena.NewWithCountdown(), serve.Config{BetweenMatches: arena.BetweenMatches}) }
