package systems_test

import (
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/systems"
)

func TestAGameKeepsASystemNameThatTheEngineTookLater(t *testing.T) {
	g := newGame()
	ran := 0
	g.Server.Add(systems.KeepStates, func(*game.Server) { ran++ })
	g.Client.Add(systems.SendCommands, func(*game.Client[input]) {})
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	p.Input.Forward = 1
	r.Run(second)
	if ran == 0 || r.transform(p.pawn).Origin.X < 100 {
		t.Errorf("the game's ran %d times, and the player got to %v", ran, r.transform(p.pawn).Origin)
	}
}
