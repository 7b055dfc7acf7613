// Command island-server is the dedicated server.
package main

import (
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game/serve"
)

func main() { serve.Main(island.New(), serve.Config{}) }
