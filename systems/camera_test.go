package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

// volley is what one click does with every kind of weapon.
type volley struct {
	pellets, pierced, touched int
	muzzle, camera            vec
}

// forgeCameras has a client fire 200 times at a target, from cameras all round its eye if it lies.
func forgeCameras(t *testing.T, g *game.Game[input], lies, disturbed bool, targetAt vec) (volleys []volley) {
	t.Helper()
	g.ShootFromCamera = true
	g.Command.Replace("Shoot", func(c *command) {
		if !c.Input.Fire.Pressed() {
			return
		}
		v := volley{camera: c.Camera()}
		toward := targetAt.Sub(v.camera).Normalize() // the best that a liar can aim
		c.Rewind(func() {
			for i := range 21 {
				if hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: v.camera, Dir: toward.RotateZ(float64(i - 10)), Length: 4000}}); !hit.Entity.IsZero() {
					v.pellets++
				}
			}
			if hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: v.camera, Dir: toward, Length: 150}, Layers: physics.LayerTarget}); !hit.Entity.IsZero() {
				v.pierced++
			}
			for range c.Overlap(v.camera, 100, physics.LayerTarget) {
				v.touched++
			}
		})
		missile := c.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: v.camera, Rate: vec{Z: 900}}, components.Missile{Seconds: 0.1})
		if _, onServer := c.Server(); onServer {
			v.muzzle = game.Get[components.Trajectory](c, missile).Base
			volleys = append(volleys, v)
		}
	})
	random := physics.NewRand(1, 0)
	g.Client.Add("Forge", func(c *game.Client[input]) {
		state := (*engine.Handle)(c.World).State().Client
		if newest := state.Controls.Outbox().Find(state.Controls.Outbox().Newest()); lies && newest.Number > state.Predictor.Predicted() && c.Phase() == game.Playing {
			for axis := range newest.Camera {
				newest.Camera[axis] += int32(random.Range(-110, 110) * 32)
			}
		}
	}, ecs.After(systems.SampleInput), ecs.Before(systems.PredictReplay))
	g.Server.Add("Disturb", func(s *game.Server) {
		for e := range game.Each[components.Walker](s) {
			if disturbed {
				game.Get[components.Transform](s, e).Angles.Roll++
			}
		}
	})
	r := start(t, g, game.ServerConfig{})
	r.Server.MakeShiftable(r.Server.Spawn(targetAt), physics.Sphere(16))
	p := r.join(usual, 0, 0)
	for range 200 {
		r.tap(p, input{Fire: netsync.Hold(true)})
		r.Run(30 * ms)
	}
	r.Run(second)
	if len(volleys) != 200 {
		t.Fatalf("%d volleys were fired", len(volleys))
	}
	return volleys
}

func TestAnUndisturbedLiarGainsNothingByItsCamera(t *testing.T) {
	honest := forgeCameras(t, newGame(), false, false, vec{X: 190, Z: 50})
	forged := forgeCameras(t, newGame(), true, false, vec{X: 190, Z: 50})
	if honest[0].pellets == 0 || !slices.Equal(honest, forged) {
		t.Errorf("an honest volley is %+v, and the forged ones %+v", honest[0], slices.Compact(forged))
	}
}

func TestNoCameraHitsRoundACornerOrOutOfReach(t *testing.T) {
	wall := box(30, -40, 0, 40, 2000, 400)
	believed := 0
	g := newGame(wall)
	eye := vec{Z: floorZ + 26}
	for _, v := range forgeCameras(t, g, true, true, vec{X: 190, Z: 50}) {
		if v.camera.Dist(eye) > 50 {
			believed++
		}
		beyondWall := g.Collision.Trace(physics.Sweep{From: eye, To: v.muzzle, Layers: physics.LayerSolid}).Fraction < 1
		if v.pellets+v.pierced+v.touched > 0 || beyondWall || v.camera.Dist(eye) > 128 {
			t.Errorf("a forged camera gains %+v", v)
		}
	}
	if believed < 50 {
		t.Errorf("only %d cameras were believed", believed)
	}
}

func TestAShotLeavesFromTheScreenOfAPlayerWhoWasPushedUnawares(t *testing.T) {
	for _, fromCamera := range []bool{true, false} {
		g := newGame()
		g.ShootFromCamera = fromCamera
		g.Command.Replace("Shoot", func(c *command) {
			if c.Input.Fire.Pressed() {
				c.Rewind(func() { c.Cast(game.Cast{Ray: physics.Ray{From: c.Camera(), Dir: vec{X: 1}, Length: 99}}) })
			}
		})
		r := start(t, g, game.ServerConfig{})
		p := r.join(link(200*ms, 0, 0), 0, 0)
		shots := r.shots()
		r.transform(p.pawn).Velocity.Y = 400
		r.Run(50 * ms)
		onScreen := p.Eye(p.Self())
		r.tap(p, input{Fire: netsync.Hold(true)})
		r.Run(second)
		if ((*shots)[0].Ray.From == onScreen) != fromCamera {
			t.Errorf("ShootFromCamera %v: the picture was drawn from %v, and the shot leaves from %v", fromCamera, onScreen, (*shots)[0].Ray.From)
		}
	}
}

func TestAimIsRoundedAsACommandCarriesIt(t *testing.T) {
	g := newGame()
	var carried physics.Angles
	g.Command.Replace("Shoot", func(c *command) { carried = c.Input.Aim })
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	p.Input.Aim = physics.Angles{Pitch: -12.3456789, Yaw: 200.0001}
	r.Run(second)
	if p.Aim(p.Input.Aim) != carried {
		t.Errorf("the camera turns to %v, and the command to %v", p.Aim(p.Input.Aim), carried)
	}
}

func TestAWrongHeadingFadesUnlessItIsLarge(t *testing.T) {
	largestStep := func(t *testing.T, off netsync.Techniques, degrees float64) (step float64) {
		g := newGame()
		g.Command.Remove("Walk")
		r := start(t, g, game.ServerConfig{Off: off})
		p := r.join(usual, 0, 0)
		last := 0.0
		p.eachFrame(func() {
			pose, _ := p.drawn(p.id)
			step = max(step, math.Abs(pose.Angles.Yaw-last))
			last = pose.Angles.Yaw
		})
		r.transform(p.pawn).Angles.Yaw = degrees
		r.Run(second)
		if math.Abs(last-degrees) > 0.01 {
			t.Errorf("it ends at %v degrees", last)
		}
		return step
	}
	needs(t, netsync.ErrorSmoothing, func(t *testing.T, off netsync.Techniques) (bool, string) {
		step := largestStep(t, off, 30)
		return step < 3, fmt.Sprintf("%.1f degrees in a frame", step)
	})
	if step := largestStep(t, 0, 90); step < 89 {
		t.Errorf("a quarter turn is made in steps of %v degrees", step)
	}
}
