// Command tactical-server is the dedicated server.
package main

import (
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game/serve"
)

func main() { serve.Main(tactical.New(), serve.Config{}) }
