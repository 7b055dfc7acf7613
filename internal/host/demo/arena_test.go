package demo_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/physics"
)

// describe plays a demo of the arena, and lists its shots and, twice a second, what is drawn and what a ray meets.
func describe(t *testing.T, path string) string {
	file, err := demo.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	played, err := demo.Play(arena.New(), file)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	round := func(v float64) float64 { return math.Round(v*100)/100 + 0 }
	point := func(v physics.Vec3) string { return fmt.Sprint(round(v.X), round(v.Y), round(v.Z)) }
	for _, shot := range file.Shots {
		fmt.Fprintf(&text, "shot by %d from %s hits %d %s\n", shot.Player, point(shot.Ray.From), shot.Hit, shot.Zone)
	}
	for frame := 1; played.Position() < played.Length(); frame++ {
		played.Advance(13 * time.Millisecond)
		if played.Err() != nil {
			t.Fatal(played.Err())
		} else if frame%38 != 0 {
			continue
		}
		c := played.Client()
		for e, drawn := range game.Each[components.Drawn](c) {
			if !drawn.Visible {
				continue
			}
			fmt.Fprintf(&text, "%v: %d at %s yaw %v top %v", played.Position(), c.ID(e), point(drawn.Origin), round(drawn.Angles.Yaw), round(drawn.Shape.B.Z))
			if mover := game.Get[components.Mover](c, e); mover != nil {
				fmt.Fprintf(&text, ", the mover built at %s", point(c.Map().Movers[mover.Model-1].Bounds.Min))
			}
			if published, _ := game.Seen[components.Published](c, e); published.Parent != 0 {
				fmt.Fprintf(&text, ", riding %d", published.Parent)
			}
			down := physics.Ray{From: drawn.Origin.Add(physics.Vec3{X: 5, Z: 40}), Dir: physics.Vec3{Z: -1}, Length: 60}
			if hit, _ := c.Cast(game.Cast{Ray: down, Layers: physics.LayerTarget}); hit.Entity == e {
				fmt.Fprintf(&text, ", %s at %v", hit.Zone, round(hit.Distance))
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

// The demos were recorded, and the texts written, by the first release, on a map with a door, a lift, a bobbing
// platform, and a train and a fan that it did not know.
func TestArenaDemosOfVersion1PlayAsTheyDid(t *testing.T) {
	for _, name := range []string{"testdata/arena-server-v1", "testdata/arena-client-v1"} {
		want, err := os.ReadFile(name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(describe(t, name+".demo"), "\n")); diff != "" {
			t.Errorf("%s differs (-then +now):\n%.2000s", name, diff)
		}
	}
}

func TestADemoShowsTheLimbsThatTheServerHad(t *testing.T) {
	m := gametest.New(t, arena.New(), game.ServerConfig{Bots: 4})
	path := filepath.Join(t.TempDir(), "limbs.demo")
	recorder, err := demo.Record(path, m.Server.World)
	if err != nil {
		t.Fatal(err)
	}
	m.Run(8 * time.Second)
	tick := m.Server.Tick()
	animations := map[components.ID]components.Animation{}
	for e, animation := range game.Each[components.Animation](m.Server) {
		animations[m.Server.ID(e)] = *animation
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := demo.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	played, err := demo.Play(arena.New(), file)
	if err != nil {
		t.Fatal(err)
	}
	played.Advance(played.Length())
	for id, want := range animations {
		e, _ := played.Client().Entity(id)
		if figure, _ := played.Client().Figure(e); figure.Animation != want || tick-figure.At.Tick() > 2 {
			t.Errorf("at tick %d it shows %+v, want %+v at %d", figure.At.Tick(), figure.Animation, want, tick)
		}
	}
}
