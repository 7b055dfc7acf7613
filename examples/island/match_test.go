package island

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
)

func TestAHundredBotsPlayToAWinAndStartAgain(t *testing.T) {
	m := gametest.New(t, sharedGame(), game.ServerConfig{Bots: 100})
	match := game.Single[Match](m.Server)
	m.Run(time.Second)
	if match.Alive != 100 || match.Squads != 25 {
		t.Fatalf("the match starts as %+v", *match)
	}
	m.RunUntil(10*time.Minute, match.Decided)

	kills := int32(0)
	for p := range m.Server.Players() {
		kills += game.Get[Record](m.Server, p.Entity).Kills
	}
	if match.Winner == NoSquad || kills < 70 {
		t.Fatalf("the match is %+v, and players have killed %d", *match, kills)
	}
	m.Run(pauseTime + time.Second)
	if match.Number != 2 || match.Alive != 100 {
		t.Errorf("the next match is %+v", *match)
	}
}
