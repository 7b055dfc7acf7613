package tick

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A player predicts the props within touchUnits of what it controls, plus what the two cover in touchSeconds: time
	// for a round trip and the fade.
	touchUnits, touchSeconds = 320, 0.75
	// It also predicts those that could run into these before it hears of that.
	neighbourUnits, neighbourSeconds = 128, 0.4
	// One that it predicts already may be this much further, so that none goes to and fro.
	loyaltyUnits = 96
)

// nearProp is a prop, or something that a player controls, as a sphere that moves.
type nearProp struct {
	id           components.ID
	origin       physics.Vec3
	reach, speed float64
	// slackUnits is how much further from the player it could be, and still be predicted.
	slackUnits float64
	listed     bool
}

type sharing struct {
	*server.Server
	props, chosen []nearProp
	foreseenTick  []int64 // by slot: the last at which someone predicted it
}

// ShareProps chooses who predicts each prop, and leaves it in the state that they are sent.
func ShareProps(s *server.Server) func() {
	v := &sharing{Server: s}
	props := s.With(s.Identity.ID, s.Transform.ID, s.Prop.ID)
	var found []world.Entity
	return func() {
		found = s.Collect(props, found)
		v.props = v.props[:0]
		for _, e := range found {
			id := s.ID(e)
			s.Props.Settle(e, id)
			s.Snap(e, id, schema.Every&^(1<<world.PublishedIndex))
			if s.Space.ParentOf(e).IsZero() && !space.OnPath(s.Trajectory.Get(e)) {
				v.props = append(v.props, v.sphereOf(e))
			}
		}
		for _, p := range s.Players {
			if p.Conn == nil {
				p.Released = p.Released[:0]
			} else if len(found)+len(p.Released)+len(p.Foreseen) > 0 {
				v.serve(p)
			}
		}
		for _, e := range found {
			if *world.Row(&v.foreseenTick, s.ID(e)) == s.Tick() {
				exact := world.ExactOf(s.Transform.Get(e))
				*s.Exact.Ensure(e) = exact
			} else {
				s.Exact.Remove(e)
			}
		}
	}
}

func (v *sharing) sphereOf(e world.Entity) nearProp {
	t := v.Transform.Get(e)
	sphere := nearProp{id: v.ID(e), origin: t.Origin, speed: t.Velocity.Len()}
	if hitbox := v.Hitbox.Get(e); hitbox != nil {
		sphere.reach = hitbox.Shape.Reach()
	}
	return sphere
}

// trailTicks covers the eye of the latest command that the server waits for.
func (v *sharing) trailTicks() int { return int(v.Ticks(world.MaxSilence+world.MaxEyeAge)) + 8 }

func (v *sharing) serve(p *server.Player) {
	for _, m := range p.Driven {
		if v.Alive(m.Entity) && v.Prop.Has(m.Entity) {
			m.Reserve(v.trailTicks())
		}
	}
	// The list changes only in the ticks that are sent, so that a fade starts just where a view first shows it.
	if v.Tick()%v.IntervalTicks() == 0 {
		v.choose(p)
		v.relist(p, v.Foresight.Ensure(p.Entity))
	}
	for _, m := range p.Foreseen {
		*world.Row(&v.foreseenTick, m.ID) = v.Tick()
	}
	v.Commands.MarkStep(&p.Pilot, v.Tick(), p.Inbox.Last.Number == v.Tick())
}

// choose lists the props that a player should predict, the nearest first. A passenger can touch nothing, and so draws
// its vehicle from the stamp, as it will be rewound.
func (v *sharing) choose(p *server.Player) {
	v.chosen = v.chosen[:0]
	list := v.Foresight.Get(p.Entity)
	for i := range v.props {
		prop := &v.props[i]
		prop.slackUnits = math.Inf(-1)
		prop.listed = false
	}
	weigh := func(from nearProp, units, seconds float64) {
		for i := range v.props {
			prop := &v.props[i]
			room := units + from.reach + prop.reach + float64((from.speed+prop.speed)*seconds)
			if apart := prop.origin.Sub(from.origin); !prop.listed && apart.Dot(apart) <= (room+loyaltyUnits)*(room+loyaltyUnits) {
				slack := room - apart.Len()
				if list != nil && list.Find(prop.id) != nil && !list.Find(prop.id).Leaving {
					slack += loyaltyUnits
				}
				if prop.id == from.id {
					slack = math.Inf(1)
				}
				prop.slackUnits = max(prop.slackUnits, slack)
			}
		}
	}
	for _, m := range p.Driven {
		if v.Alive(m.Entity) && v.Transform.Has(m.Entity) && v.Space.ParentOf(m.Entity).IsZero() {
			weigh(v.sphereOf(m.Entity), touchUnits, touchSeconds)
		}
	}
	for len(v.chosen) < world.MaxForeseen {
		var next *nearProp
		for i := range v.props {
			if prop := &v.props[i]; !prop.listed && prop.slackUnits >= 0 && (next == nil || prop.slackUnits > next.slackUnits) {
				next = prop
			}
		}
		if next == nil {
			return
		}
		next.listed = true
		v.chosen = append(v.chosen, *next)
		weigh(*next, neighbourUnits, neighbourSeconds)
	}
}

// relist turns each entry towards where it belongs, adds the new, and drops those that no stamp can name any more.
func (v *sharing) relist(p *server.Player, list *world.Foresight) {
	tick := v.Tick()
	fade := v.Ticks(world.ForesightFade)
	for i := range list.Entries {
		entry := &list.Entries[i]
		wanted := slices.ContainsFunc(v.chosen, func(prop nearProp) bool { return prop.id == entry.ID })
		switch {
		case entry.ID == 0:
		case p.Foreseeing(entry.ID) == nil: // it is from before the player rejoined
			*entry = world.Foreseen{}
		case wanted == entry.Leaving:
			entry.Leaving = !wanted
			entry.Tick = tick - max(fade-(tick-entry.Tick), 0)
		case entry.Leaving && tick-entry.Tick > fade+v.Ticks(v.MaxRewind):
			*entry = world.Foreseen{}
		}
	}
	v.Commands.Forget(&p.Pilot, func(m *predict.Member) bool { return list.Find(m.ID) == nil })
	for _, prop := range v.chosen {
		if list.Find(prop.id) == nil {
			v.enter(p, list, world.Foreseen{ID: prop.id, Tick: tick})
		}
	}
	for _, id := range p.Released {
		if e, alive := v.Entity(id); alive && v.Transform.Has(e) && v.Space.ParentOf(e).IsZero() && p.Driving(id) == nil {
			wanted := slices.ContainsFunc(v.chosen, func(prop nearProp) bool { return prop.id == id })
			entry := world.Foreseen{ID: id, Leaving: true, Tick: tick}
			if wanted {
				entry = world.Foreseen{ID: id, Tick: tick - fade}
			}
			v.enter(p, list, entry)
		}
	}
	p.Released = p.Released[:0]
}

// enter writes an entry. In a full list, it takes the place of the one that has been leaving longest.
func (v *sharing) enter(p *server.Player, list *world.Foresight, entry world.Foreseen) {
	place := cmp.Or(list.Find(entry.ID), list.Find(0))
	if place == nil {
		for i := range list.Entries {
			if old := &list.Entries[i]; old.Leaving && (place == nil || old.Tick < place.Tick) {
				place = old
			}
		}
		if place == nil {
			return
		}
		v.Commands.Forget(&p.Pilot, func(m *predict.Member) bool { return m.ID == place.ID })
	}
	if place.ID != entry.ID {
		e, _ := v.Entity(entry.ID)
		v.Commands.Foresee(&p.Pilot, entry.ID, e, v.trailTicks())
	}
	*place = entry
	p.Refresh = true
}
