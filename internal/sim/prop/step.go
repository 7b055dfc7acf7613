// Package prop moves a world's props through a tick, by the game's rule and as rigid bodies. A server moves all of
// them, and a client those that its player predicts, with the same result as long as they touch no others.
package prop

import (
	"errors"
	"fmt"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

var errNoBrushes = errors.New("rigid props pass through a Tracer of the game's own: make Game.Collision a *physics.World, or use a map")

// Props moves the props of one world.
type Props struct {
	// Rule is the game's own part of a prop's tick. The prop is the query's asker. It may be nil.
	Rule func(space.Query)
	// MayPush, on a client, says whether it may change a prop at a tick. It is nil on a server.
	MayPush func(e world.Entity, tick int64) bool
	// MayShove is the same for a walker.
	MayShove func(e world.Entity) bool

	world    *world.World
	space    *space.Space
	walkers  *walk.Walkers
	stepping bool
	steps    int64
	rows     []row // by slot

	solids, unplayed, walking, movers, attached *arche.CachedFilter

	heard func(Contact)
	// watched has the slots of this step's supports, and watchedBefore those of the last.
	watched, watchedBefore []int
	warnedOfSoftness       bool

	// Scratch for a step.
	solver    physics.Solver
	bodies    []physics.Body
	obstacles []physics.Obstacle
	// rigid has the entity of each body, and blocking that of each obstacle.
	rigid, blocking, found []world.Entity
	joints                 []*components.Joint
	contacts               []Contact
	sleepers               []sleeper
	near                   space.Solids
}

// row is what is known of one slot.
type row struct {
	// In the step with this number, the prop started from a pose, and was the body with one less than this index.
	step int64
	from components.Pose
	body int
	// In one step it was the obstacle with this index. In another it was a walker that a client let props pass.
	obstacleStep, passedStep int64
	obstacle                 int
	support                  support
	rolled                   odometer
	// left is the state in which a step or Settle last left the prop, and bounds the room that it last took.
	settings settings
	id       components.ID
	left     components.Transform
	bounds   physics.Box
	// riddenTick is the last at which a walker stood on it.
	riddenTick int64
}

// New returns the props of a space.
func New(s *space.Space, walkers *walk.Walkers) *Props {
	w := s.World
	p := &Props{
		world: w, space: s, walkers: walkers,
		solids:   w.Lacking(w.Mover.ID, w.Identity.ID, w.Transform.ID, w.Hitbox.ID),
		unplayed: w.Lacking(w.Controlled.ID, w.Identity.ID, w.Transform.ID, w.Hitbox.ID),
		attached: w.With(w.Attached.ID),
		walking:  w.With(w.Walker.ID, w.Transform.ID),
		movers:   w.With(w.Identity.ID, w.Transform.ID, w.Mover.ID, w.Trajectory.ID),
	}
	walkers.Bumps.Listen(p.bump)
	return p
}

// Stepping reports whether Step is running.
func (p *Props) Stepping() bool { return p.stepping }

// Step moves some props, which it sorts, to where they are at a tick.
func (p *Props) Step(props []world.Entity, tick int64) {
	if len(props) == 0 {
		return
	}
	w := p.world
	p.stepping = true
	p.steps++
	w.SortBySlot(props)
	for _, e := range props {
		r := world.Row(&p.rows, w.ID(e))
		r.step = p.steps
		r.from = space.OwnPose(w.Transform.Get(e), nil)
		r.body = 0
	}

	for _, e := range props {
		if p.Rule != nil && w.Alive(e) {
			p.Rule(p.space.Ask(e, tick))
			w.Changes.EndSystem(true)
		}
	}
	p.solve(props, tick)
	p.carryRiders(tick)
	p.stepping = false
	p.tellContacts()
}

func (p *Props) solve(props []world.Entity, tick int64) {
	w := p.world
	stirring := p.gatherBodies(props)
	if len(p.bodies) == 0 {
		return
	}
	if !w.Replica {
		p.watchSupports(tick)
	}
	p.shoveWalkers(tick)
	if !p.gatherObstacles(stirring || p.anyAwake(), tick) {
		return
	}
	p.gatherJoints(tick)
	brushes, known := w.Level.Collision.(*physics.World)
	if !known && w.Level.Collision != nil {
		w.Fault("prop level", errNoBrushes)
	}

	p.solver.Gravity = w.Def.Move.Gravity
	parts := (w.TickRate + 9) / w.TickRate // the solver takes a tenth of a second at most
	for range parts {
		if err := p.solver.Step(p.bodies, p.obstacles, brushes, 1/float64(w.TickRate*parts)); err != nil {
			w.Fault("prop", fmt.Errorf("a prop stays where it is: %w", err))
		}
		p.hearSolver()
	}
	if p.solver.Softened() && !p.warnedOfSoftness && !w.Replica {
		p.warnedOfSoftness = true
		w.Log.Warn("a heap of props is too large or too crowded to solve in full, so its props may sink a little into each other",
			"stiff_contacts", physics.MaxStiffContacts)
	}

	p.storeJoints()
	for i, e := range p.rigid {
		body := &p.bodies[i]
		if !body.Asleep && body.Drag > 0 {
			dither(body, tick)
		}
		p.storeMotion(e, body)
		if !body.Asleep {
			p.storePose(e, body)
			p.round(e)
			p.rows[world.SlotOf(w.ID(e))].left = *w.Transform.Get(e)
		}
	}
}

// gatherBodies lists the rigid bodies among some props, and reports whether a motor or another prop may move them.
func (p *Props) gatherBodies(props []world.Entity) (stirring bool) {
	w := p.world
	p.bodies = p.bodies[:0]
	p.rigid = p.rigid[:0]
	for _, e := range props {
		if body, rigid := p.BodyOf(e); rigid {
			p.bodies = append(p.bodies, body)
			p.rigid = append(p.rigid, e)
			p.rows[world.SlotOf(w.ID(e))].body = len(p.bodies)
			stirring = stirring || body.Controls.Throttle != 0 || p.hasMotor(e)
		} else if w.Alive(e) && w.Prop.Has(e) && w.Transform.Has(e) {
			p.round(e)
			stirring = true // it may run into the others
		}
	}
	return stirring
}

func (p *Props) anyAwake() bool {
	for i := range p.bodies {
		if body := &p.bodies[i]; !body.Asleep || !body.Velocity.IsZero() || !body.Spin.IsZero() {
			return true
		}
	}
	return false
}

func (p *Props) carryRiders(tick int64) {
	w := p.world
	p.found = w.Collect(p.walking, p.found)
	for _, e := range p.found {
		ground := w.Walker.Get(e).Ground
		under, current := w.Current(ground)
		if !current || !w.Prop.Has(under) || !p.space.ParentOf(e).IsZero() {
			continue
		}
		r := world.Row(&p.rows, ground)
		r.riddenTick = tick
		now := w.Transform.Get(under)
		moved := r.from.Origin != now.Origin || r.from.Angles != now.Angles
		if r.step == p.steps && moved && r.from.Teleports == now.Teleports {
			p.walkers.Ride(e, &r.from, tick)
		}
	}
}

// Ridden reports whether a walker stands on a prop. Those who are sent the walker must be sent the prop.
func (p *Props) Ridden(id components.ID) bool {
	return world.SlotOf(id) < len(p.rows) && p.rows[world.SlotOf(id)].riddenTick == p.world.Tick()
}

// Moves reports whether a walker stands on a prop, or was shoved by one in a tick.
func (p *Props) Moves(e world.Entity, tick int64) bool {
	w := p.world
	walker := w.Walker.Get(e)
	if walker == nil {
		return false
	}
	footing := p.walkers.Footing.Get(e)
	ground, alive := w.Entity(walker.Ground)
	return alive && w.Prop.Has(ground) || footing != nil && footing.ShovedTick == tick
}
