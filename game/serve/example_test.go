package serve_test

import (
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve"
	"github.com/hindsight/hindsight/netsync/transport"
)

type Input struct {
	Forward float64 `net:"range=-1:1,bits=4"`
}

// This is the whole of a server's main function.
func Example() {
	g := game.New[Input]("race")
	serve.Main(g, serve.Config{})
}

// A matchmaker gives each player a token, which the client passes as game.ClientConfig.Token.
func ExampleConfig() {
	valid := func(token string) bool { return strings.HasPrefix(token, "ticket:") } // a real one checks a signature
	serve.Main(game.New[Input]("race"), serve.Config{Admit: func(applicant game.Applicant) *transport.Closed {
		if !valid(applicant.Token) {
			return &transport.Closed{Reason: transport.ReasonRefused, Text: "join through the lobby"}
		}
		return nil
	}})
}
