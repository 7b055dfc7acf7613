// Command tag-lab measures the game.
package main

import (
	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game/lab"
)

func main() { lab.Main(tag.New(), lab.Config{}) }
