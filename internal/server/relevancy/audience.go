package relevancy

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/physics"
)

// eventUnits is how far from its point an event is taken to show.
const eventUnits = 48

// AudienceKind says how an Audience is read.
type AudienceKind uint8

// The kinds of audience.
const (
	ToEveryone AudienceKind = iota
	ToPlayer                // ID
	ToGroup                 // Group
	ToWatchers              // those who are sent the entity ID
	ToNearby                // those who could see Point
)

// Audience is who is sent an event.
type Audience struct {
	Kind  AudienceKind
	Group uint16
	ID    components.ID
	Point physics.Vec3

	volume *sight.Volume // about Point, once Locate has looked
}

// NeedsVolume reports whether an audience must be located before anyone is asked about.
func (r *Rules) NeedsVolume(to *Audience) bool { return to.Kind == ToNearby && r.config.LineOfSight }

// Locate works out the room about an audience's point, in storage that the caller keeps for this tick.
func (r *Rules) Locate(to *Audience, storage *sight.Volume) {
	storage.Fill(&r.scene, &sight.Reach{From: to.Point, Stopped: physics.Box{}.Grow(eventUnits)}, r.world.Tick())
	to.volume = storage
}

// Hears reports whether a client is in an audience, by its view of this tick.
func (r *Rules) Hears(p *player.Player, to *Audience) bool {
	switch to.Kind {
	case ToPlayer:
		return p.ID == to.ID
	case ToGroup:
		return r.inGroup(p, to.Group)
	case ToWatchers:
		return p.Link.Sender().Shows(uint32(to.ID))
	case ToNearby:
		v := r.viewers.Of(p)
		usesSight := v.usesSight() && p.Link.Ready()
		return r.inRange(v, to.Point, 0) && (!usesSight || !v.sight.Hidden(&r.scene, to.volume))
	default:
		return true
	}
}
