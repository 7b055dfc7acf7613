package main

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Chaser is on an NPC that runs after the first player. When it dies, another takes its place.
type Chaser struct{ Follower game.Follower }

func addChasers(g *game.Game[Input]) {
	game.Register[Chaser](g) // it stays on the server: clients need only the NPC's pose

	g.Server.Add("Chase", func(s *game.Server) {
		prey, found := firstPlayer(s)
		for npc, chaser := range game.Each[Chaser](s) {
			if game.Get[Health](s, npc).Points == 0 {
				s.Despawn(npc) // which is safe in a loop: the entity goes when the system ends
				spawnChaser(s, physics.Vec3{X: 60 * metre})
				continue
			}
			var input physics.MoveInput
			if found {
				steering := chaser.Follower.Towards(s, npc, prey)
				input = steering.Input(physics.Angles{Yaw: physics.AnglesOf(steering.Push).Yaw})
			}
			s.Walk(npc, input) // in every tick, or it would not fall
		}
	})
}

func spawnChaser(s *game.Server, near physics.Vec3) game.Entity {
	at, found := s.NearestWalkable(near)
	if !found {
		return game.Entity{} // there is no floor within 50 m
	}
	npc := s.SpawnWalker(at)
	game.Set(s, npc, Chaser{})
	game.Set(s, npc, Health{Points: 50})
	return npc
}

func firstPlayer(s *game.Server) (origin physics.Vec3, found bool) {
	for p := range s.Players() {
		if body, alive := s.Self(p); alive {
			pose, _ := s.Pose(body)
			return pose.Origin, true
		}
	}
	return origin, false
}
