package overlay

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unsafe"

	shotlog "github.com/hindsight/hindsight/internal/client/shots"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	shownShots = 2
	boxLife    = 4 * time.Second
)

// Shot is both sides' evidence of one shot at a target.
type Shot struct {
	// Number is the one that `netlab demo --shot` takes.
	Number             int64
	Age, Rewind        time.Duration
	Ray                physics.Ray
	Drawn, Tested      components.Pose
	Present            physics.Vec3
	SeenHit, ServerHit bool
	Clamped            bool
	// SameTarget is false if the two boxes are of different entities, or one side had none.
	SameTarget bool
}

// LiveShots returns the newest shots that the server has answered, newest first.
func LiveShots(c *client.Client) (shots []Shot) {
	log := c.Shots
	fired := log.Counts().Fired
	for n := fired - 1; n >= max(fired-shotlog.Kept, log.RecordedFrom) && len(shots) < shownShots; n-- {
		shot := log.At(n)
		if verdict := shot.Verdict; shot.Judged && shot.SeenOK {
			drawn := shot.Seen
			drawn.Origin = asSent(c, drawn.Origin)
			shots = append(shots, Shot{
				Number: n - log.RecordedFrom, Age: netsync.AtTick(c.World.Tick() - shot.Command).Duration(c.World.TickRate),
				Rewind: time.Duration(verdict.RewindMillis) * time.Millisecond, Ray: shot.Ray, Drawn: drawn, Present: verdict.Present,
				Tested:  components.Pose{Origin: verdict.Origin, Angles: verdict.Angles, Shape: verdict.Shape},
				SeenHit: shot.Hit != 0, ServerHit: verdict.Hit != 0, Clamped: verdict.Clamped,
				SameTarget: verdict.Target == shot.Target && verdict.Shape.Kind != physics.ShapeNone,
			})
		}
	}
	return shots
}

// DemoShots is LiveShots for one player in a demo, up to a tick.
func DemoShots(file *demo.File, player components.ID, tick int64) (shots []Shot) {
	for i := range slices.Backward(file.Shots) {
		if shot := &file.Shots[i]; shot.Tick <= tick && shot.Player == player && shot.Judged && shot.SeenOK {
			shots = append(shots, Shot{
				Number: int64(i), Age: netsync.AtTick(tick - shot.Tick).Duration(file.TickRate),
				Rewind: (netsync.AtTick(shot.Tick) - shot.Rewound).Duration(file.TickRate), Ray: shot.Ray,
				Drawn: shot.Seen, Tested: shot.Tested, Present: shot.Present.Origin,
				SeenHit: shot.SeenHit != 0, ServerHit: shot.Hit != 0, Clamped: shot.Clamped, SameTarget: shot.TestedOK,
			})
		}
		if len(shots) == shownShots {
			break
		}
	}
	return shots
}

// Shots draws the boxes in the world, and lists their numbers.
func Shots(c *Column, shots []Shot) {
	const lines = 5
	x, y := c.panel("Shot hitboxes", "drawn against rewound", max(float64(len(shots))*(lines*lineHeight+6)-6, lineHeight))
	if len(shots) == 0 {
		c.Text("Shoot at something.", x, y, ui.Mono(ui.Dim))
	}
	for i, shot := range shots {
		if shot.Age < boxLife {
			shot.drawBoxes(c.Frame, 1/float64(1+2*i))
		}
		line := func(text string, color render.Color) {
			c.Text(text, x, y, ui.Mono(color))
			y += lineHeight
		}
		place := func(label string, at physics.Vec3, color render.Color) {
			line(fmt.Sprintf("%-9s %11.3f %11.3f %11.3f", label, at.X, at.Y, at.Z), color)
		}
		word := map[bool]string{true: "hit", false: "miss"}
		color := ui.Good
		if shot.SeenHit != shot.ServerHit {
			color = ui.Bad
		}
		line(fmt.Sprintf("#%d: %s on screen, %s on the server", shot.Number, word[shot.SeenHit], word[shot.ServerHit]), color)
		place("drawn", shot.Drawn.Origin, ui.Cool)
		place("rewound", shot.Tested.Origin, ui.Accent)
		place("present", shot.Present, ui.Dim)
		apart := ""
		if shot.SameTarget {
			apart = fmt.Sprintf("%.3f units apart", shot.Drawn.Origin.Dist(shot.Tested.Origin))
		}
		limit := map[bool]string{true: " (clamped)"}[shot.Clamped]
		line(fmt.Sprintf("%s, %d ms back%s", cmp.Or(apart, "not the same target"), shot.Rewind.Milliseconds(), limit), ui.Ink)
		y += 6
	}
}

func (s *Shot) drawBoxes(f *render.Frame, strength float64) {
	f.Line(s.Ray.From, s.Ray.End(), ui.Ink.Fade(0.6*strength))
	f.XRay(func() {
		f.Shape(s.Drawn.Shape, s.Drawn.Origin, s.Drawn.Angles, render.Style{Color: ui.Cool.Fade(0.25 * strength), Glow: 1})
		f.Shape(s.Tested.Shape, s.Present, s.Tested.Angles, render.Style{Color: ui.Ink.Fade(0.5 * strength), Glow: 1, Wire: true})
		f.Shape(s.Tested.Shape, s.Tested.Origin, s.Tested.Angles, render.Style{Color: ui.Accent.Fade(strength), Glow: 1, Wire: true})
	})
}

// asSent rounds as a verdict does, so that equal places show equal numbers.
func asSent(c *client.Client, origin physics.Vec3) physics.Vec3 {
	verdict := world.ShotVerdict{Origin: origin}
	_ = c.World.Def.Events[world.ShotVerdictEvent].Snap(unsafe.Pointer(&verdict)) // the server's is clamped alike
	return verdict.Origin
}
