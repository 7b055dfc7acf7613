// Netlab measures the arena: hit accuracy, system timings, bandwidth and load. It also inspects maps, models and demos.
package main

import (
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/lab"
)

func main() { lab.Main(arena.New(), lab.Config{Frags: arena.Frags}) }
