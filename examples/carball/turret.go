package carball

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Reach is how far a shot goes.
	Reach       = 3000
	shotImpulse = 6000
	reload      = 400 * time.Millisecond
	// Once there are so many cars, those who join take the turrets.
	usualCars = 4
)

// Turret is the second seat, which hangs on its car. Its aim is in the world's axes, however the car lies.
type Turret struct {
	Aim       physics.Angles `net:"blend"`
	ReadyTick int64          `net:"owner"`
}

// Shot is for a tracer.
type Shot struct{ From, To physics.Vec3 }

func shoot(c *game.Command[Input]) {
	turret := game.Get[Turret](c, c.Self)
	seat := game.Get[components.Attached](c, c.Self)
	if turret == nil || seat == nil {
		return
	}
	turret.Aim = c.Input.Aim
	if !c.Input.Fire.Down() || c.Tick() < turret.ReadyTick {
		return
	}
	turret.ReadyTick = c.Tick() + c.Ticks(reload)
	ray := physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: Reach}
	c.Rewind(func() {
		hit, _ := c.Cast(game.Cast{Ray: ray, Filter: func(e game.Entity) bool { return c.ID(e) != seat.Parent }})
		c.Push(hit.Entity, ray.Dir.Scale(shotImpulse), hit.Point)
		game.Emit(c, Shot{ray.From, hit.Point})
	})
}

// crew is who sits in a car. A driver with no gunner works the turret too.
type crew struct {
	driver, gunner game.Player
	turret         game.Entity
}

// seat hands a car and its turret to a crew.
func seat(s *game.Server, car game.Entity, c crew) {
	game.Set(s, car, c)
	s.Control(c.driver, car)
	s.Control(cmp.Or(c.gunner, c.driver), c.turret)
}

// board puts a player in a new car, or in a free turret. A person takes the wheel from a bot.
func board(s *game.Server, p game.Player) {
	isBot := func(p game.Player) bool { return game.Get[components.Connection](s, p.Entity).Bot }
	cars := 0
	free := game.Entity{}
	for e, c := range game.Each[crew](s) {
		cars++
		if c.gunner.ID == 0 && (free.IsZero() || isBot(c.driver)) {
			free = e
		}
	}
	if c := game.Get[crew](s, free); c != nil && cars >= usualCars {
		c.gunner = p
		if isBot(c.driver) && !isBot(p) {
			c.driver, c.gunner = p, c.driver
		}
		seat(s, free, *c)
		return
	}
	car := spawnCar(s, cars)
	turret := s.Spawn(physics.Vec3{})
	s.MakeShiftable(turret, physics.Sphere(10))
	game.Set(s, turret, components.Attached{Parent: s.ID(car), Offset: physics.Vec3{X: -14, Z: 18}, Turns: true})
	game.Set(s, turret, components.Eye{Offset: physics.Vec3{Z: 4}})
	game.Set(s, turret, Turret{})
	seat(s, car, crew{driver: p, turret: turret})
}

// alight leaves a car to whoever stays in it.
func alight(s *game.Server, p game.Player) {
	for e, c := range game.Each[crew](s) {
		if c.gunner == p {
			seat(s, e, crew{driver: c.driver, turret: c.turret})
		} else if c.driver == p && c.gunner.ID != 0 {
			seat(s, e, crew{driver: c.gunner, turret: c.turret})
		}
	}
}

// swap lets the two in a car change seats.
func swap(c *game.Command[Input]) {
	if s, onServer := c.Server(); onServer && c.Input.Swap.Pressed() {
		car := CarOf(s.World, c.Self)
		if seated := game.Get[crew](s, car); seated != nil && seated.gunner.ID != 0 {
			seat(s, car, crew{seated.gunner, seated.driver, seated.turret})
		}
	}
}

// CarOf returns the car that an entity is, or hangs on.
func CarOf(w *game.World, e game.Entity) game.Entity {
	if seat := game.Get[components.Attached](w, e); seat != nil {
		e, _ = w.Entity(seat.Parent)
	}
	return e
}
