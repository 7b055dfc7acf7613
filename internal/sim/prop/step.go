// Package prop moves a world's props through a tick, by the game's rule and as rigid bodies. A server moves all of
// them, and a client those that its player predicts, with the same result as long as they touch no others.
package prop

import (
	"errors"
	"fmt"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

var errNoBrushes = errors.New("rigid props pass through a Tracer of the game's own: make Game.Collision a *physics.World, or use a map")

// Props moves the props of one world.
type Props struct {
	*world.World
	// Rule is the game's own part of a prop's tick. It may be nil.
	Rule func(world.Entity)
	// Pilot is a client's player. It is nil on a server.
	Pilot *predict.Pilot
	// MissedTick is the last in which a client would have pushed a body, had it been predicting that.
	MissedTick int64

	space    *space.Space
	walkers  *walk.Walkers
	commands *predict.Runner
	stepping bool
	steps    int64
	rows     []row // by slot

	solver          physics.Solver
	bodies          []physics.Body
	rigid, found    []world.Entity
	obstacles       []physics.Obstacle
	solids, walking *arche.CachedFilter
	movers          *arche.CachedFilter
}

// row is what is known of one slot.
type row struct {
	// In the step with this number, the prop started from a pose, and was the body with one less than this index.
	step int64
	from components.Pose
	body int
	// left is the state in which a step or Settle last left it, and bounds the room that it or an obstacle last took.
	id     components.ID
	left   components.Transform
	bounds physics.Box
	// riddenTick is the last at which a walker stood on it.
	riddenTick int64
}

// New returns the props of a space.
func New(s *space.Space, walkers *walk.Walkers, commands *predict.Runner) *Props {
	w := s.World
	p := &Props{World: w, space: s, walkers: walkers, commands: commands}
	p.solids, p.walking = w.Lacking(w.Mover.ID, w.Identity.ID, w.Transform.ID, w.Hitbox.ID), w.With(w.Walker.ID, w.Transform.ID)
	p.movers = w.With(w.Identity.ID, w.Transform.ID, w.Mover.ID, w.Trajectory.ID)
	walkers.Bumps.Listen(p.bump)
	return p
}

// Step moves some props, which it sorts, to where they are at a tick.
func (p *Props) Step(props []world.Entity, tick int64) {
	if len(props) == 0 {
		return
	}
	now := p.Tick
	self := p.space.Self
	picture := p.space.Picture
	p.Tick, p.space.Picture, p.stepping = tick, p.space.Now(), true
	p.steps++
	p.sort(props)
	for _, e := range props {
		r := world.Row(&p.rows, p.ID(e))
		r.step, r.from, r.body = p.steps, space.OwnPose(p.Transform.Get(e), nil), 0
	}
	for i := 0; i < len(props) && p.Rule != nil; i++ {
		p.space.Self = props[i]
		if p.Alive(props[i]) {
			p.Rule(props[i])
			p.Changes.EndSystem(true)
		}
	}
	p.space.Self = world.Entity{}
	p.solve(props)
	p.carryRiders()
	p.Tick = now
	p.space.Self = self
	p.space.Picture = picture
	p.stepping = false
}

func (p *Props) sort(list []world.Entity) {
	slices.SortFunc(list, func(a, b world.Entity) int {
		return world.SlotOf(p.Identity.Get(a).ID) - world.SlotOf(p.Identity.Get(b).ID)
	})
}

func (p *Props) solve(props []world.Entity) {
	p.bodies = p.bodies[:0]
	p.rigid = p.rigid[:0]
	awake := false
	for _, e := range props {
		if body, rigid := p.BodyOf(e); rigid {
			p.bodies = append(p.bodies, body)
			p.rigid = append(p.rigid, e)
			p.rows[world.SlotOf(p.ID(e))].body = len(p.bodies)
			awake = awake || !body.Asleep || !body.Velocity.IsZero() || !body.Spin.IsZero()
		} else if p.Alive(e) && p.Prop.Has(e) && p.Transform.Has(e) {
			p.round(e)
			awake = true // it may run into the others
		}
	}
	if len(p.bodies) == 0 || !p.gatherObstacles(awake) {
		return
	}
	brushes, known := p.Level.Collision.(*physics.World)
	if !known && p.Level.Collision != nil {
		p.Fault("prop level", errNoBrushes)
	}
	p.solver.Gravity = p.Def.Move.Gravity
	// The solver takes a tenth of a second at most.
	parts := (p.TickRate + 9) / p.TickRate
	for range parts {
		if err := p.solver.Step(p.bodies, p.obstacles, brushes, 1/float64(p.TickRate*parts)); err != nil {
			p.Fault("prop", fmt.Errorf("a prop stays where it is: %w", err))
		}
	}
	for i, e := range p.rigid {
		if body := &p.bodies[i]; body.Asleep {
			prop := p.Prop.Get(e)
			p.Transform.Get(e).Velocity = body.Velocity
			prop.Spin = body.Spin
			prop.RestSeconds = body.RestSeconds
			prop.Asleep = true
		} else {
			p.store(e, body)
			p.round(e)
			p.rows[world.SlotOf(p.ID(e))].left = *p.Transform.Get(e)
		}
	}
}

func (p *Props) carryRiders() {
	p.found = p.Collect(p.walking, p.found)
	for _, e := range p.found {
		ground := p.Walker.Get(e).Ground
		under, current := p.Current(ground)
		if !current || !p.Prop.Has(under) || !p.space.ParentOf(e).IsZero() {
			continue
		}
		r := world.Row(&p.rows, ground)
		now := p.Transform.Get(under)
		moved := r.from.Origin != now.Origin || r.from.Angles != now.Angles
		r.riddenTick = p.Tick
		if r.step == p.steps && moved && r.from.Teleports == now.Teleports {
			p.walkers.Ride(e, &r.from)
		}
	}
}

// Ridden reports whether a walker stands on a prop. Those who are sent the walker must be sent the prop.
func (p *Props) Ridden(id components.ID) bool {
	return world.SlotOf(id) < len(p.rows) && p.rows[world.SlotOf(id)].riddenTick == p.Tick
}
