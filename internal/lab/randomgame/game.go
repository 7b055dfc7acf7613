package randomgame

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

type vec = physics.Vec3

type input struct {
	Forward    int8           `net:"range=-1:1"`
	Aim        physics.Angles `net:"aim"`
	Picture    int16          `net:"aim"` // counts the player's pictures
	Jump, Push bool
	Fire, Make netsync.Button
}

// thing is on every entity that has a place.
type thing struct {
	Pushes int32
	// Hums is switched behind its controller's back, so that events are mispredicted.
	Hums bool
	// LastTick, if not zero, is when the commands that made the thing remove it.
	LastTick int64
	// Stands is set for a walker that ignores its player's input.
	Stands bool
}

// whim is what only the server knows of a thing.
type whim struct {
	Drift vec
	Spin  physics.Angles
	// SecretFrom has a bit for each seat that Visible withholds the thing from.
	SecretFrom uint8
}

// noise is an event that is unlike any other of its game.
type noise struct {
	Player components.ID
	Serial int32
	Hum    bool
}

type (
	lateNoise     noise
	reliableNoise noise
)

// The yard is where things happen. The vault is sealed, and the outpost is beyond any view distance.
const (
	yardUnits    = 300
	viewUnits    = 4000
	vaultUnits   = 1000 // from its middle to its walls
	standingZ    = 25
	outpostUnits = 9000
)

var vault = vec{X: 2500, Z: 100}

func (m *trial) newGame() *game.Game[input] {
	g := game.New[input]("random")
	g.Collision = m.newLevel()
	g.LineOfSight, g.ViewDistance = m.rand.IntN(2) == 0, pick(&m.rand, 0.0, viewUnits)
	if m.rand.IntN(2) == 0 {
		g.Visible = func(s *game.Server, p game.Player, e game.Entity) bool { return !m.playerOf(p.ID).isSecret(s, e) }
	}
	game.Replicate[thing](g)
	game.Register[whim](g)
	game.DefineEvent[noise](g, game.OnArrival)
	game.DefineEvent[lateNoise](g, game.AtViewTime)
	game.DefineEvent[reliableNoise](g, game.Reliably)
	g.ReplayLength = replayLength
	m.figure = g.AddModel(skeleton())
	g.OnJoin = func(s *game.Server, p game.Player) {
		m.embody(s, p, m.inYard(standingZ))
		game.Send(s, game.Only(p), greeting{})
	}
	game.DefineEvent[greeting](g, game.Reliably)
	g.Client.Add("CountGreetings", countGreetings)
	g.OnLevel = func(s *game.Server) {
		for range 6 {
			m.spawnThing(s)
		}
	}
	g.Command.Add("Move", move)
	g.Command.Add("Push", push)
	g.Command.Add("Make", m.makeThings)
	g.Command.Add("Shoot", m.shoot)
	g.Server.Add("Drift", drift)
	g.Server.Add("Meddle", m.meddle)
	g.Server.Add("CheckQueries", func(s *game.Server) {
		if m.busy {
			m.checkQueries(s.World, "on the server", game.Entity{})
		}
	})
	g.Server.Add("NoteWithheld", m.noteWithheld, ecs.After(systems.SmoothClients), ecs.Before(systems.SendSnapshots))
	return g
}

func (m *trial) newLevel() *physics.World {
	boxes := []physics.Box{{Min: vec{X: -20000, Y: -20000, Z: -64}, Max: vec{X: 20000, Y: 20000}}}
	for range m.rand.IntN(4) {
		corner := m.inYard(0)
		boxes = append(boxes, physics.Box{Min: corner, Max: corner.Add(vec{X: m.rand.Range(8, 200), Y: m.rand.Range(8, 40), Z: m.rand.Range(16, 300)})})
	}
	room := physics.Box{Min: vault, Max: vault}.Grow(vaultUnits)
	for _, side := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
		inwards := side.Scale(2*vaultUnits - 16)
		boxes = append(boxes, physics.Box{Min: room.Min, Max: room.Max.Sub(inwards)}, physics.Box{Min: room.Min.Add(inwards), Max: room.Max})
	}
	var brushes []physics.Brush
	for _, box := range boxes {
		brushes = append(brushes, physics.BoxBrush(box, physics.LayerSolid))
	}
	return physics.NewWorld(brushes)
}

func (m *trial) inYard(z float64) vec {
	return vec{X: m.rand.Range(-yardUnits, yardUnits), Y: m.rand.Range(-yardUnits, yardUnits), Z: z}
}

func (m *trial) embody(s *game.Server, p game.Player, at vec) {
	e := s.SpawnWalker(at)
	game.Set(s, e, thing{})
	game.Set(s, e, whim{})
	s.Control(p, e)
}

func move(c *game.Command[input]) {
	switch {
	case game.Get[thing](c, c.Self).Stands:
		c.Walk(physics.MoveInput{})
	case game.Get[components.Attached](c, c.Self) != nil:
		game.Get[components.Transform](c, c.Self).Angles = c.Input.Aim
	case game.Get[components.Walker](c, c.Self) != nil:
		walk := physics.MoveInput{Forward: float64(c.Input.Forward) / 2, Aim: c.Input.Aim}
		if c.Input.Jump {
			walk.Up = 1
		}
		c.Walk(walk)
	default:
		at := game.Get[components.Transform](c, c.Self)
		at.Angles, at.Velocity = c.Input.Aim, c.Input.Aim.Forward().Scale(100*float64(c.Input.Forward))
		at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
	}
}

// push borrows whatever lies loose nearby.
func push(c *game.Command[input]) {
	if !c.Input.Push {
		return
	}
	for e := range c.Overlap(game.Get[components.Transform](c, c.Self).Origin, 150, physics.LayerTarget) {
		if _, controlled := c.Controller(e); !controlled && game.Get[components.Trajectory](c, e) == nil && game.Get[components.Attached](c, e) == nil {
			c.Borrow(e)
			game.Get[components.Transform](c, e).Origin.Y++
			game.Get[thing](c, e).Pushes++
		}
	}
}

// makeThings makes a noise and a thing that lives for a moment.
func (m *trial) makeThings(c *game.Command[input]) {
	if game.Get[components.Controlled](c, c.Self).Order != 0 {
		return
	}
	for e, made := range game.Each[thing](c) {
		if made.LastTick != 0 && c.Tick() > made.LastTick && game.Get[components.Spawned](c, e).Player == c.Player.ID {
			c.Borrow(e)
			c.Despawn(e)
		}
	}
	if !c.Input.Make.Pressed() {
		return
	}
	for _, hum := range []bool{true, false} {
		if hum && !game.Get[thing](c, c.Self).Hums {
			continue
		}
		made := noise{c.Player.ID, int32(c.Tick()), hum}
		game.Emit(c, made)
		if _, onServer := c.Server(); onServer {
			m.playerOf(c.Player.ID).happened[made]++
		}
	}
	e := c.Spawn(game.Get[components.Transform](c, c.Self).Origin.Add(vec{Z: 80}))
	c.MakeShiftable(e, physics.Sphere(10))
	game.Set(c, e, thing{LastTick: c.Tick() + int64(c.Rand().IntN(20))})
}

func drift(s *game.Server) {
	for e, w := range game.Each[whim](s) {
		if _, controlled := s.Controller(e); controlled || game.Get[components.Prop](s, e) != nil {
			continue
		}
		at := game.Get[components.Transform](s, e)
		if game.Get[components.Mover](s, e) == nil || game.Get[components.Trajectory](s, e).Kind == physics.PathInterpolated {
			at.Velocity, at.Origin = w.Drift, at.Origin.AddScaled(w.Drift, s.TickSeconds())
		}
		at.Angles.Yaw += w.Spin.Yaw * s.TickSeconds()
		at.Angles.Pitch += w.Spin.Pitch * s.TickSeconds()
	}
}
