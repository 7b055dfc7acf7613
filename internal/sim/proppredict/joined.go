package proppredict

import (
	"iter"
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Props that joints hold together are predicted together or not at all. Drawn at two times, they would come apart.

// looseWith returns the loose prop with an id, or nil.
func (c *Chooser) looseWith(id components.ID) *sphere {
	if index := *world.Row(&c.looseIndex, id); id != 0 && index < len(c.loose) && c.loose[index].id == id {
		return &c.loose[index]
	}
	return nil
}

// joined visits a loose prop, and then all that are joined to it.
func (c *Chooser) joined(first *sphere) iter.Seq[*sphere] {
	return func(yield func(*sphere) bool) {
		for at := first; yield(at); {
			at = &c.loose[at.nextJoined]
			if at == first {
				return
			}
		}
	}
}

// link makes one ring of a prop's and those of the props that its joints hold.
func (c *Chooser) link(id components.ID, joints *components.Joints) {
	own := c.looseWith(id)
	for i := range joints.List {
		other := c.looseWith(joints.List[i].Other)
		if own == nil || other == nil || !joints.List[i].Holds() || c.inOneRing(own, other) {
			continue
		}
		own.nextJoined, other.nextJoined = other.nextJoined, own.nextJoined
		if own.interpolated != other.interpolated {
			for member := range c.joined(own) {
				member.interpolated = true
			}
		}
	}
}

// inOneRing goes round both rings at once, so it takes only as long as the smaller.
func (c *Chooser) inOneRing(a, b *sphere) bool {
	for fromA, fromB := a, b; fromA != b && fromB != a; {
		fromA, fromB = &c.loose[fromA.nextJoined], &c.loose[fromB.nextJoined]
		if fromA == a || fromB == b {
			return false
		}
	}
	return true
}

// chooseJoined chooses a prop and all that are joined to it, if they fit. If they do not, it passes them over, unless the
// player controls that prop.
func (c *Chooser) chooseJoined(list *world.PredictedProps, first *sphere) {
	count := 0
	for member := range c.joined(first) {
		member.chosen = true
		count++
	}
	if len(c.chosen)+count > world.MaxPredictedProps && !math.IsInf(first.slackUnits, 1) {
		return
	}
	for member := range c.joined(first) {
		if len(c.chosen) < world.MaxPredictedProps {
			c.chosen = append(c.chosen, *member)
			c.weigh(list, *member, neighbourUnits, neighbourSeconds)
		}
	}
}
