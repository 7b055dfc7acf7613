// Command tag-server is the dedicated server.
package main

import (
	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game/serve"
)

func main() { serve.Main(tag.New(), serve.Config{}) }
