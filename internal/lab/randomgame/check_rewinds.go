package randomgame

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
)

// picture is what a client drew of the shiftable entities.
type picture struct {
	stamp command.Stamp
	poses map[components.ID]components.Pose
	arms  map[components.ID]vec
	// predicted holds those that prediction moved. It may be wrong, and the server cannot know.
	predicted map[components.ID]bool
}

func takePicture(p *player) picture {
	taken := picture{p.state.Screen.View().Stamp, map[components.ID]components.Pose{}, map[components.ID]vec{}, map[components.ID]bool{}}
	for e := range game.Each[components.Shiftable](p) {
		if pose, shown := p.Pose(e); shown {
			taken.poses[p.ID(e)] = pose
			taken.arms[p.ID(e)], _, _ = armOf(p.World, e)
		}
		taken.predicted[p.ID(e)] = isPredicted(*p.state.Screen.View(), p.ID(e))
	}
	return taken
}

// isPredicted reports whether a view shows an entity otherwise than it would to someone who predicts nothing.
func isPredicted(view rewind.View, id components.ID) bool {
	drawn := view.Draw(id)
	predicted := view.Viewer.TrailOf(id) != nil
	w := view.Space.World
	for e, _ := w.Entity(id); w.Alive(e) && !predicted; e = view.Space.ParentOf(e) { // it follows a prop's corrections
		predicted = w.Prop.Has(e) && view.Viewer.TrailOf(w.ID(e)) != nil
	}
	if e, alive := w.Entity(id); alive && w.Published.Has(e) && view.Viewer.TrailOf(w.Published.Get(e).Parent) != nil { // so does a rider
		return true
	}
	view.Viewer = nil
	return predicted || view.Draw(id) != drawn
}

// lostForTooLong reports whether a picture lacks a change that is older than a server believes, which clamps the shot.
func lostForTooLong(view rewind.View, id components.ID) bool {
	w := view.Space.World
	view.OldestTick = w.Tick() - w.Ticks(w.MaxRewind+world.LagAllowance)
	view.Draw(id)
	return view.Clamped
}

// shoot sets each rewound pose against the one that was on screen.
func (m *trial) shoot(c *game.Command[input]) {
	if !c.Input.Fire.Pressed() {
		return
	}
	c.Rewind(func() {
		s, onServer := c.Server()
		m.checkQueries(c.World, "in a rewind", c.Self)
		if !onServer || c.Input.Picture == 0 {
			return
		}
		state := (*engine.Handle)(s.World).State()
		run := state.Commands.Last()
		taken := m.playerOf(c.Player.ID).pictures[c.Input.Picture-1]
		if run.Clamped || run.Trusted != taken.stamp {
			return
		}
		var view rewind.View
		state.Commands.LookAsDrawn(&view)
		m.showReplay(c, s, view)
		for e := range game.Each[components.History](c) {
			id := c.ID(e)
			drawn, wasDrawn := taken.poses[id]
			if taken.predicted[id] || isPredicted(view, id) || !wasDrawn && m.game.LineOfSight { // a wall is no shield
				continue
			}
			if lostForTooLong(view, id) {
				continue
			}
			m.Rewound++
			if arm, _, dressed := armOf(c.World, e); dressed && wasDrawn {
				m.Limbs++
				if arm != taken.arms[id] {
					m.fail("what is drawn is what is rewound", fmt.Errorf("player %d drew the arm of %s at %v, and its rewind has it at %v",
						c.Player.ID, m.describe(id), taken.arms[id], arm))
				}
			}
			if rewound, isThere := c.Pose(e); isThere != wasDrawn || isThere && rewound != drawn {
				m.fail("what is drawn is what is rewound", fmt.Errorf("player %d drew %s (%v) at %+v, and its rewind has it (%v) at %+v", c.Player.ID, m.describe(id), wasDrawn, drawn, isThere, rewound))
			}
		}
	})
}
