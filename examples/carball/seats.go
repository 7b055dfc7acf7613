package carball

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

// Once there are usualCars, those who join take the free turrets before they get more cars.
const usualCars = 4

// crew is on a car, and says who sits in it.
type crew struct {
	driver, gunner game.Player
	turret         game.Entity
}

func (c *crew) hasGunner() bool { return c.gunner.ID != 0 }

// setCrew hands a car and its turret to their players. A driver who is alone works the turret too.
func setCrew(s *game.Server, car game.Entity, c crew) {
	game.Set(s, car, c)
	s.Control(c.driver, car)
	if c.hasGunner() {
		s.Control(c.gunner, c.turret)
	} else {
		s.Control(c.driver, c.turret)
	}
}

// takeSeat puts a player in a new car, or in one that has a seat free.
func takeSeat(s *game.Server, p game.Player) {
	shared, cars := findFreeSeat(s)
	if shared.IsZero() || cars < usualCars {
		car := spawnCar(s, cars)
		turret := spawnTurret(s, car)
		setCrew(s, car, crew{driver: p, turret: turret})
		return
	}

	seated := *game.Get[crew](s, shared)
	if isBot(s, seated.driver) && !isBot(s, p) {
		// A person takes the wheel from a bot.
		seated.gunner = seated.driver
		seated.driver = p
	} else {
		seated.gunner = p
	}
	setCrew(s, shared, seated)
}

// findFreeSeat returns a car with no gunner, or zero, and counts all cars. It prefers one that a bot drives.
func findFreeSeat(s *game.Server) (free game.Entity, cars int) {
	for car, seated := range game.Each[crew](s) {
		cars++
		if seated.hasGunner() {
			continue
		}
		if free.IsZero() || isBot(s, seated.driver) {
			free = car
		}
	}
	return free, cars
}

func isBot(s *game.Server, p game.Player) bool {
	return game.Get[components.Connection](s, p.Entity).Bot
}

// leaveSeat gives a car to whoever stays in it. If no one does, the engine despawns the car with its driver.
func leaveSeat(s *game.Server, p game.Player) {
	for car, seated := range game.Each[crew](s) {
		switch {
		case p == seated.gunner:
			setCrew(s, car, crew{driver: seated.driver, turret: seated.turret})
		case p == seated.driver && seated.hasGunner():
			setCrew(s, car, crew{driver: seated.gunner, turret: seated.turret})
		}
	}
}

// swapSeats lets the two in a car change places. Only the server can say who controls what, so it is not predicted.
func swapSeats(c *command) {
	s, onServer := c.Server()
	if !onServer || !c.Input.Swap.Pressed() {
		return
	}

	car := CarOf(s.World, c.Self)
	seated := game.Get[crew](s, car)
	if seated != nil && seated.hasGunner() {
		setCrew(s, car, crew{driver: seated.gunner, gunner: seated.driver, turret: seated.turret})
	}
}
