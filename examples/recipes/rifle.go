package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// addRifle fires a bullet at each click. direction says which way: see alongAim.
func addRifle(g *game.Game[Input], direction func(c *game.Command[Input]) physics.Vec3) {
	g.Command.Add("Rifle", func(c *game.Command[Input]) {
		if !c.Input.Fire.Pressed() || !isWalker(c) {
			return
		}
		path := physics.Path{Kind: physics.PathGravity, Base: c.Eye(), Rate: direction(c).Scale(700 * metre), Gravity: 9.8 * metre}
		c.SpawnMissile(path, components.Missile{
			Shooter:      c.ID(c.Self),
			Seconds:      2,
			Compensation: components.Rewound, // it meets others where its shooter sees them
			FromMuzzle:   true,               // it starts at Base; without this, a missile starts 50 ms along its path
			MeetsParts:   true,               // it meets a model's limbs, and not its box
			Lightweight:  true,               // others are sent a small event, and not an entity
		})
	})

	g.Server.Add("BulletDamage", func(s *game.Server) {
		for impact := range s.Impacts() {
			hurt(s, impact.Entity, 25)
		}
	})
}

// alongAim is the direction of a shot in first person.
func alongAim(c *game.Command[Input]) physics.Vec3 { return c.Input.Aim.Forward() }
