package game_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/physics"
)

// garage is a game with a jeep and its trailer.
type garage struct {
	*game.Game[yardInput]
	jeep, trailer physics.Body
}

func newGarage(brushes ...physics.Brush) *garage {
	wheels := physics.NewCar(xyz{X: 52, Y: 32, Z: -4}, 12)
	wheels.Seats = []xyz{{Y: 16, Z: 30}, {Y: -16, Z: 30}}
	axle := physics.NewCar(xyz{X: -10, Y: 32, Z: -4}, 12)
	axle.Wheels = []physics.Wheel{{Mount: xyz{X: -10, Y: 32, Z: -4}, Radius: 12, Travel: 12}, {Mount: xyz{X: -10, Y: -32, Z: -4}, Radius: 12, Travel: 12}}
	g := &garage{
		Game:    yardGame(brushes...),
		jeep:    physics.Body{Shape: block(xyz{X: 70, Y: 34, Z: 10}), Origin: xyz{X: 150, Z: 23}, Mass: 1200, Friction: 0.3, Vehicle: wheels},
		trailer: physics.Body{Shape: block(xyz{X: 50, Y: 34, Z: 8}), Origin: xyz{X: 0, Z: 23}, Mass: 300, Friction: 0.3, Vehicle: axle},
	}
	g.AddVehicle(wheels)
	g.AddVehicle(axle)
	return g
}

// takeTheWheel seats a client's walker in a vehicle, and hands it the controls.
func takeTheWheel(t *testing.T, m *yardMatch, c *yardClient, vehicle game.Entity) (walker game.Entity) {
	t.Helper()
	walker = c.OnServer(c.Self())
	player, _ := m.Server.Controller(walker)
	if err := m.Server.Seat(walker, vehicle, 0); err != nil {
		t.Fatal(err)
	}
	m.Server.Control(player, vehicle)
	return walker
}

// hump is two ramps back to back, across the way along X.
func hump(t *testing.T, x float64) (brushes []physics.Brush) {
	for _, side := range []float64{-1, 1} {
		slope := xyz{X: side * 0.2, Z: 1}.Normalize()
		brush, err := physics.NewBrush([]physics.Plane{
			{Normal: slope, Dist: slope.Dot(xyz{X: x, Z: 40})}, {Normal: xyz{X: -side}, Dist: -side * x},
			{Normal: xyz{Z: -1}}, {Normal: xyz{Y: 1}, Dist: 5000}, {Normal: xyz{Y: -1}, Dist: 5000},
		}, physics.LayerSolid)
		if err != nil {
			t.Fatal(err)
		}
		brushes = append(brushes, brush)
	}
	return brushes
}

func hitch(t *testing.T, m *yardMatch, g *garage) (jeep, trailer game.Entity) {
	jeep, trailer = addProp(t, m, g.jeep), addProp(t, m, g.trailer)
	if err := m.Server.AddJoint(trailer, jeep, physics.Joint{Kind: physics.JointBall, SwingDegrees: 70}, xyz{X: 75, Z: 23}, xyz{X: 1}); err != nil {
		t.Fatal(err)
	}
	return jeep, trailer
}

// hitchGap returns how far apart a client draws the two ends of the hitch.
func hitchGap(m *yardMatch, c *yardClient, jeep, trailer game.Entity) float64 {
	end := func(e game.Entity, x float64) xyz {
		pose := drawnOn(m, c, e)
		return pose.Origin.Add(pose.Angles.Quat().Rotate(xyz{X: x}))
	}
	return end(jeep, -75).Dist(end(trailer, 75))
}

func TestALoneDriverWithATrailerIsNeverCorrectedOverRamps(t *testing.T) {
	g := newGarage(slices.Concat(hump(t, 1200), hump(t, 2600), hump(t, 4500))...)
	m := gametest.New(t, g.Game, game.ServerConfig{})
	c := joinYard(m)
	game.Get[components.Transform](m.Server, c.OnServer(c.Self())).Teleport(xyz{Y: 200, Z: 25})
	jeep, trailer := hitch(t, m, g)
	takeTheWheel(t, m, c, jeep)
	m.Run(2 * time.Second)

	before := c.Stats().Mispredictions
	highest, widest := 0.0, 0.0
	for tick := range 600 {
		c.Hold(yardInput{Forward: 0.75, Steer: []float64{0, 0.25, -0.25, 0}[tick/20%4]})
		m.Run(oneTick)
		highest = max(highest, placeOf(m, trailer).Z)
		widest = max(widest, hitchGap(m, c, jeep, trailer))
	}
	t.Logf("the trailer rose to %.0f and got to %.0f; the hitch was drawn up to %.2f apart", highest, placeOf(m, trailer), widest)
	if wrong := c.Stats().Mispredictions - before; wrong > 0 || highest < 60 || placeOf(m, trailer).X < 5000 || widest > 1 {
		t.Errorf("%d mispredictions: %v", wrong, c.Stats().MispredictionsByField)
	}
}

func TestAPasserBySeesATrailerStayOnItsHitch(t *testing.T) {
	g := newGarage()
	m := gametest.New(t, g.Game, game.ServerConfig{})
	c := joinYard(m)
	game.Get[components.Transform](m.Server, c.OnServer(c.Self())).Teleport(xyz{X: 3000, Y: 200, Z: 25})
	jeep, trailer := hitch(t, m, g)
	m.Run(time.Second)
	m.Server.Drive(jeep, physics.Controls{Throttle: 1})
	widest, furthestAhead := 0.0, 0.0
	for range 480 {
		m.Run(oneTick)
		widest = max(widest, hitchGap(m, c, jeep, trailer))
		furthestAhead = max(furthestAhead, drawnOn(m, c, jeep).Origin.X-placeOf(m, jeep).X)
	}
	if widest > 2 || furthestAhead < 50 {
		t.Errorf("the hitch was drawn up to %.1f apart, and the jeep up to %.0f ahead of the server's", widest, furthestAhead)
	}
}

// runOver drives a jeep at a player who stands still, at 72 km/h.
func runOver(t *testing.T, shoves bool) (m *yardMatch, jeep, victim game.Entity, contacts []game.Contact, jumps [2]float64) {
	g := newGarage()
	g.OnContact = func(_ *game.Server, contact game.Contact) { contacts = append(contacts, contact) }
	m = gametest.New(t, g.Game, game.ServerConfig{})
	driver, struck := joinYard(m), joinYard(m)
	jeep = addProp(t, m, g.jeep)
	game.Get[components.Prop](m.Server, jeep).Shoves = shoves
	takeTheWheel(t, m, driver, jeep)
	victim = struck.OnServer(struck.Self())
	game.Get[components.Transform](m.Server, victim).Teleport(xyz{X: 2500, Z: 25})
	m.Run(time.Second)

	driver.Hold(yardInput{Forward: 0.75})
	m.RunUntil(10*time.Second, func() bool { return placeOf(m, jeep).X > 2200 })
	for range 60 {
		was := [2]xyz{drawnOn(m, driver, victim).Origin, drawnOn(m, struck, victim).Origin}
		m.Run(oneTick)
		for i, c := range []*yardClient{driver, struck} {
			jumps[i] = max(jumps[i], drawnOn(m, c, victim).Origin.Dist(was[i]))
		}
	}
	return m, jeep, victim, contacts, jumps
}

func TestAPlayerWhoIsRunOverIsMovedSmoothlyOnBothScreens(t *testing.T) {
	m, jeep, victim, contacts, jumps := runOver(t, true)
	body, _ := m.Server.Body(jeep)
	t.Logf("the jeep goes on at %.0f; the victim moved up to %.1f units a tick on the driver's screen and its own", body.Velocity.X, jumps)
	if ahead := placeOf(m, victim).X - body.Origin.X; body.Velocity.X < 500 || ahead < 85 || max(jumps[0], jumps[1]) > 1.25*750/60 {
		t.Errorf("the victim is %v ahead of the jeep", ahead)
	}
	const impulse = 750 * 80 * 1200 / 1280.0
	if len(contacts) != 1 || contacts[0].Prop != jeep || contacts[0].Other != victim || math.Abs(contacts[0].Impulse/impulse-1) > 0.03 {
		t.Errorf("want one contact with an impulse of %.0f, got %+v", impulse, contacts)
	}

	m, jeep, victim, contacts, _ = runOver(t, false)
	if placeOf(m, victim).X != 2500 || placeOf(m, jeep).X > 2420 || len(contacts) == 0 || contacts[0].Other != victim {
		t.Errorf("a jeep that does not shove is at %v, the walker at %v, after %+v", placeOf(m, jeep), placeOf(m, victim), contacts)
	}
}

func TestAWalkerThatIsPinnedToAWallStopsTheVehicle(t *testing.T) {
	g := newGarage(physics.BoxBrush(physics.Box{Min: xyz{X: 900, Y: -500}, Max: xyz{X: 902, Y: 500, Z: 200}}, physics.LayerSolid))
	m := gametest.New(t, g.Game, game.ServerConfig{})
	c := joinYard(m)
	walker, jeep := c.OnServer(c.Self()), addProp(t, m, g.jeep)
	game.Get[components.Transform](m.Server, walker).Teleport(xyz{X: 700, Z: 25})
	game.Get[components.Prop](m.Server, jeep).Shoves = true
	m.Server.Drive(jeep, physics.Controls{Throttle: 1})
	m.Run(4 * time.Second)
	if x := placeOf(m, walker).X; x < 880 || x > 885 || x-placeOf(m, jeep).X < 84.5 {
		t.Errorf("the walker is at %v, and the jeep at %v", placeOf(m, walker), placeOf(m, jeep))
	}
}

func TestSeatsAreTakenAndLeftOnTheFreeSide(t *testing.T) {
	g := newGarage(physics.BoxBrush(physics.Box{Min: xyz{X: 50, Y: 40}, Max: xyz{X: 300, Y: 42, Z: 200}}, physics.LayerSolid))
	m := gametest.New(t, g.Game, game.ServerConfig{})
	c := joinYard(m)
	s := m.Server
	jeep := addProp(t, m, g.jeep)
	walker := takeTheWheel(t, m, c, jeep)
	m.Run(time.Second)
	for want, err := range map[string]error{"taken": s.Seat(s.Spawn(xyz{}), jeep, 0), "has 2 seats": s.Seat(walker, jeep, 2), "only a vehicle": s.Seat(jeep, walker, 0)} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if rider, _ := s.Rider(jeep, 0); rider != walker || placeOf(m, walker).Dist(xyz{X: 150, Y: 16, Z: 53}) > 1 {
		t.Errorf("the rider is %v, at %v", rider, placeOf(m, walker))
	}

	left := s.Unseat(walker)
	m.Run(time.Second)
	if _, taken := s.Rider(jeep, 0); !left || taken || placeOf(m, walker).Y > -49 || placeOf(m, walker).Z > 25 {
		t.Errorf("left: %v; taken: %v; the walker is at %v", left, taken, placeOf(m, walker))
	}
}

func TestWheelsAreDrawnOnTheGroundSteeredAndRolled(t *testing.T) {
	g := newGarage()
	m := gametest.New(t, g.Game, game.ServerConfig{})
	c := joinYard(m)
	jeep := addProp(t, m, g.jeep)
	m.Server.Drive(jeep, physics.Controls{Steer: 1})
	m.Run(2 * time.Second)
	seen, _ := c.Entity(m.Server.ID(jeep))
	wheels := slices.Collect(c.Wheels(seen))
	if len(wheels) != 4 {
		t.Fatalf("%d wheels", len(wheels))
	}
	for i, yaw := range []float64{-35, -35, 0, 0} {
		if w := wheels[i]; !w.OnGround || math.Abs(w.Origin.Z-12) > 0.2 || math.Abs(w.Rotation.Angles().Yaw-yaw) > 0.5 {
			t.Errorf("wheel %d is %+v, at %+v", i, w, w.Rotation.Angles())
		}
	}

	game.Get[components.Transform](m.Server, jeep).Origin.X += 12
	m.Run(2 * time.Second)
	if pitch := slices.Collect(c.Wheels(seen))[3].Rotation.Angles().Pitch; math.Abs(pitch-180/math.Pi) > 2 {
		t.Errorf("after its radius a wheel has rolled by %v degrees", pitch)
	}
}

func TestARiderWhoseVehicleGoesWalksOn(t *testing.T) {
	g := newGarage()
	m := gametest.New(t, g.Game, game.ServerConfig{})
	c := joinYard(m)
	jeep, carried := addProp(t, m, g.jeep), addProp(t, m, g.jeep)
	if first, second := m.Server.Seat(carried, jeep, 1), m.Server.Seat(jeep, carried, 1); first != nil || second == nil {
		t.Errorf("seating two vehicles in each other gives %v, and then %v", first, second)
	}
	m.Server.Despawn(carried)
	walker := takeTheWheel(t, m, c, jeep)
	m.Run(time.Second)
	m.Server.Despawn(jeep)
	c.Hold(yardInput{Forward: 1})
	m.Run(2 * time.Second)
	if at := placeOf(m, walker); at.X < 500 || at.Z > 25 {
		t.Errorf("it is at %v", at)
	}
}
