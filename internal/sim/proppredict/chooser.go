package proppredict

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/sim/prop"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A player predicts the props within touchUnits of what it controls, plus what the two cover in touchSeconds: time
	// for a round trip and the fade.
	touchUnits, touchSeconds = 320, 0.75
	// It also predicts those that could run into these before it hears of that.
	neighbourUnits, neighbourSeconds = 128, 0.4
	// One that it predicts already may be this much further, so that none goes to and fro.
	hysteresisUnits = 96
)

// sphere is a prop, or something that a player controls, as the choice sees it.
type sphere struct {
	id           components.ID
	origin       physics.Vec3
	reach, speed float64
	// slackUnits is how much further from the player it could be, and still be predicted.
	slackUnits float64
	chosen     bool
	// interpolated is set if only its controller may predict it.
	interpolated bool
	// nextJoined makes a ring of the loose props that joints hold together, by their indices.
	nextJoined int
}

// Chooser decides, on a server, who predicts each prop.
type Chooser struct {
	world *world.World
	space *space.Space
	props *prop.Props
	fader *Fader

	loose, chosen []sphere
	looseIndex    []int   // by slot
	predictedTick []int64 // by slot: the last at which someone predicted it
}

// NewChooser returns that of a server's space.
func NewChooser(s *space.Space, props *prop.Props, fader *Fader) *Chooser {
	return &Chooser{world: s.World, space: s, props: props, fader: fader}
}

// Begin starts a tick with all the world's props.
func (c *Chooser) Begin(props []world.Entity) {
	c.loose = c.loose[:0]
	for _, e := range props {
		if c.space.ParentOf(e).IsZero() && !space.OnPath(c.world.Trajectory.Get(e)) {
			loose := c.sphereOf(e)
			loose.interpolated = c.world.Prop.Get(e).Interpolated
			loose.nextJoined = len(c.loose)
			*world.Row(&c.looseIndex, loose.id) = len(c.loose)
			c.loose = append(c.loose, loose)
		}
	}
	for _, e := range props {
		if joints := c.world.Joints.Get(e); joints != nil {
			c.link(c.world.ID(e), joints)
		}
	}
}

// Finish gives the props that someone predicts the exact transform that prediction starts from.
func (c *Chooser) Finish(props []world.Entity) {
	w := c.world
	for _, e := range props {
		if *world.Row(&c.predictedTick, w.ID(e)) == w.Tick() {
			exact := exactOf(w.Transform.Get(e))
			*w.ExactTransform.Ensure(e) = exact
		} else {
			w.ExactTransform.Remove(e)
		}
	}
}

// Player is one client's player, as the chooser needs it.
type Player struct {
	Set *predict.Set
	// Released lists what the player has stopped controlling. The chooser empties it once it has listed those.
	Released *[]components.ID
	// LastCommand is the number of the last command that has run.
	LastCommand int64
}

// Serve brings one player's list up to date, and reports whether that has gained an entry.
func (c *Chooser) Serve(p Player) (gained bool) {
	w := c.world
	for _, m := range p.Set.Controlled {
		if w.Alive(m.Entity) && w.Prop.Has(m.Entity) {
			m.Reserve(c.trailTicks())
		}
	}
	// The list changes only in the ticks that are sent, so that a fade starts just where a view first shows it.
	if w.Tick()%w.IntervalTicks() == 0 {
		c.choose(p.Set)
		list := w.PredictedProps.Ensure(p.Set.Player.Entity)
		c.turnEntries(p.Set, list)
		gained = c.addEntries(p, list)
	}
	for _, m := range p.Set.Props {
		*world.Row(&c.predictedTick, m.ID) = w.Tick()
	}
	markTrails(c.space, c.props, p.Set, w.Tick(), p.LastCommand == w.Tick())
	return gained
}

// trailTicks covers the eye of the latest command that the server waits for.
func (c *Chooser) trailTicks() int {
	const spareTicks = 8
	return int(c.world.Ticks(world.MaxSilence+world.MaxEyeAge)) + spareTicks
}

func (c *Chooser) sphereOf(e world.Entity) sphere {
	w := c.world
	t := w.Transform.Get(e)
	s := sphere{id: w.ID(e), origin: t.Origin, speed: t.Velocity.Len()}
	if hitbox := w.Hitbox.Get(e); hitbox != nil {
		s.reach = hitbox.Shape.Reach()
	}
	return s
}

// choose lists the props that a player should predict, the nearest first. A passenger can touch nothing, and so draws
// its vehicle from the stamp, as it will be rewound.
func (c *Chooser) choose(set *predict.Set) {
	w := c.world
	list := w.PredictedProps.Get(set.Player.Entity)
	for i := range c.loose {
		c.loose[i].slackUnits = math.Inf(-1)
		c.loose[i].chosen = false
	}
	for _, m := range set.Controlled {
		if w.Alive(m.Entity) && w.Transform.Has(m.Entity) && c.space.ParentOf(m.Entity).IsZero() {
			c.weigh(list, c.sphereOf(m.Entity), touchUnits, touchSeconds)
		}
	}

	c.chosen = c.chosen[:0]
	for len(c.chosen) < world.MaxPredictedProps {
		next := c.nearest()
		if next == nil {
			return
		}
		c.chooseJoined(list, next)
	}
}

// weigh gives slack to the props within some units of a sphere, plus what the two cover in some seconds.
func (c *Chooser) weigh(list *world.PredictedProps, from sphere, units, seconds float64) {
	for i := range c.loose {
		prop := &c.loose[i]
		room := units + from.reach + prop.reach + float64((from.speed+prop.speed)*seconds)
		apart := prop.origin.Sub(from.origin)
		if prop.chosen || prop.interpolated && prop.id != from.id || apart.Dot(apart) > (room+hysteresisUnits)*(room+hysteresisUnits) {
			continue
		}
		slack := room - apart.Len()
		if entry := find(list, prop.id); entry != nil && !entry.Leaving {
			slack += hysteresisUnits
		}
		if prop.id == from.id {
			slack = math.Inf(1)
		}
		prop.slackUnits = max(prop.slackUnits, slack)
	}
}

// nearest returns the prop with the most slack that has yet to be chosen, or nil if none has any.
func (c *Chooser) nearest() (best *sphere) {
	for i := range c.loose {
		prop := &c.loose[i]
		if !prop.chosen && prop.slackUnits >= 0 && (best == nil || prop.slackUnits > best.slackUnits) {
			best = prop
		}
	}
	return best
}

func (c *Chooser) isChosen(id components.ID) bool {
	return slices.ContainsFunc(c.chosen, func(prop sphere) bool { return prop.id == id })
}

// turnEntries makes each entry fade towards where it belongs, and drops those that no stamp can name any more.
func (c *Chooser) turnEntries(set *predict.Set, list *world.PredictedProps) {
	w := c.world
	fadeTicks := w.Ticks(fadeSpan)
	for i := range list.Entries {
		entry := &list.Entries[i]
		wanted := c.isChosen(entry.ID)
		age := w.Tick() - entry.Tick
		switch {
		case entry.ID == 0:
		case set.Prop(entry.ID) == nil: // it is from before the player rejoined
			*entry = world.PredictedProp{}
		case wanted == entry.Leaving: // it turns round from the share that it has reached
			entry.Leaving = !wanted
			entry.Tick = w.Tick() - max(fadeTicks-age, 0)
		case entry.Leaving && age > fadeTicks+w.Ticks(w.MaxRewind):
			*entry = world.PredictedProp{}
		}
	}
	c.fader.remove(set, func(m *predict.Member) bool { return find(list, m.ID) == nil })
}

// addEntries lists the props that are newly chosen, and what the player has let go.
func (c *Chooser) addEntries(p Player, list *world.PredictedProps) (added bool) {
	w := c.world
	for _, prop := range c.chosen {
		if find(list, prop.id) == nil && c.enter(p.Set, list, world.PredictedProp{ID: prop.id, Tick: w.Tick()}) {
			added = true
		}
	}
	for _, id := range *p.Released {
		e, alive := w.Entity(id)
		if !alive || !w.Transform.Has(e) || !c.space.ParentOf(e).IsZero() || p.Set.Controlling(id) != nil {
			continue
		}
		// It starts in the player's own time, where it has been drawn until now.
		entry := world.PredictedProp{ID: id, Leaving: true, Tick: w.Tick()}
		if c.isChosen(id) {
			entry = world.PredictedProp{ID: id, Tick: w.Tick() - w.Ticks(fadeSpan)}
		}
		if c.enter(p.Set, list, entry) {
			added = true
		}
	}
	*p.Released = (*p.Released)[:0]
	return added
}

// enter writes an entry, if there is room. In a full list, it takes the place of the one that has been leaving longest.
func (c *Chooser) enter(set *predict.Set, list *world.PredictedProps, entry world.PredictedProp) bool {
	place := cmp.Or(find(list, entry.ID), find(list, 0))
	if place == nil {
		place = longestLeaving(list)
		if place == nil {
			return false
		}
		c.fader.remove(set, func(m *predict.Member) bool { return m.ID == place.ID })
	}
	if place.ID != entry.ID {
		e, _ := c.world.Entity(entry.ID)
		c.fader.add(set, entry.ID, e, c.trailTicks())
	}
	*place = entry
	return true
}

func longestLeaving(list *world.PredictedProps) (oldest *world.PredictedProp) {
	for i := range list.Entries {
		if entry := &list.Entries[i]; entry.Leaving && (oldest == nil || entry.Tick < oldest.Tick) {
			oldest = entry
		}
	}
	return oldest
}
