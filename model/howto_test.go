package model_test

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type Input struct {
	Forward float64        `net:"range=-1:1,bits=4"`
	Aim     physics.Angles `net:"aim"`
	Fire    netsync.Button
}

// addSoldiers is the how-to of docs/models.md.
func addSoldiers(g *game.Game[Input], files fs.FS, headshot func(victim game.Entity)) error {
	soldier, err := model.Open(files, "trooper.glb", model.Config{
		Offset: physics.Vec3{Z: -24}, // a walker's feet
		Gaits:  []model.Gait{{Name: "move", Still: "idle", Forward: "run forward", UnitsPerSecond: 300}},
		Aim:    map[string]float64{"spine": 0.5, "chest": 0.5},
		Fit:    true, Zones: map[string]string{"head": "head"},
	})
	if err != nil {
		return err
	}
	id := g.AddModel(soldier)
	g.OnJoin = func(s *game.Server, p game.Player) {
		body := s.SpawnWalker(physics.Vec3{X: s.Rand().Range(-400, 400), Z: 25})
		game.Set(s, body, components.Animation{Model: id})
		s.Control(p, body)
	}
	g.Command.Add("Soldier", func(c *game.Command[Input]) {
		c.Walk(physics.MoveInput{Forward: c.Input.Forward, Aim: c.Input.Aim})
		c.Animate(c.Self, model.Play{Clip: "move"})
		if c.Input.Fire.Pressed() {
			ray := physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 8192}
			hit := game.Hit{}
			c.Rewind(func() { hit, _ = c.Cast(game.Cast{Ray: ray}) })
			if _, onServer := c.Server(); onServer && hit.Zone.String() == "head" {
				headshot(hit.Entity)
			}
		}
	})
	return nil
}

func TestTheHowToGivesHeadshots(t *testing.T) {
	page, _ := os.ReadFile("../docs/models.md")
	source, _ := os.ReadFile("howto_test.go")
	if code := regexp.MustCompile(`(?ms)^func addSoldiers.*?^}`).Find(source); !bytes.Contains(page, code) {
		t.Error("docs/models.md does not hold addSoldiers as it is here")
	}

	g := game.New[Input]("soldiers")
	headshots := 0
	floor := physics.Box{Min: physics.Vec3{X: -9000, Y: -9000, Z: -16}, Max: physics.Vec3{X: 9000, Y: 9000}}
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})
	if err := addSoldiers(g, os.DirFS("../game/arena"), func(game.Entity) { headshots++ }); err != nil {
		t.Fatal(err)
	}
	m := gametest.New(t, g, game.ServerConfig{})
	runner := m.Join(gametest.JoinConfig{})
	shooter := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond}, 1)})
	m.Run(time.Second)
	runner.Hold(Input{Forward: -1, Aim: physics.Angles{Pitch: 30, Yaw: -90}})
	for _, name := range []string{"head", "pelvis", "foot.L", "head"} {
		shooter.Hold(Input{})
		m.Run(300 * time.Millisecond)
		shooter.Script(func() Input {
			seen, _ := shooter.Entity(runner.ID(runner.Self()))
			figure, _ := shooter.Figure(seen)
			limbs := figure.Limbs(nil)
			at := limbs[slices.IndexFunc(limbs, func(l model.PosedLimb) bool { return l.Name == name })].Origin
			return Input{Aim: physics.AnglesOf(at.Sub(shooter.Eye(shooter.Self()))), Fire: netsync.Hold(true)}
		})
		m.Run(300 * time.Millisecond)
	}
	if headshots != 2 {
		t.Errorf("two shots at the head and two elsewhere gave %d headshots", headshots)
	}
}
