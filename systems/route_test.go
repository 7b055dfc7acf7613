package systems_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// addRouted adds a mover with a shape that follows some legs for ever.
func (r *rig) addRouted(at vec, shape physics.Box, legs ...physics.Leg) game.Entity {
	e := r.Server.Spawn(at)
	route := components.Route{Loops: true}
	copy(route.Legs[:], legs)
	game.Set(r.Server, e, components.Hitbox{Shape: physics.OrientedBox(shape.Min, shape.Max)})
	game.Set(r.Server, e, components.Mover{})
	game.Set(r.Server, e, components.Trajectory{Base: at, StartTick: r.Server.Tick() + 60})
	game.Set(r.Server, e, route)
	return e
}

var (
	slowLink = link(150*ms, 0, 0)
	deck     = box(-200, -200, -8, 200, 200, 0)
)

// placeOn returns where a point lies in the axes of a pose.
func placeOn(pose components.Pose, point vec) vec {
	return pose.Angles.Quat().Inverse().Rotate(point.Sub(pose.Origin))
}

// ride stands a player at a spot and checks, for a span, that it stays there on a carrier, in its own picture and an
// onlooker's. It returns how far it went, and how far its view was turned.
func (r *rig) ride(carrier game.Entity, spot func() vec, span time.Duration, slipUnits float64) (units, degrees float64) {
	r.t.Helper()
	rider := r.join(slowLink, 9000, 0)
	onlooker := r.watch(match.Joining{Link: usual})
	id := r.Server.ID(carrier)
	r.transform(rider.pawn).Teleport(spot())
	r.Run(2 * second)
	slip := 0.0
	corrected := rider.Stats().Mispredictions
	for _, p := range []*player{rider, onlooker} {
		var first, last vec
		p.eachFrame(func() {
			under, _ := p.drawn(id)
			pose, _ := p.drawn(rider.id)
			if first.IsZero() {
				first, last = placeOn(under, pose.Origin), pose.Origin
			}
			slip = max(slip, placeOn(under, pose.Origin).Dist(first))
			if p == rider {
				units, degrees, last = units+pose.Origin.Dist(last), degrees+p.GroundYaw(), pose.Origin
			}
		})
	}
	r.Run(span)
	corrected = rider.Stats().Mispredictions - corrected
	r.t.Logf("carried %.0f units and %.0f degrees, with a slip of %.2f units and %d corrections", units, degrees, slip, corrected)
	if slip > slipUnits || corrected != 0 || game.Get[components.Walker](r.Server, rider.pawn).Ground != id {
		r.t.Errorf("the rider did not keep its place: %v", rider.Stats().MispredictionsByField)
	}
	return units, degrees
}

// above returns a spot for a walker over a point of an entity.
func (r *rig) above(e game.Entity, point vec) func() vec {
	return func() vec {
		pose, _ := r.Server.Pose(e)
		return pose.Origin.Add(pose.Angles.Quat().Rotate(point)).Add(vec{Z: floorZ + 4})
	}
}

func TestARiderKeepsItsPlaceOnARouteUncorrected(t *testing.T) {
	for name, c := range map[string]struct {
		legs                 []physics.Leg
		units, degrees, slip float64
	}{
		"corners": {[]physics.Leg{
			{Move: vec{X: 300}, Seconds: 1}, {Move: vec{Y: 300, Z: 90}, Seconds: 1}, {Seconds: 0.5}, {Move: vec{X: -300, Y: -300, Z: -90}, Seconds: 1.5},
		}, 2000, 0, 0.1},
		"turntable": {[]physics.Leg{{Turn: vec{Z: 360}, Seconds: 4}}, 1200, 720, 1},
		"seesaw":    {[]physics.Leg{{Turn: vec{Y: 20}, Seconds: 1, Eased: true}, {Turn: vec{Y: -20}, Seconds: 1, Eased: true}}, 250, 0, 8},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, newGame(), game.ServerConfig{})
			e := r.addRouted(vec{Z: 100}, deck, c.legs...)
			if units, degrees := r.ride(e, r.above(e, vec{X: 100}), 8*second, c.slip); units < c.units || math.Abs(degrees-c.degrees) > 3 {
				t.Errorf("want over %v units and %v degrees", c.units, c.degrees)
			}
		})
	}
}

func TestATurningBarPushesAWalkerAndCostsNoBytes(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	p := r.join(slowLink, 100, 100)
	bar := r.addRouted(vec{}, box(-400, -4, 0, 400, 4, 80), physics.Leg{Turn: vec{Z: 360}, Seconds: 8})
	r.Run(second)
	corrected := p.Stats().Mispredictions
	published := *game.Get[components.Published](r.Server, bar)
	r.Run(3 * second)
	pose, _ := r.Server.Pose(bar)
	if at := placeOn(pose, r.transform(p.pawn).Origin); at.Y < 19 || at.Y > 30 || p.Stats().Mispredictions != corrected {
		t.Errorf("the walker is at %v on the bar, after %v", at, p.Stats().MispredictionsByField)
	}
	if *game.Get[components.Published](r.Server, bar) != published {
		t.Error("the bar's pose is sent")
	}
}

func TestAFenceBlocksAsItLiesOnlyIfAsked(t *testing.T) {
	for asItLies, wantX := range map[bool]float64{false: 300 - 104*math.Sqrt2/2 - 15, true: 300 - 4*math.Sqrt2 - 30} {
		r := start(t, newGame(), game.ServerConfig{})
		fence := r.Server.Spawn(vec{X: 300})
		r.transform(fence).Angles.Yaw = 45
		game.Set(r.Server, fence, components.Hitbox{Shape: physics.OrientedBox(vec{X: -100, Y: -4}, vec{X: 100, Y: 4, Z: 80}), Layers: physics.LayerBody, AsItLies: asItLies})
		if hit := r.Server.Trace(physics.Sweep{From: vec{Z: 30}, To: vec{X: 600, Z: 30}, Box: r.state.World.Def.Move.Standing, Layers: physics.LayerBody}); math.Abs(hit.End.X-wantX) > 0.5 {
			t.Errorf("with AsItLies %v a walker stops at %v, not %v", asItLies, hit.End.X, wantX)
		}
		p := r.join(slowLink, 0, 0)
		corrected := p.Stats().Mispredictions
		p.Input.Forward = 1
		r.Run(3 * second)
		if slidPast := r.transform(p.pawn).Origin.X > 400; slidPast != asItLies || p.Stats().Mispredictions != corrected {
			t.Errorf("with AsItLies %v it ends at %v, after %v", asItLies, r.transform(p.pawn).Origin, p.Stats().MispredictionsByField)
		}
	}
}

func TestARotatingDoorOpensForAWalkerAndShutsAgain(t *testing.T) {
	g := newGame()
	withMap(g, entity(`"classname" "func_door_rotating" "origin" "200 -64 0" "wait" "1" "spawnflags" "2"`, box(196, -64, 0, 204, 64, 120)))
	r := start(t, g, game.ServerConfig{})
	p := r.join(slowLink, 0, 0)
	shut := func() bool {
		_, met := r.Server.Cast(game.Cast{Ray: physics.Ray{From: vec{X: 150, Z: 100}, Dir: vec{X: 1}, Length: 100}})
		return met
	}
	wasShut := shut()
	corrected := p.Stats().Mispredictions
	p.Input.Forward = 1
	r.until(4*second, func() bool { return r.transform(p.pawn).Origin.X > 260 })
	opened := !shut()
	r.Run(5 * second)
	if !wasShut || !opened || !shut() || p.Stats().Mispredictions != corrected {
		t.Errorf("shut %v, then open %v, then shut %v, with %v", wasShut, opened, shut(), p.Stats().MispredictionsByField)
	}
}

// rideMap rides the first mover of a kind in a map, at a point above the middle of its top.
func rideMap(t *testing.T, g *game.Game[input], name string, kind maps.MoverKind, off vec, slipUnits float64) {
	r := start(t, g, game.ServerConfig{Map: name})
	for e, mover := range game.Each[components.Mover](r.Server) {
		if built := r.Server.Map().Movers[mover.Model-1]; built.Kind == kind {
			top := built.Bounds.Center().Add(off)
			top.Z = built.Bounds.Max.Z
			if units, _ := r.ride(e, r.above(e, top), 12*second, slipUnits); units < 300 {
				t.Error("it hardly moves")
			}
			return
		}
	}
	t.Error("the map has no such mover")
}

func TestAMapsTrainsFansAndPendulumsCanBeRidden(t *testing.T) {
	corner := func(name, next, at string) string {
		return entity(fmt.Sprintf(`"classname" "path_corner" "targetname" %q "target" %q "origin" %q "wait" "0.5"`, name, next, at))
	}
	g := newGame()
	withMap(g, entity(`"classname" "func_train" "target" "a" "speed" "250"`, box(0, 0, 0, 128, 128, 16)),
		corner("a", "b", "0 0 50"), corner("b", "c", "400 0 50"), corner("c", "", "400 300 150"),
		entity(`"classname" "func_rotating" "speed" "-60"`, box(2000, 2000, 50, 2300, 2300, 60)),
		entity(`"classname" "func_pendulum" "speed" "15" "origin" "-2000 0 600"`, box(-2100, -100, 100, -1900, 100, 110)))
	rideMap(t, g, "", maps.Train, vec{}, 1)
	rideMap(t, g, "", maps.Rotating, vec{X: 100}, 1)
	rideMap(t, g, "", maps.Pendulum, vec{}, 8)
}

func TestOtherPeoplesTrainsAndFansCanBeRidden(t *testing.T) {
	folder := os.Getenv("HINDSIGHT_PK3_DIR")
	if folder == "" {
		t.Skip("set HINDSIGHT_PK3_DIR to OpenArena's baseoa")
	}
	rideMap(t, newGame(), filepath.Join(folder, "pak1-maps.pk3:oa_dm2"), maps.Train, vec{}, 1)
	rideMap(t, newGame(), filepath.Join(folder, "pak1-maps.pk3:fan"), maps.Rotating, vec{X: 20}, 1)
}

func TestATrainOfQuakeCarriesOverAGap(t *testing.T) {
	rideMap(t, newGame(), "../physics/maps/testdata/train.map", maps.Train, vec{}, 1)
}
