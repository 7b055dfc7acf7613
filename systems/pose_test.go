package systems_test

import (
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// platform makes a mover whose top is at a point.
func (r *rig) platform(top vec) game.Entity {
	e := r.Server.Spawn(top)
	game.Set(r.Server, e, components.Hitbox{Shape: physics.AlignedBox(vec{X: -100, Y: -100, Z: -8}, vec{X: 100, Y: 100}), Layers: physics.LayerSolid})
	game.Set(r.Server, e, components.Trajectory{Kind: physics.PathStationary, Base: top})
	game.Set(r.Server, e, components.Mover{})
	return e
}

func (r *rig) attach(child, parent game.Entity, offset vec) {
	game.Set(r.Server, child, components.Attached{Parent: r.Server.ID(parent), Offset: offset})
}

// expectDrawn fails unless a client draws an entity where the server has it.
func (r *rig) expectDrawn(p *player, e game.Entity) {
	r.t.Helper()
	if pose, shown := p.drawn(r.Server.ID(e)); !shown || pose.Origin.Dist(r.transform(e).Origin) > 0.5 {
		r.t.Errorf("it is drawn (%v) at %v, and is at %v", shown, pose.Origin, r.transform(e).Origin)
	}
}

// seatedGame walks only those who are not attached.
func seatedGame() *game.Game[input] {
	g := newGame()
	g.Command.RunIf("Walk", func(c *command) bool { return game.Get[components.Attached](c, c.Self) == nil })
	return g
}

func TestAPassengerWhoseCarHasGoneFollowsTheServer(t *testing.T) {
	r := start(t, seatedGame(), game.ServerConfig{})
	p := r.join(usual, 0, 0)
	car := r.Server.Spawn(vec{Y: 200, Z: 100})
	r.attach(p.pawn, car, vec{X: 10})
	r.Run(second)
	r.Server.Despawn(car)
	r.Run(second)
	r.transform(p.pawn).Teleport(vec{X: -700, Z: 50})
	r.Run(second)
	r.expectDrawn(p, p.pawn)
}

func TestAPassengerCanBeHitJustAfterItsCarHasGone(t *testing.T) {
	for _, mode := range []netsync.Mode{netsync.ModeExact, netsync.ModeTimestamp} {
		r := start(t, seatedGame(), game.ServerConfig{Mode: mode})
		shooter, passenger := r.join(link(200*ms, 0, 0), 0, 0), r.join(usual, 300, 0)
		car := r.Server.Spawn(vec{X: 300, Z: 40})
		shots := r.shots()
		r.attach(passenger.pawn, car, vec{Z: 10})
		r.Run(second)
		r.Server.Despawn(car)
		r.tap(shooter, input{Fire: netsync.Hold(true), Aim: shooter.aimAt(vec{X: 300, Z: 50})})
		r.Run(second)
		if (*shots)[0].Hit != passenger.id {
			t.Errorf("in %v mode the shot passes through", mode)
		}
	}
}

func TestARiderOfATurnedLiftIsDrawnWhereItStands(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	lift := r.platform(vec{Z: 200})
	rider := r.join(usual, 0, 0)
	onlooker := r.join(usual, 500, 0)
	r.transform(lift).Angles.Yaw = 135
	r.transform(rider.pawn).Teleport(vec{X: 70, Y: 20, Z: 230})
	r.Run(second)
	if game.Get[components.Published](r.Server, rider.pawn).Parent != r.Server.ID(lift) {
		t.Fatal("it does not ride the lift")
	}
	r.expectDrawn(onlooker, rider.pawn)
}

func TestALiftCarriesAStackOfWalkers(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	lift := r.platform(vec{Z: 200})
	lower := r.join(usual, 0, 0)
	upper := r.join(usual, 500, 0)
	r.transform(lower.pawn).Teleport(vec{Z: 226})
	r.transform(upper.pawn).Teleport(vec{Z: 290})
	r.Run(second)
	game.Set(r.Server, lift, components.Trajectory{Kind: physics.PathLinearStop, Base: vec{Z: 200}, Rate: vec{Z: 100}, Seconds: 2, StartTick: r.Server.Tick() + 20})
	if r.RunUntil(3*second, func() bool { return r.transform(upper.pawn).Origin.Z-r.transform(lower.pawn).Origin.Z < 52 }) {
		t.Error("one walker sinks into the other")
	}
	if z := r.transform(lower.pawn).Origin.Z; z < 424 {
		t.Errorf("the lower ends at a height of %v", z)
	}
}

func TestWhatHangsOnAMissileOrACorrectedBodyIsDrawnOnIt(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	p := r.join(link(200*ms, 0, 0), 0, 0)
	missile := r.Server.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: vec{Z: 300}, Rate: vec{X: 500}}, components.Missile{})
	for _, parent := range []game.Entity{missile, p.pawn} {
		child := r.Server.Spawn(vec{})
		frames := 0
		r.attach(child, parent, vec{Z: 40})
		p.Script = func() input {
			above, _ := p.drawn(r.Server.ID(parent))
			if below, shown := p.drawn(r.Server.ID(child)); shown {
				frames++
				if below.Origin.Dist(above.Origin.Add(vec{Z: 40})) > 1e-6 {
					t.Fatalf("the child is drawn at %v, and its parent at %v", below.Origin, above.Origin)
				}
			}
			return input{}
		}
		r.Run(second)
		r.transform(p.pawn).Origin.Y += 30
		r.Run(second)
		if frames < 100 {
			t.Errorf("the child was drawn in %d frames", frames)
		}
	}
}
