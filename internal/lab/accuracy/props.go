package accuracy

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// propState is where a prop was after one tick.
type propState struct {
	tick   int64
	origin physics.Vec3
	angles physics.Angles
}

// propLog is the server's record of its props, kept apart from the engine's own.
type propLog map[components.ID]*[128]propState

// note follows each tick.
func (log propLog) note(s *server.Server) {
	for _, slot := range s.World.Slots {
		if e, alive := s.World.Entity(slot.ID); alive && s.World.Prop.Has(e) && s.World.Transform.Has(e) {
			if log[slot.ID] == nil {
				log[slot.ID] = new([128]propState)
			}
			at := s.World.Transform.Get(e)
			log[slot.ID][s.World.Tick()%128] = propState{s.World.Tick(), at.Origin, at.Angles}
		}
	}
}

// guess is what a client had predicted of the prop that carried an entity, or was it, in one picture.
type guess struct {
	prop   components.ID
	states []propState
	// fading is set if it was still drawn off its prediction, or had no prediction to be drawn from.
	fading bool
}

// guesses returns those of a client's picture, by entity.
func guesses(c *client.Client) map[components.ID]guess {
	found := map[components.ID]guess{}
	for _, slot := range c.World.Slots {
		root, alive := c.World.Entity(slot.ID)
		for depth := 0; alive && depth < world.MaxParents && !c.Space.ParentOf(root).IsZero(); depth++ {
			root = c.Space.ParentOf(root)
		}
		if !alive {
			continue
		}
		if under, riding := c.Walkers.Carrier(root); riding && c.World.Prop.Has(under) {
			root = under
		}
		id := c.World.ID(root)
		drawnAhead := c.Predicted.Prop(id) != nil && c.PropFader.Share(c.Screen.View(), id) > 0 || c.Predicted.Controlling(id) != nil && c.World.Prop.Has(root)
		fading := c.Smoother.Fading(root)
		if guessed := drawnAhead || fading && c.Predicted.Prop(id) != nil; !guessed {
			continue
		}
		g := guess{prop: id, fading: fading}
		for tick := c.Screen.View().Eye.Tick(); tick <= c.Screen.View().Eye.Tick()+1 && c.World.Prop.Has(root); tick++ {
			if point := c.Predicted.TrailOf(id).Find(tick); point != nil {
				g.states = append(g.states, propState{tick, point.Origin, point.Angles})
			} else {
				g.fading = true
			}
		}
		found[slot.ID] = g
	}
	return found
}

// wrong reports whether a click's picture had an entity on a prop that was predicted elsewhere than it went.
func (log propLog) wrong(made *click, id components.ID) bool {
	g, predicted := made.guesses[id]
	return predicted && (g.fading || slices.ContainsFunc(g.states, func(state propState) bool {
		return log[g.prop] == nil || log[g.prop][state.tick%128] != state
	}))
}
