// Arena is the sample game. With no flags it starts a match against bots; --help lists the rest.
package main

import (
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/arena/view"
	"github.com/hindsight/hindsight/game/window"
)

func main() { window.Main(arena.NewWithCountdown(), view.New()) }
