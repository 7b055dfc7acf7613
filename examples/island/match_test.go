package island

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
)

func TestAHundredBotsPlayToAWinAndStartAgain(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{Bots: 100})
	match := game.Single[Match](m.Server)
	m.Run(time.Second)
	if match.Alive != 100 || match.Squads != 25 {
		t.Fatalf("the match starts as %+v", *match)
	}
	for !match.Decided() && m.Now() < 10*time.Minute {
		m.Run(10 * time.Second)
		t.Logf("after %v, %d are alive", m.Now(), match.Alive)
	}

	kills := int32(0)
	for p := range m.Server.Players() {
		kills += game.Get[Record](m.Server, p.Entity).Kills
	}
	if !match.Decided() || match.Winner == NoSquad || kills < 70 {
		t.Fatalf("the match is %+v, and players have killed %d", *match, kills)
	}
	m.Run(pauseTime + time.Second)
	if match.Number != 2 || match.Alive != 100 {
		t.Errorf("the next match is %+v", *match)
	}
}
