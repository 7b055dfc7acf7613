package randomgame

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// queueStart is far from all else, and from any meddling.
var queueStart = vec{X: -9000, Y: -9000, Z: standingZ}

// formQueue lines up a walker of each player in front of a mover that will plough through them all.
func (m *trial) formQueue() {
	const seconds, spacingUnits = 4, 60
	s := m.match.Server
	way := pick(&m.rand, vec{X: 1}, vec{X: -1}, vec{Y: 1}, vec{Y: -1})
	first := m.rand.IntN(len(m.players))
	for i := range m.players {
		e := s.SpawnWalker(queueStart.AddScaled(way, float64(i+2)*spacingUnits))
		game.Set(s, e, thing{Stands: true})
		s.Control(m.serverPlayer(m.players[(first+i)%len(m.players)]), e)
		m.queue = append(m.queue, e)
	}

	plough := s.Spawn(queueStart)
	half := vec{X: 60, Y: 60, Z: 20}
	game.Set(s, plough, components.Hitbox{Shape: physics.AlignedBox(half.Scale(-1), half), Layers: physics.LayerSolid})
	game.Set(s, plough, components.Trajectory{
		Kind: physics.PathLinearStop, Base: queueStart, Rate: way.Scale(m.rand.Range(40, 60)), Seconds: seconds,
		StartTick: s.Tick() + s.Ticks(time.Second/2),
	})
	game.Set(s, plough, components.Mover{})
}

// checkQueue allows a walker to be pushed some way into one whose commands were late.
func (m *trial) checkQueue() {
	s := m.match.Server
	widthUnits := m.game.Movement.Standing.Max.X - m.game.Movement.Standing.Min.X
	for i, e := range m.queue[1:] {
		apartUnits := game.Get[components.Transform](s, e).Origin.Dist(game.Get[components.Transform](s, m.queue[i]).Origin)
		if apartUnits < widthUnits/2 {
			m.fail("a mover presses no walkers together", fmt.Errorf("two are %.1f units apart", apartUnits))
		}
		if apartUnits < widthUnits+1 {
			m.Pushed++
		}
	}
}
