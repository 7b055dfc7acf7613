package accuracy

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	scenePeriod    = 8 * time.Second
	teleportPeriod = time.Second
	// A walker is put between these distances from the middle of a scene, and apart from the others.
	nearUnits, farUnits = 96, 900
	apartUnits          = 200
	placeTries          = 200
	floorUnits          = 1024
)

// director keeps the walkers in sight of each other, and takes them to each of the level's lifts, doors, pads and
// teleporters in turn.
type director struct {
	scenes            int
	middle            physics.Vec3
	sceneAt, teleport time.Duration
	// changing stops the shooting until every shot on its way is judged: the lab's own move would spoil those.
	changing bool
}

// direct runs between two ticks.
func (l *lab) direct() {
	if l.Fight {
		return
	}
	// No client can foresee a bump, so one would measure the crowd and not the rewind.
	for _, p := range l.state.Roster.All() {
		if p.Link != nil && l.walks(l.state.Core, p.Predicted.First()) {
			l.state.World.Walker.Get(p.Predicted.First()).Passes |= physics.LayerBody
		}
	}
	switch now := l.now(); {
	case !l.open:
	case now >= l.sceneAt && len(l.pending) > 0:
		l.changing = true
	case now >= l.sceneAt:
		l.sceneAt = now + scenePeriod
		l.teleport = now + teleportPeriod
		l.changing = false
		l.stage()
	case now >= l.teleport:
		l.teleport = now + teleportPeriod
		if p := l.players[l.rand.IntN(len(l.players))]; !p.shoots && p != l.lead() {
			l.placeNear(p)
		}
	}
}

// lead is the player in the middle of the scene: a target, and every fifth time a shooter.
func (l *lab) lead() *hand {
	if l.scenes%5 == 0 {
		return l.players[0]
	}
	return l.players[min(l.scenes*2%len(l.players)|1, len(l.players)-1)]
}

func (l *lab) stage() {
	l.scenes++
	entry, middle, found := l.feature()
	if !found {
		var targets []physics.Vec3
		for e, at := range game.Each[components.Transform](l.server) {
			if l.isTarget(l.server.World, l.state.Core, e) {
				targets = append(targets, at.Origin)
			}
		}
		if len(targets) == 0 {
			return
		}
		middle = targets[l.rand.IntN(len(targets))]
	}
	l.middle = middle
	for _, p := range l.players {
		if found && p == l.lead() && l.free(entry) {
			l.place(p, entry)
		} else {
			l.placeNear(p)
		}
	}
}

// feature returns where to put the lead in this scene, and where that takes it. Every other scene has a lift.
func (l *lab) feature() (entry, middle physics.Vec3, found bool) {
	s := l.state
	level := s.World.Level.Map
	standing := s.World.Def.Move.Standing
	if level == nil || l.Target != nil {
		return entry, middle, false
	}
	above := func(box physics.Box, z float64) physics.Vec3 {
		return physics.Vec3{X: box.Center().X, Y: box.Center().Y, Z: z - standing.Min.Z + 1}
	}
	var lifts, others [][2]physics.Vec3
	for e, mover := range game.Each[components.Mover](l.server) {
		if mover.Model == 0 || !s.World.Trajectory.Has(e) {
			continue
		}
		built := &level.Movers[mover.Model-1]
		now := s.Space.Now()
		at := now.MoverAt(e, now.Tick)
		if box := physics.OrientedBox(built.Bounds.Min, built.Bounds.Max).Bounds(at.Origin, at.Angles); built.Kind == maps.Door {
			spot := above(box, built.Bounds.Min.Z)
			others = append(others, [2]physics.Vec3{spot, spot})
		} else {
			spot := above(box, box.Max.Z+8)
			lifts = append(lifts, [2]physics.Vec3{spot, spot})
		}
	}
	for _, gate := range level.Teleporters {
		others = append(others, [2]physics.Vec3{gate.Volume.Bounds.Center(), gate.Destination})
	}
	for _, pad := range level.Pads {
		spot := above(pad.Volume.Bounds, pad.Volume.Bounds.Max.Z)
		others = append(others, [2]physics.Vec3{spot, spot})
	}
	for _, spawn := range level.Spawns[:min(len(level.Spawns), len(others)/2+2)] {
		others = append(others, [2]physics.Vec3{spawn.Origin, spawn.Origin})
	}
	if l.scenes%2 == 1 && len(lifts) > 0 {
		others = lifts
	}
	if len(others) == 0 {
		return entry, middle, false
	}
	chosen := others[l.rand.IntN(len(others))]
	return chosen[0], chosen[1], true
}

func (l *lab) free(origin physics.Vec3) bool {
	move := &l.state.World.Def.Move
	return !traceFixtures(l.state.Space.Now(), physics.Sweep{From: origin, To: origin, Box: move.Standing, Layers: move.Layers}).StartSolid
}

// placeNear puts a player on a floor in sight of the middle, if it finds one.
func (l *lab) placeNear(p *hand) {
	s := l.state
	move := &s.World.Def.Move
	for try := range placeTries {
		spot := l.middle.AddScaled(physics.Angles{Yaw: l.rand.Range(0, 360)}.Forward(), l.rand.Range(nearUnits, farUnits))
		spot.Z += l.rand.Range(0, 128)
		if !l.inSight(l.middle, spot) {
			continue
		}
		floor := s.World.Level.Trace(physics.Sweep{From: spot, To: spot.Sub(physics.Vec3{Z: floorUnits}), Box: move.Standing, Layers: move.Layers})
		spot = floor.End.Add(physics.Vec3{Z: 1})
		if floor.Normal.Z < move.WalkableNormalZ || !l.free(spot) || !l.inSight(l.middle, spot) {
			continue
		}
		crowded := false
		for range l.server.Overlap(spot, apartUnits*(1-0.7*float64(try)/placeTries), physics.LayerBody) {
			crowded = true
		}
		if !crowded && !hurts(s.Core, move.Standing.Translate(spot).Grow(roamUnits)) {
			l.place(p, spot)
			return
		}
	}
}

func (l *lab) place(p *hand, origin physics.Vec3) {
	s := l.state
	known := s.Roster.ByID(p.client.Predicted.PlayerID())
	if known == nil || !l.walks(s.Core, known.Predicted.First()) {
		return
	}
	e := known.Predicted.First()
	at := s.World.Transform.Get(e)
	walker := s.World.Walker.Get(e)
	at.Teleport(origin)
	at.Velocity = physics.Vec3{}
	walker.OnGround = false
	walker.Ground = 0
	s.World.Changes.Note(e)
	p.placedTick = s.World.Tick()
}
