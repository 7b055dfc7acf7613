package game_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func TestAPlayerWithNoBodySeesNoFurtherUnlessItWatches(t *testing.T) {
	type summon struct{}
	var distant game.Entity
	g := spawning()
	g.ViewDistance = 500
	game.DefineRequest(g, func(c *command, _ summon) {
		if s, onServer := c.Server(); onServer {
			distant = s.Spawn(vec{X: 2000})
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(far)
	if err := game.Ask(c, summon{}); err != nil {
		t.Fatal(err)
	}
	sent := func() bool {
		m.Run(700 * time.Millisecond)
		_, known := c.Entity(m.Server.ID(distant))
		return known
	}
	if sent() {
		t.Error("what the server made during a player's request is sent to that player from afar")
	}
	m.Server.Despawn(c.OnServer(c.Self()))
	if sent() {
		t.Error("losing its body lets a player see everywhere")
	}
	for _, watching := range []components.Watching{{Entity: m.Server.ID(distant)}, {Everything: true}} {
		game.Set(m.Server, c.OnServer(c.Player().Entity), watching)
		if !sent() {
			t.Errorf("%+v does not send it", watching)
		}
	}
}

func TestNoOptionLetsAShotFindWhatIsWithheld(t *testing.T) {
	for _, tuning := range []game.Tuning{{}, {GiveUp: 1}, {OptOut: 1}} {
		g := spawning()
		shots := 0
		g.OnLevel = func(s *game.Server) { s.MakeShiftable(s.Spawn(vec{X: 100}), physics.Sphere(20)) }
		g.Visible = func(s *game.Server, _ game.Player, e game.Entity) bool {
			return game.Get[components.Hitbox](s, e) == nil
		}
		g.Command.Add("Shoot", func(c *command) {
			if _, onServer := c.Server(); onServer && c.Input.Fire.Down() {
				shots++
				c.Rewind(func() {
					if _, hit := c.Cast(game.Cast{Ray: physics.Ray{Dir: vec{X: 1}, Length: 900}}); hit {
						t.Fatalf("with %+v a shot hit what its player was never sent", tuning)
					}
				})
			}
		})
		m := gametest.New(t, g, game.ServerConfig{})
		m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Tuning: tuning}}).Hold(input{Fire: netsync.Hold(true)})
		m.Run(time.Second)
		if shots == 0 {
			t.Error("no shot was fired")
		}
	}
}

func TestOnJoinKnowsWhoWasAdmitted(t *testing.T) {
	g := spawning()
	var joined game.Applicant
	g.OnJoin = func(s *game.Server, p game.Player) { joined = s.Applicant(p) }
	gametest.New(t, g, game.ServerConfig{}).Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: "Ada", Token: "42", Password: "secret"}})
	if joined.Name != "Ada" || joined.Token != "42" || joined.Password != "" || joined.Address == "" {
		t.Errorf("joined as %+v", joined)
	}
}
