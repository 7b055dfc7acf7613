package systems_test

import (
	"maps"
	"math"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

var alongX = physics.Ray{From: vec{Z: 50}, Dir: vec{X: 1}, Length: 2000}

// door makes a mover, hinged at y = -32, that crosses the X axis while it is shut.
func (r *rig) door(kind physics.PathKind) game.Entity {
	hinge := vec{X: 150, Y: -32}
	e := r.Server.Spawn(hinge)
	r.Server.MakeShiftable(e, physics.OrientedBox(vec{X: -3}, vec{X: 3, Y: 64, Z: 120}))
	game.Set(r.Server, e, components.Trajectory{Kind: kind, Base: hinge})
	game.Set(r.Server, e, components.Mover{})
	return e
}

func TestADoorIsMetAsItIsDrawn(t *testing.T) {
	for name, open := range map[string]func(*components.Transform){
		"swung": func(at *components.Transform) { at.Angles.Yaw = -90 },
		"slid":  func(at *components.Transform) { at.Origin.Y += 200 },
	} {
		r := start(t, newGame(), game.ServerConfig{})
		door := r.door(physics.PathInterpolated)
		p := r.join(usual, 0, 0)
		shots := r.shots()
		for i, shut := range []bool{true, false} {
			_, onScreen := p.Cast(game.Cast{Ray: alongX})
			r.tap(p, input{Fire: netsync.Hold(true)})
			p.Input.Forward = 1
			r.Run(second)
			p.Input.Forward = 0
			if onScreen != shut || ((*shots)[i].Hit != 0) != shut || (r.transform(p.pawn).Origin.X < 150) != shut {
				t.Errorf("%s, shut %v: met on screen: %v; the shot hit %d; the walker got to %v", name, shut, onScreen, (*shots)[i].Hit, r.transform(p.pawn).Origin)
			}
			open(r.transform(door))
			r.Run(second)
		}
	}
}

func TestAFilterIsAskedAboutAMover(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	door := r.door(physics.PathStationary)
	for _, meets := range []bool{true, false} {
		if hit, _ := r.Server.Cast(game.Cast{Ray: alongX, Filter: func(game.Entity) bool { return meets }}); (hit.Entity == door) != meets {
			t.Errorf("with a filter that says %v, the cast meets %v", meets, hit.Entity)
		}
	}
}

func TestASphereIsRoundAgainstTheLevel(t *testing.T) {
	r := start(t, newGame(box(100, 12, 0, 200, 100, 100)), game.ServerConfig{})
	// It passes 12 units from an edge, so one of radius 20 touches that 16 units before it.
	if hit, _ := r.Server.Cast(game.Cast{Ray: alongX, Radius: 20}); math.Abs(hit.Distance-84) > 0.25 {
		t.Errorf("it stops after %v units", hit.Distance)
	}
}

func TestAQuerySeesEveryWriteBeforeIt(t *testing.T) {
	g := newGame()
	asked := false
	g.Server.Add("MoveAndAsk", func(s *game.Server) {
		for e := range game.Each[components.Shiftable](s) {
			at := game.Get[components.Transform](s, e)
			for _, y := range []float64{0, 500, 0, -3000} { // through one pointer, with queries between
				at.Origin.Y = y
				asked = true
				hit, _ := s.Cast(game.Cast{Ray: alongX})
				if near := maps.Collect(s.Overlap(at.Origin, 1, physics.LayerTarget)); (hit.Entity == e) != (y == 0) || len(near) != 1 {
					t.Fatalf("at y = %v the cast meets %v, and the overlap %v", y, hit.Entity, near)
				}
			}
		}
	})
	r := start(t, g, game.ServerConfig{})
	r.Server.MakeShiftable(r.Server.Spawn(vec{X: 400, Y: 900, Z: 50}), physics.Sphere(10))
	r.Run(100 * ms)
	if !asked {
		t.Error("nothing was asked")
	}
}

func TestWhatAnUnseenBodyCarriesIsUnseen(t *testing.T) {
	g := newGame()
	g.Visible = func(s *game.Server, _ game.Player, e game.Entity) bool {
		return game.Get[components.Shiftable](s, e) == nil
	}
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	cloaked := r.Server.SpawnWalker(vec{X: 300, Z: 50})
	shield := r.Server.Spawn(vec{})
	shots := r.shots()
	game.Set(r.Server, shield, components.Hitbox{Shape: physics.Sphere(20), Layers: physics.LayerTarget})
	r.attach(shield, cloaked, vec{X: -40})
	r.Run(second)
	r.tap(p, input{Fire: netsync.Hold(true)})
	r.Run(second)
	if (*shots)[0].Hit != 0 {
		t.Errorf("the shot hits entity %d, which was not on screen", (*shots)[0].Hit)
	}
}
