package carball

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Turret is on the second seat, which is an entity of its own, attached to the car.
type Turret struct {
	// Aim is in the world's axes, however the car lies.
	Aim physics.Angles `net:"blend"`
	// ReadyTick is when it can fire again.
	ReadyTick int64 `net:"owner"`
}

// Shot is the path of a shot, for clients to draw.
type Shot struct {
	From, To physics.Vec3
	// Car is the one that fired. Pushed is the ball or the car that was hit, or zero.
	Car, Pushed components.ID
}

// Reach is how many units a shot goes.
const Reach = 3000

const (
	turretRadiusUnits = 10
	shotImpulse       = 6000 // mass times units a second
	reloadTime        = 400 * time.Millisecond
)

func spawnTurret(s *game.Server, car game.Entity) game.Entity {
	turret := s.Spawn(vec{})
	s.MakeShiftable(turret, physics.Sphere(turretRadiusUnits))
	game.Set(s, turret, components.Attached{Parent: s.ID(car), Offset: vec{X: -14, Z: 18}, Turns: true})
	game.Set(s, turret, components.Eye{Offset: vec{Z: 4}})
	game.Set(s, turret, Turret{})
	return turret
}

// CarOf returns the car that a turret is attached to. Any other entity is returned as it is.
func CarOf(w *game.World, e game.Entity) game.Entity {
	mount := game.Get[components.Attached](w, e)
	if mount == nil {
		return e
	}
	car, _ := w.Entity(mount.Parent)
	return car
}

func shoot(c *command) {
	turret := game.Get[Turret](c, c.Self)
	mount := game.Get[components.Attached](c, c.Self)
	if turret == nil || mount == nil {
		return // the driver's seat
	}
	turret.Aim = c.Input.Aim

	ready := c.Tick() >= turret.ReadyTick
	if !c.Input.Fire.Down() || !ready {
		return
	}
	turret.ReadyTick = c.Tick() + c.Ticks(reloadTime)

	ray := physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: Reach}
	notOwnCar := func(e game.Entity) bool { return c.ID(e) != mount.Parent }

	// This is the lag compensation: inside Rewind, the ball and the cars are where this player saw them.
	c.Rewind(func() {
		hit, _ := c.Cast(game.Cast{Ray: ray, Filter: notOwnCar})
		c.Push(hit.Entity, ray.Dir.Scale(shotImpulse), hit.Point) // does nothing unless it is a prop

		shot := Shot{From: ray.From, To: hit.Point, Car: mount.Parent}
		if game.Get[components.Prop](c, hit.Entity) != nil {
			shot.Pushed = c.ID(hit.Entity)
		}
		game.Emit(c, shot)
	})
}
