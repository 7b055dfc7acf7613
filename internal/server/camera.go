package server

import (
	"time"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/physics"
)

// A correction reaches a player's screen within its round trip and this, which allows for lost snapshots and fading.
const settleAllowance = 300 * time.Millisecond

// Upsets are the last things that have happened to a player and that its prediction could not foresee.
type Upsets struct {
	recent [8]upset
	count  int
}

// upset may put a prediction some units off at once, and further by a speed.
type upset struct {
	tick         int64
	units, speed float64
}

// Upset notes that a player's entity has been moved or pushed by so much, or only changed. Either way it may now run
// otherwise than predicted.
func (s *Server) Upset(p *Player, units, speed float64) {
	u := &p.Upsets
	at := s.Transform.Get(p.First())
	if at == nil {
		return
	}
	speed += max(s.Def.Move.Speed, at.Velocity.Len())
	tick := min(p.Inbox.Last.Number, s.tick)
	// Those close together are one, so that the ring outlasts any window.
	if last := &u.recent[u.count%len(u.recent)]; tick-last.tick < s.Ticks(s.MaxRewind+settleAllowance)/int64(len(u.recent)-2) {
		last.units = last.units + units
		last.speed = max(last.speed, speed)
		return
	}
	u.count++
	u.recent[u.count%len(u.recent)] = upset{tick, units, speed}
}

// Believe accepts a camera as far from its eye as the player's upsets or a bump explain.
func (d *side) Believe(eye physics.Vec3) (camera physics.Vec3, told bool) {
	s := (*Server)(d)
	run := &d.Commands.Run
	camera = run.Command.Camera.Near(eye)
	if !run.Command.HasCamera || camera == eye {
		return eye, false
	}
	p := d.player()
	apart := camera.Dist(eye)
	window := min(run.RoundTripTicks+s.Ticks(settleAllowance), s.Ticks(s.MaxRewind+settleAllowance))
	merged := s.Ticks(s.MaxRewind+settleAllowance) / int64(len(p.Upsets.recent)-2)
	var explained float64
	for _, u := range p.Upsets.recent {
		if age := s.World.Tick - u.tick; age <= window+merged {
			explained += u.units + float64(u.speed*float64(age)*(1/float64(s.TickRate)))
		}
	}
	return camera, apart <= command.CameraUnits && (apart <= explained || s.mayHaveBumped(p.First(), window))
}

// mayHaveBumped reports whether an entity has lately touched anything that its player's prediction may have had
// elsewhere. A walker counts even if it has since been made harmless or sent away.
func (s *Server) mayHaveBumped(self world.Entity, ticks int64) bool {
	const touchUnits = 2
	var own physics.Box
	now, _ := s.Space.Present(self)
	s.eachPlace(self, ticks, func(box physics.Box, teleports uint8) {
		if own == (physics.Box{}) {
			own = box
		} else if teleports == now.Teleports {
			own = own.Union(box)
		}
	})
	own = own.Grow(touchUnits)
	bumped := false
	s.nearby = s.Shifter.Extents.Near(own, s.Space.Index.Near(&space.Probe{Box: own}, true, s.nearby[:0]))
	for _, e := range s.nearby {
		if e != self && s.unforeseenSolid(e, 2*ticks) {
			s.eachPlace(e, 2*ticks, func(box physics.Box, _ uint8) { bumped = bumped || box.Overlaps(own) })
		}
	}
	return bumped
}

func (s *Server) unforeseenSolid(e world.Entity, ticks int64) bool {
	if path := s.Trajectory.Get(e); space.OnPath(path) && s.World.Tick-path.StartTick > ticks {
		return false
	}
	hitbox := s.Hitbox.Get(e)
	return s.Walker.Has(e) || s.Space.IsMover(e) || hitbox != nil && hitbox.Layers&s.Def.Move.Layers != 0
}

// eachPlace visits an entity's bounds now, and in each of its last ticks that History holds.
func (s *Server) eachPlace(e world.Entity, ticks int64, visit func(box physics.Box, teleports uint8)) {
	now, _ := s.Space.Present(e)
	if mover := s.Mover.Get(e); mover != nil && s.Level.Mover(mover.Model) != nil {
		built := s.Level.Mover(mover.Model).Bounds
		now.Shape = physics.OrientedBox(built.Min, built.Max)
	}
	shape := now.Shape.Bounds(physics.Vec3{}, now.Angles)
	past := s.History.Get(e)
	visit(shape.Translate(now.Origin), now.Teleports)
	for tick := s.tick - 1; past != nil && tick >= s.World.Tick-ticks; tick-- {
		if pose, _, held := past.At(tick); held && pose.Parent == 0 {
			visit(shape.Translate(pose.Origin), pose.Teleports)
		}
	}
}
