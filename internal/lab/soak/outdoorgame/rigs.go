package outdoorgame

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	carCount = 2
	// Every prop is replaced within rigLife, whoever rides in it or hangs on it.
	rigLife    = 4 * time.Minute
	reachUnits = 4 * metre
)

// rig is on a car or a gate, and names the prop that is joined to it.
type rig struct {
	joined   game.Entity
	lastTick int64
}

var carWheels = func() *physics.Vehicle {
	wheels := physics.NewCar(vec{X: 52, Y: 32, Z: -4}, 14)
	wheels.Seats = []vec{{Y: 16, Z: 34}, {Y: -16, Z: 34}}
	return wheels
}()

var trailerWheels = func() *physics.Vehicle {
	wheels := physics.NewCar(vec{X: 24, Y: 32, Z: -4}, 14)
	for i := range wheels.Wheels {
		wheels.Wheels[i].Driven = false
	}
	return wheels
}()

func spawnBox(s *game.Server, halfSize vec, body physics.Body) game.Entity {
	body.Shape = physics.OrientedBox(halfSize.Scale(-1), halfSize)
	body.Friction = 0.3
	prop, err := s.SpawnProp(body)
	must(err)
	return prop
}

// spawnCar drops a car with a trailer, whose hitch breaks in a crash. Half of the cars are predicted by their driver alone.
func spawnCar(s *game.Server) {
	at := inYard(s).Add(vec{Z: 1.5 * metre})
	car := spawnBox(s, vec{X: 70, Y: 34, Z: 10}, physics.Body{Origin: at, Mass: 1200, Vehicle: carWheels})
	prop := game.Get[components.Prop](s, car)
	prop.Shoves = true
	prop.Interpolated = s.Rand().IntN(2) == 0
	s.Drive(car, physics.Controls{Brake: 1})

	trailer := spawnBox(s, vec{X: 40, Y: 34, Z: 10}, physics.Body{Origin: at.Add(vec{X: -130}), Mass: 300, Vehicle: trailerWheels})
	hitch := physics.Joint{Kind: physics.JointBall, SwingDegrees: 70, BreakForce: 2e6}
	must(s.AddJoint(trailer, car, hitch, at.Add(vec{X: -80}), vec{X: 1}))
	game.Set(s, car, rig{joined: trailer, lastTick: randomTick(s, rigLife)})
}

// spawnGate makes a gate that a motor turns, with a weight fixed to its end.
func spawnGate(s *game.Server) {
	post := inYard(s).Add(vec{Z: metre})
	gate := spawnBox(s, vec{X: 60, Y: 4, Z: 20}, physics.Body{Origin: post.Add(vec{X: 60}), Mass: 60})
	hinge := physics.Joint{Kind: physics.JointHinge, MotorSpeed: 40, MotorTorque: 1e6}
	must(s.AddJoint(gate, game.Entity{}, hinge, post, vec{Z: 1}))

	end := post.Add(vec{X: 130})
	weight := spawnBox(s, vec{X: 10, Y: 10, Z: 10}, physics.Body{Origin: end, Mass: 10})
	must(s.AddJoint(weight, gate, physics.Joint{Kind: physics.JointFixed, BreakForce: 60_000}, end, vec{Z: 1}))
	game.Set(s, gate, rig{joined: weight, lastTick: randomTick(s, rigLife)})
}

func (r rules) replaceRigs(s *game.Server) {
	for e, held := range game.Each[rig](s) {
		if _, driven := s.Controller(e); driven {
			r.tally.DrivenMetres += game.Get[components.Transform](s, e).Velocity.Len() * s.TickSeconds() / metre
		}
		if s.Tick() < held.lastTick && !hasStrayed(s, e) && !hasStrayed(s, held.joined) {
			continue
		}
		if game.Get[components.Joints](s, held.joined).List[0].Broken {
			r.tally.BrokenJoints++
		}
		s.Despawn(e) // which takes effect when the system ends
		s.Despawn(held.joined)
		if game.Get[components.Vehicle](s, e) != nil {
			spawnCar(s)
		} else {
			spawnGate(s)
		}
	}
}

func (r rules) getInOrOut(c *command) {
	s, onServer := c.Server()
	if !onServer || !c.Input.Use.Pressed() || game.Get[Fighter](c, c.Self) == nil {
		return
	}
	if game.Get[components.Attached](s, c.Self) != nil {
		getOut(s, c.Self)
		return
	}
	for car := range s.Overlap(c.Eye(), reachUnits, physics.LayerBody) {
		if s.Seat(c.Self, car, 0) == nil {
			s.Control(c.Player, car)
			r.tally.Drivers++
			return
		}
		if s.Seat(c.Self, car, 1) == nil {
			r.tally.Passengers++
			return
		}
	}
}

// getOut gives up the wheel even if there is no room to leave the seat.
func getOut(s *game.Server, body game.Entity) {
	seat := game.Get[components.Attached](s, body)
	if seat == nil {
		return
	}
	car, exists := s.Entity(seat.Parent)
	if driver, _ := s.Rider(car, 0); exists && driver == body {
		s.Control(game.Player{}, car)
		s.Drive(car, physics.Controls{Brake: 1})
	}
	s.Unseat(body)
}

func (r rules) runOver(s *game.Server, contact game.Contact) {
	if fighter := game.Get[Fighter](s, contact.Other); fighter != nil {
		fighter.HitPoints -= fullHitPoints / 4
		r.tally.RunOver++
	}
}
