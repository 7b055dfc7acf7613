package lab

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/physics"
)

type push struct {
	Move physics.Vec2 `net:"range=-1:1,bits=6"`
}

// pucks is seen from above, and has no map, walker, aim, button or shot.
func pucks() *game.Game[push] {
	g := game.New[push]("pucks")
	g.OnJoin = func(s *game.Server, p game.Player) {
		puck := s.Spawn(physics.Vec3{X: s.Rand().Range(0, 900), Y: s.Rand().Range(0, 900)})
		s.MakeShiftable(puck, physics.Sphere(16))
		s.Control(p, puck)
	}
	g.Command.Add("Slide", func(c *game.Command[push]) {
		at := game.Get[components.Transform](c, c.Self)
		at.Velocity = physics.Vec3{X: c.Input.Move.X, Y: c.Input.Move.Y}.Scale(300)
		at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
	})
	g.NewBot = func() func(*game.Senses) push {
		return func(s *game.Senses) push {
			degrees := float64(5*s.Tick() + 40*int64(s.Player.ID))
			return push{physics.Vec2{X: physics.Cos(degrees), Y: physics.Sin(degrees)}}
		}
	}
	return g
}

func execute(t *testing.T, g *game.Game[push], args ...string) (out, errs string, status int) {
	var stdout, stderr strings.Builder
	command := root(g, Config{Frags: func(s *game.Server) int64 { return s.Tick() / 60 }}, "lab")
	command.SetOut(&stdout)
	command.SetErr(&stderr)
	status = cli.Execute(t.Context(), command, args)
	return stdout.String(), stderr.String(), status
}

func text(t *testing.T, g *game.Game[push], args ...string) string {
	t.Helper()
	out, errs, status := execute(t, g, args...)
	if status != cli.Done {
		t.Fatalf("%v ended with %d: %s", args, status, errs)
	}
	return out
}

// report runs a command with --json, and checks for the keys that scripts rely on.
func report[T any](t *testing.T, g *game.Game[push], keys string, args ...string) (r T) {
	t.Helper()
	out := []byte(text(t, g, append(args, "--json")...))
	var object map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(out, &object), json.Unmarshal(out, &r)); err != nil {
		t.Fatal(err)
	}
	for key := range strings.FieldsSeq(keys) {
		if value := string(object[key]); value == "" || value == "null" {
			t.Errorf("%v gives no %s: %s", args, key, out)
		}
	}
	return r
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
