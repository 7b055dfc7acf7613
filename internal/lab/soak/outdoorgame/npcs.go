package outdoorgame

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	npcCount = 6
	// An NPC fires about once in half of npcPause.
	npcPause = 2 * time.Second
)

// npc is on a fighter that no player controls. It walks from one random place to the next.
type npc struct {
	follower game.Follower
	goal     vec
}

func spawnNPC(s *game.Server) { game.Set(s, spawnFighter(s), npc{goal: inYard(s)}) }

func (r rules) moveNPCs(s *game.Server) {
	for body, walker := range game.Each[npc](s) {
		steering := walker.follower.Towards(s, body, walker.goal)
		if steering.Progress == game.Arrived {
			r.tally.NPCArrivals++
		}
		if steering.Progress != game.Moving {
			walker.goal = inYard(s)
		}
		s.Walk(body, steering.Input(physics.Angles{Yaw: physics.AnglesOf(steering.Push).Yaw}))

		if fighter := game.Get[Fighter](s, body); s.Tick() >= fighter.ReadyTick {
			fighter.ReadyTick = randomTick(s, npcPause)
			r.fireAtNearest(s, body)
		}
	}
}

func (r rules) fireAtNearest(s *game.Server, body game.Entity) {
	pose, _ := s.Pose(body)
	if target, found := nearest[Fighter](s.World, body, pose.Origin); found {
		fireBullet(s.World, body, pose.Origin, target.Sub(pose.Origin).Normalize())
		r.tally.Bullets++
	}
}

// nearest returns the origin of the closest other entity that has a T.
func nearest[T any](w *game.World, self game.Entity, from vec) (origin vec, found bool) {
	for e := range game.Each[T](w) {
		pose, placed := w.Pose(e)
		if placed && e != self && (!found || pose.Origin.Dist(from) < origin.Dist(from)) {
			origin = pose.Origin
			found = true
		}
	}
	return origin, found
}
