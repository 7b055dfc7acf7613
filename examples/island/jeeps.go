package island

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	jeepsPerVillage = 2
	driverSeat      = 0
)

// jeepWheels describes the wheels, the engine and the seats. X is forward, and Y is left.
var jeepWheels = func() *physics.Vehicle {
	wheels := physics.NewCar(vec{X: 1.25 * Metre, Y: 0.88 * Metre, Z: -0.15 * Metre}, 0.4*Metre)
	wheels.TopSpeed = 24 * Metre
	wheels.Acceleration = 11 * Metre
	for _, x := range []float64{0.05 * Metre, -1 * Metre} {
		for _, y := range []float64{0.4 * Metre, -0.4 * Metre} {
			wheels.Seats = append(wheels.Seats, vec{X: x, Y: y, Z: FeetUnits - 0.1*Metre})
		}
	}
	return wheels
}()

func parkJeeps(s *game.Server) {
	halfSize := vec{X: 1.8 * Metre, Y: 0.85 * Metre, Z: 0.28 * Metre}
	for _, village := range Villages() {
		for number := range jeepsPerVillage {
			bearing := float64(45 + 180*number) // facing a gap between two houses
			jeep := must(s.SpawnProp(physics.Body{
				Shape:        physics.OrientedBox(halfSize.Scale(-1), halfSize),
				Origin:       village.Add(vec{X: 7 * Metre, Z: 0.8 * Metre}.RotateZ(bearing)),
				Rotation:     physics.Angles{Yaw: bearing}.Quat(),
				Mass:         1200,
				CenterOffset: vec{Z: -0.3 * Metre}, // low, so that it seldom rolls over
				Friction:     0.3,
				Vehicle:      jeepWheels,
			}))
			prop := game.Get[components.Prop](s, jeep)
			prop.Shoves = true       // it knocks soldiers aside
			prop.Interpolated = true // only its driver predicts it, so that others' shots at its riders are exact
			s.Drive(jeep, physics.Controls{Brake: 1})
		}
	}
}

// IsJeep reports whether an entity is a jeep.
func IsJeep(w game.Scope, e game.Entity) bool { return game.Get[components.Vehicle](w, e) != nil }

// JeepOf returns the jeep that a body sits in.
func JeepOf(w *game.World, body game.Entity) (game.Entity, bool) {
	seat := game.Get[components.Attached](w, body)
	if seat == nil {
		return game.Entity{}, false
	}
	return w.Entity(seat.Parent)
}

// IsDriver reports whether a body is at the wheel of a jeep.
func IsDriver(w *game.World, body game.Entity) bool {
	jeep, seated := JeepOf(w, body)
	if !seated {
		return false
	}
	driver, _ := w.Rider(jeep, driverSeat)
	return driver == body
}

// JeepInReach returns the jeep that a soldier would board.
func JeepInReach(w *game.World, body game.Entity) (game.Entity, bool) {
	pose, _ := w.Pose(body)
	for e := range w.Overlap(pose.Origin, reachUnits, physics.LayerBody) {
		if IsJeep(w, e) && inPlainView(w, pose.Origin, e) {
			return e, true
		}
	}
	return game.Entity{}, false
}

func drive(c *command) {
	if IsJeep(c, c.Self) {
		c.Drive(c.Self, physics.Controls{Throttle: c.Input.Forward, Steer: c.Input.Right, Brake: max(c.Input.Up, 0)})
	}
}

// getIn takes the first free seat. Whoever takes the driver's controls the jeep, and so predicts it.
func getIn(s *game.Server, p game.Player, body, jeep game.Entity) {
	for seat := range jeepWheels.Seats {
		if taken := s.Seat(body, jeep, seat) != nil; taken {
			continue
		}
		if seat == driverSeat {
			s.Control(p, jeep)
		}
		return
	}
}

// getOut takes a body that is still a Soldier, and does nothing if that is on foot. A dead driver lets go of the jeep even if
// there is no room to get out.
func getOut(s *game.Server, body game.Entity) {
	jeep, _ := JeepOf(s.World, body)
	drove := IsDriver(s.World, body)
	hasLeft := s.Unseat(body)
	if alive := game.Get[Soldier](s, body).Health > 0; drove && (hasLeft || !alive) {
		park(s, jeep)
	}
}

func park(s *game.Server, jeep game.Entity) {
	s.Control(game.Player{}, jeep)
	s.Drive(jeep, physics.Controls{Brake: 1})
}

// runOver hurts whoever a driven jeep strikes at speed.
func runOver(s *game.Server, contact game.Contact) {
	const harmlessUnitsPerSecond, unitsPerSecondPerDamage = 5 * Metre, 4
	driver, driven := s.Controller(contact.Prop)
	if driven && contact.Speed > harmlessUnitsPerSecond {
		hurt(s, contact.Other, int32(contact.Speed-harmlessUnitsPerSecond)/unitsPerSecondPerDamage, cause{player: driver})
	}
}
