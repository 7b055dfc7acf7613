// Command carball-server is the dedicated server.
package main

import (
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game/serve"
)

func main() { serve.Main(carball.New(), serve.Config{}) }
