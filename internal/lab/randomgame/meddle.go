package randomgame

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

const meddlesPerSecond = 15

// meddle is the server doing what games do, to anything, at any time.
func (m *trial) meddle(s *game.Server) {
	if !m.busy || m.rand.Float64() > meddlesPerSecond*s.TickSeconds() {
		return
	}
	var things []game.Entity
	for e := range game.Each[whim](s) {
		things = append(things, e)
	}
	if len(things) < 4 {
		m.spawnThing(s)
		return
	}
	e := pick(&m.rand, things...)
	other := pick(&m.rand, things...)
	p := m.serverPlayer(pick(&m.rand, m.players...))
	isMover := game.Get[components.Mover](s, e) != nil
	switch at := game.Get[components.Transform](s, e); m.rand.IntN(14) {
	case 0, 1:
		m.spawnThing(s)
	case 2:
		s.Despawn(e)
	case 3, 4, 5:
		if !isMover && mayAttach(s, e, other) {
			game.Set(s, e, components.Attached{Parent: s.ID(other), Offset: vec{X: float64(m.rand.IntN(60)), Z: 70}, Turns: m.rand.IntN(2) == 0})
			game.Remove[components.OnJoint](s, e)
			if game.Get[components.Animation](s, other) != nil {
				game.Set(s, e, components.OnJoint{Joint: armIndex()})
			}
		}
	case 6:
		game.Remove[components.Attached](s, e)
	case 7:
		at.Teleport(m.somewhere())
	case 8:
		at.Origin = at.Origin.Add(vec{X: 100})
	case 9:
		if !isMover && m.hasRoom(s, p) {
			s.Control(pick(&m.rand, p, p, game.Player{}), e)
		}
	case 10:
		game.Get[whim](s, e).SecretFrom ^= uint8(m.rand.IntN(8))
	case 11:
		game.Get[thing](s, e).Hums = m.rand.IntN(2) == 0
	case 12:
		m.sendNoise(s)
	default:
		if isMover && m.hasRoom(s, p) {
			m.embody(s, p, at.Origin.Add(vec{X: 60, Z: standingZ + 4}))
		}
	}
}

func (m *trial) serverPlayer(p *player) game.Player {
	e, _ := m.match.Server.Entity(p.Player().ID)
	return game.Player{ID: p.Player().ID, Entity: e}
}

func (m *trial) hasRoom(s *game.Server, p game.Player) bool {
	count := 0
	for e, controlled := range game.Each[components.Controlled](s) {
		if controlled.Player == p.ID && !game.Get[thing](s, e).Stands {
			count++
		}
	}
	return count < 3
}

func (m *trial) somewhere() vec {
	return m.inYard(m.rand.Range(standingZ, 120)).Add(pick(&m.rand, vec{}, vec{}, vec{}, vec{}, vault, vec{Y: outpostUnits}))
}

func (m *trial) spawnThing(s *game.Server) {
	at := m.somewhere()
	e := s.Spawn(at)
	var w whim
	if m.rand.IntN(2) == 0 {
		w.Drift = m.inYard(0).Scale(0.3)
	}
	if m.rand.IntN(2) == 0 {
		w.Spin = physics.Angles{Yaw: m.rand.Range(-200, 200), Pitch: m.rand.Range(-50, 50)}
	}
	half := vec{X: 30, Y: 8, Z: 16}
	shape := pick(&m.rand, physics.Sphere(14), physics.OrientedBox(half.Scale(-1), half), physics.AlignedBox(half.Scale(-1), half), physics.Capsule(vec{}, half, 6))
	hitbox := components.Hitbox{Shape: shape, Layers: physics.LayerTarget | pick(&m.rand, 0, physics.LayerBody), AsItLies: m.rand.IntN(2) == 0}
	if m.rand.IntN(4) == 0 {
		hitbox.Shape = physics.OrientedBox(vec{X: -100, Y: -100, Z: -16}, vec{X: 100, Y: 100})
		hitbox.Layers = physics.LayerSolid | pick(&m.rand, 0, physics.LayerTarget)
		w.Spin.Pitch = 0
		kind := pick(&m.rand, physics.PathStationary, physics.PathLinearStop, physics.PathSine, physics.PathInterpolated)
		game.Set(s, e, components.Trajectory{Kind: kind, Base: at, Rate: vec{X: 40, Z: 20}, Seconds: 2, StartTick: s.Tick()})
		game.Set(s, e, components.Mover{})
		if m.rand.IntN(2) == 0 {
			game.Set(s, e, components.Route{Loops: true, Legs: [components.MaxLegs]physics.Leg{{Turn: vec{Z: 360}, Seconds: 3}}})
		}
	} else if m.rand.IntN(3) == 0 {
		game.Set(s, e, components.Prop{Mass: 20, Friction: 0.6, Drag: 2, OwnRules: shape.Kind == physics.ShapeBox})
	} else if m.rand.IntN(3) == 0 {
		hitbox.Layers = physics.LayerUser // checkQueries knows no limbs. It does meet what hangs on them.
		game.Set(s, e, components.Animation{Model: m.figure})
		s.Animate(e, model.Play{Clip: "wave", Rate: m.rand.Range(0.5, 2)})
	}
	if m.rand.IntN(4) != 0 {
		game.Set(s, e, components.Shiftable{})
	}
	game.Set(s, e, hitbox)
	game.Set(s, e, thing{})
	game.Set(s, e, w)
}

// lineage returns an entity and those that it hangs on, in order.
func lineage(s *game.Server, e game.Entity) (chain []game.Entity) {
	for alive := true; alive; {
		chain = append(chain, e)
		attached := game.Get[components.Attached](s, e)
		if attached == nil {
			break
		}
		e, alive = s.Entity(attached.Parent)
	}
	return chain
}

// mayAttach refuses a loop, and a chain that is too long.
func mayAttach(s *game.Server, child, parent game.Entity) bool {
	above := lineage(s, parent)
	below := 0
	for e := range game.Each[components.Attached](s) {
		below = max(below, slices.Index(lineage(s, e), child))
	}
	return !slices.Contains(above, child) && len(above)+below <= world.MaxParents
}

func (m *trial) sendNoise(s *game.Server) {
	m.serial++
	made := noise{Serial: m.serial}
	switch m.rand.IntN(3) {
	case 0:
		game.Send(s, game.Everyone(), made)
	case 1:
		game.Send(s, game.Everyone(), lateNoise(made))
	default:
		game.Send(s, game.Everyone(), reliableNoise(made))
	}
	for _, p := range m.players {
		p.happened[made]++
	}
}

// calmDown brings everything to rest, and mends the links.
func (m *trial) calmDown() {
	s := m.match.Server
	m.busy = false
	for e, w := range game.Each[whim](s) {
		w.Drift = vec{}
		w.Spin = physics.Angles{}
		game.Remove[components.Route](s, e)
		if game.Get[components.Animation](s, e) != nil {
			s.Animate(e, model.Play{})
		}
		if path := game.Get[components.Trajectory](s, e); path != nil && path.Kind != physics.PathInterpolated {
			*path = components.Trajectory{Kind: physics.PathStationary, Base: game.Get[components.Transform](s, e).Origin, StartTick: s.Tick()}
		}
	}
	for _, p := range m.players {
		link := p.Conn.Link()
		link.Up.Loss, link.Down.Loss = 0, 0
		p.Conn.SetLink(link)
	}
}
