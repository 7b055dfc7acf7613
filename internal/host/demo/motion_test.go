package demo_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// The demos of this file were recorded by release d0751b9, from the server and from a client at a round trip of 100 ms.
// The texts beside them are what describeMotion wrote when that release played them.

// On the map skyline, one player rides the turntable. The other, who recorded the client's demo, shoots a stack of crates.
func TestSkylineDemosPlayAsTheyDid(t *testing.T) {
	playsAsItDid(t, arena.New(), "testdata/skyline-server-v1")
	playsAsItDid(t, arena.New(), "testdata/skyline-client-v1")
}

// Two puppets walk, wave, bow and lean, each with a hat on its head joint. One rides a deck that moves and turns, and
// the other, who recorded the client's demo, shoots a box, a ball and a capsule about. A fan rolls, with a lamp attached.
func TestParadeDemosPlayAsTheyDid(t *testing.T) {
	playsAsItDid(t, parade(t), "testdata/parade-server-v1")
	playsAsItDid(t, parade(t), "testdata/parade-client-v1")
}

type paradeInput struct {
	Forward float64        `net:"range=-1:1,bits=4"`
	Aim     physics.Angles `net:"aim"`
	Fire    netsync.Button
}

// parade is as much of the recorded game as playback needs.
func parade(t *testing.T) *game.Game[paradeInput] {
	puppet, err := model.Open(os.DirFS("testdata"), "puppet.gltf", model.Config{
		Offset: physics.Vec3{Z: -24},
		Gaits:  []model.Gait{{Name: "move", Still: "idle", Forward: "walk", UnitsPerSecond: 200}},
		Once:   []string{"bow"},
		Upper:  "spine",
		Aim:    map[string]float64{"spine": 0.5, "head": 0.5},
		Lean:   map[string]float64{"spine": 1},
		Zones:  map[string]string{"head": "head"},
	})
	if err != nil {
		t.Fatal(err)
	}

	g := game.New[paradeInput]("parade")
	g.AddModel(puppet)
	return g
}

func playsAsItDid[I any](t *testing.T, g *game.Game[I], name string) {
	t.Helper()
	want, err := os.ReadFile(name + ".txt")
	if err != nil {
		t.Fatal(err)
	}

	got := describeMotion(t, g, name+".demo")
	if diff := gocmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s differs (-then +now):\n%.2000s", name, diff)
	}
}

// describeMotion plays a demo, and lists its shots and, twice a second, every entity that is drawn.
func describeMotion[I any](t *testing.T, g *game.Game[I], path string) string {
	const (
		frameTime       = 13 * time.Millisecond // so that frames fall between ticks
		framesPerSample = 38
	)
	file, err := demo.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	played, err := demo.Play(g, file)
	if err != nil {
		t.Fatal(err)
	}

	var text strings.Builder
	for _, shot := range file.Shots {
		fmt.Fprintf(&text, "shot by %d from %s hits %d %q\n", shot.Player, pointText(shot.Ray.From), shot.Hit, shot.Zone)
	}
	for frame := 1; played.Position() < played.Length(); frame++ {
		played.Advance(frameTime)
		if err := played.Err(); err != nil {
			t.Fatal(err)
		}
		if frame%framesPerSample != 0 {
			continue
		}

		fmt.Fprintf(&text, "%v\n", played.Position())
		w := played.Client().World
		for _, e := range drawnByID(w) {
			describeEntity(&text, w, e)
			describeLimbs(&text, w, e)
		}
	}
	return text.String()
}

func drawnByID(w *game.World) (visible []game.Entity) {
	for e, drawn := range game.Each[components.Drawn](w) {
		if drawn.Visible {
			visible = append(visible, e)
		}
	}
	slices.SortFunc(visible, func(a, b game.Entity) int { return cmp.Compare(w.ID(a), w.ID(b)) })
	return visible
}

// describeEntity writes an entity's pose, what moves it, and where a ray from above meets it.
func describeEntity(text *strings.Builder, w *game.World, e game.Entity) {
	drawn := game.Get[components.Drawn](w, e)
	fmt.Fprintf(text, "  %d at %s facing %s", w.ID(e), pointText(drawn.Origin), anglesText(drawn.Angles))

	if prop, isProp := game.Seen[components.Prop](w, e); isProp {
		fmt.Fprintf(text, ", a prop with spin %s", pointText(prop.Spin))
	}
	if game.Get[components.Route](w, e) != nil {
		text.WriteString(", on a route")
	}
	if published, _ := game.Seen[components.Published](w, e); published.Parent != 0 {
		fmt.Fprintf(text, ", riding %d", published.Parent)
	}
	if on, isOnJoint := game.Seen[components.OnJoint](w, e); isOnJoint {
		fmt.Fprintf(text, ", on joint %d", on.Joint)
	}

	down := physics.Ray{From: drawn.Origin.Add(physics.Vec3{X: 2, Y: 1, Z: 40}), Dir: physics.Vec3{Z: -1}, Length: 60}
	if hit, _ := w.Cast(game.Cast{Ray: down}); hit.Entity == e {
		fmt.Fprintf(text, ", hit %q at %v", hit.Zone, hundredths(hit.Distance))
	}
	text.WriteString("\n")
}

func describeLimbs(text *strings.Builder, w *game.World, e game.Entity) {
	figure, shown := w.Figure(e)
	if !shown {
		return
	}
	for _, limb := range figure.Limbs(nil) {
		fmt.Fprintf(text, "    %s at %s facing %s\n", limb.Name, pointText(limb.Origin), anglesText(limb.Angles))
	}
}

// hundredths rounds a number. Adding zero turns -0 into 0.
func hundredths(v float64) float64 { return math.Round(v*100)/100 + 0 }

func pointText(v physics.Vec3) string {
	return fmt.Sprint(hundredths(v.X), hundredths(v.Y), hundredths(v.Z))
}

func anglesText(a physics.Angles) string {
	return fmt.Sprint(hundredths(a.Pitch), hundredths(a.Yaw), hundredths(a.Roll))
}
