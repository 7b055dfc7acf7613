package game_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

// complaint plays a short match and returns whatever went wrong: an error at start-up, a panic or a fault.
func complaint(g *game.Game[input]) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint(cause)
		}
	}()
	m, err := match.New(g, game.ServerConfig{})
	if err != nil {
		return err.Error()
	}
	if _, err := m.Join(match.Joining{}); err != nil {
		return err.Error()
	}
	m.Run(time.Second)
	return fmt.Sprint(m.Faults())
}

func TestUsualMistakesSayWhatToDo(t *testing.T) {
	type (
		stray   struct{}
		odd     struct{ Phase complex64 }
		pointed struct{ Next *int }
		gauge   struct {
			Level int `net:"range=0:10"`
		}
	)
	move := func(s *game.Server) {
		for _, at := range game.Each[components.Transform](s) {
			at.Origin.X++
		}
	}
	for want, mistake := range map[string]func(g *game.Game[input]){
		"<nil>": func(*game.Game[input]) {},
		"stray is not registered: call game.Replicate": func(g *game.Game[input]) {
			g.Command.Add("Mark", func(c *command) { game.Set(c, c.Self, stray{}) })
		},
		"stray](g) if it is never sent": func(g *game.Game[input]) {
			g.Server.Add("Mark", func(s *game.Server) { arche.ComponentID[stray](s.Arche()) })
		},
		"odd.Phase: a complex64 cannot replicate: use":                           game.Replicate[odd, input],
		"pointed.Next is a *int, which holds a pointer: keep it in a game.Local": game.Register[pointed, input],
		"Peek left an Arche query open: run it to its end": func(g *game.Game[input]) {
			g.Server.Add("Peek", func(s *game.Server) { s.Arche().Query(arche.All()) })
		},
		"gauge.Level is 11, outside its range 0:10, and was clamped: keep it inside": func(g *game.Game[input]) {
			game.ReplicateSingle[gauge](g)
			g.OnLevel = func(s *game.Server) { game.Single[gauge](s).Level = 11 }
		},
		"Drift moves an entity after SmoothClients has published its pose and StoreHistory": func(g *game.Game[input]) {
			g.Server.Add("Drift", move, ecs.After(systems.StoreHistory))
		},
		"these cannot all hold, so change one of your own": func(g *game.Game[input]) {
			g.Server.Add("Drift", move, ecs.After(systems.StoreHistory), ecs.Before(systems.MissileThink))
		},
		`there is no system "StoreHistroy"`: func(g *game.Game[input]) { g.Server.Add("Drift", move, ecs.Before("StoreHistroy")) },
		"during a rewind: use Despawn": func(g *game.Game[input]) {
			g.Command.Add("Smite", func(c *command) { c.Rewind(func() { c.Arche().RemoveEntity(c.Self) }) })
		},
		"call game.ReplicateSingle": func(g *game.Game[input]) { g.OnLevel = func(s *game.Server) { game.Single[gauge](s) } },
		"call game.DefineEvent":     func(g *game.Game[input]) { g.Command.Add("Shout", func(c *command) { game.Emit(c, stray{}) }) },
		"make the entity with SpawnWalker": func(g *game.Game[input]) {
			g.Command.Add("Walk", func(c *command) { c.Walk(physics.MoveInput{}) })
		},
	} {
		g := spawning()
		mistake(g)
		if !strings.Contains(complaint(g), want) {
			t.Errorf("got %q, want %q", complaint(g), want)
		}
	}
}

func TestDifferentSchemasNameTheComponent(t *testing.T) {
	server, client := spawning(), spawning()
	{
		type fuel struct{ Litres uint8 }
		game.Replicate[fuel](server)
	}
	type fuel struct{ Litres uint16 }
	game.Replicate[fuel](client)
	m, err := match.New(server, game.ServerConfig{})
	if err != nil {
		t.Fatal(err)
	}
	m.Game = client
	c, err := m.Join(match.Joining{})
	if err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)
	if !strings.Contains(fmt.Sprint(c.Err()), "component fuel has other fields or tags: build both ends from the same source") {
		t.Errorf("the client was told: %v", c.Err())
	}
}
