package outdoorgame

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	fullHitPoints = 100
	bulletDamage  = 5
	refireTime    = 130 * time.Millisecond
)

// Fighter is on the body of each player and NPC.
type Fighter struct {
	HitPoints int32 `net:"copy"`
	ReadyTick int64 `net:"owner"`
}

func spawnFighter(s *game.Server) game.Entity {
	body := s.SpawnWalker(inYard(s))
	game.Set(s, body, Fighter{HitPoints: fullHitPoints})
	return body
}

func spawnPlayer(s *game.Server, p game.Player) { s.Control(p, spawnFighter(s)) }

func move(c *command) {
	switch {
	case game.Get[components.Vehicle](c, c.Self) != nil:
		c.Drive(c.Self, physics.Controls{Throttle: c.Input.Move.Y, Steer: c.Input.Move.X})
	case game.Get[components.Attached](c, c.Self) == nil:
		walk := physics.MoveInput{Forward: c.Input.Move.Y, Right: c.Input.Move.X, Aim: c.Input.Aim}
		if c.Input.Jump {
			walk.Up = 1
		}
		c.Walk(walk)
	}
}

func (r rules) shoot(c *command) {
	fighter := game.Get[Fighter](c, c.Self)
	if fighter == nil || c.Tick() < fighter.ReadyTick || !c.Input.Fire.Down() {
		return
	}
	fighter.ReadyTick = c.Tick() + c.Ticks(refireTime)
	_, onServer := c.Server()
	if c.Input.Lob.Down() {
		lobGrenade(c)
		if onServer {
			r.tally.Grenades++
		}
		return
	}
	fireBullet(c.World, c.Self, c.Eye(), c.Input.Aim.Forward())
	if onServer {
		r.tally.Bullets++
	}
}

// fireBullet makes a lightweight missile, which others are sent as an event.
func fireBullet(w *game.World, shooter game.Entity, muzzle, direction vec) {
	path := physics.Path{Kind: physics.PathGravity, Base: muzzle, Rate: direction.Scale(300 * metre), Gravity: 9.8 * metre}
	w.SpawnMissile(path, components.Missile{Shooter: w.ID(shooter), Seconds: 1, Compensation: components.Rewound, FromMuzzle: true, Lightweight: true})
}

// lobGrenade makes a missile that everyone is sent as an entity.
func lobGrenade(c *command) {
	path := physics.Path{Kind: physics.PathGravity, Base: c.Eye(), Rate: c.Input.Aim.Forward().Scale(20 * metre), Gravity: 9.8 * metre}
	c.SpawnMissile(path, components.Missile{Shooter: c.ID(c.Self), Seconds: 2, Compensation: components.Rewound, Bounce: 0.5, SplashRadius: 3 * metre})
}

func (r rules) wound(s *game.Server) {
	for impact := range s.Impacts() {
		if fighter := game.Get[Fighter](s, impact.Entity); fighter != nil {
			fighter.HitPoints -= bulletDamage
			r.tally.BulletHits++
		}
	}
}

// replaceFighters gives the dead and the lost a new body.
func (r rules) replaceFighters(s *game.Server) {
	for body, fighter := range game.Each[Fighter](s) {
		if fighter.HitPoints > 0 && !hasStrayed(s, body) {
			continue
		}
		player, isPlayer := s.Controller(body)
		getOut(s, body)
		s.Despawn(body)
		if isPlayer {
			r.tally.Deaths++
			spawnPlayer(s, player)
		} else if game.Get[npc](s, body) != nil {
			r.tally.NPCDeaths++
			spawnNPC(s)
		}
	}
}
