package arena

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
)

func TestNoBodyWhileLoading(t *testing.T) {
	m := start(t, New(), game.ServerConfig{})
	p := enter(m, badLink)
	if err := m.Server.ChangeMap("skyline"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{false, true} {
		m.Run(50 * time.Millisecond)
		_, embodied := m.Server.Self(p.Player())
		equal(t, "has a body", embodied, want)
		m.Run(2 * time.Second)
	}
}
