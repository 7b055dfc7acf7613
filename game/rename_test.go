package game_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestRenamesAreLimitedAndGetRoundNoCheck(t *testing.T) {
	type input struct{ On bool }
	admitAll := func(game.Applicant) *transport.Closed { return nil }
	for name, c := range map[string]struct {
		config      game.ServerConfig
		first, last string
	}{
		"an open server":        {game.ServerConfig{}, "Grace", "Edsger"},
		"a game that has Admit": {game.ServerConfig{Admit: admitAll}, "Ada", "Ada"},
	} {
		t.Run(name, func(t *testing.T) {
			m := gametest.New(t, game.New[input]("test"), c.config)
			ada := m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: "Ada"}})
			other := m.Join(gametest.JoinConfig{})
			session := (*engine.Handle)(ada.World).State().Client.Session
			expectAfter := func(span time.Duration, want string) {
				t.Helper()
				m.Run(span)
				if got := other.PlayerName(ada.Player().ID); got != want {
					t.Errorf("at %v others see %q, not %q", m.Now(), got, want)
				}
			}

			expectAfter(time.Second, "Ada")
			session.Rename("Grace")
			expectAfter(300*time.Millisecond, c.first)
			session.Rename("Alan")
			expectAfter(2*time.Second, c.first)
			session.Rename("Edsger")
			expectAfter(2*time.Second, c.first)
			expectAfter(time.Second, c.last)
		})
	}
}
