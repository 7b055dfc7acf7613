package relevancy

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// subject is one entity, as far as it matters to who is sent it.
type subject struct {
	traits traits
	// origin is that of its tree's root, and spanUnits how far from there the rest of the tree lies.
	origin      physics.Vec3
	spanUnits   float64
	hasChildren bool
	interest    components.Interest
	// player is the one that it stands for.
	player    *player.Player
	spawnTick int64
	// Of a root that walls may hide: the radius that holds its attachments, and where it may get to.
	radiusUnits float64
	volumes     *volumes
	asCarrier   carrierRuling
}

// traits are the part of a subject whose change cannot wait for a player's next refresh.
type traits struct {
	controller, spawner components.ID
	// parent is what it is attached to or rides. root is the top of its chain of attachments, as far as that is placed.
	parent, root components.ID
	group        uint16
	teleports    uint8
	surveyed     bool
	// light is set for a missile that only its spawner is sent.
	light bool
	// placed is set if it is sent by distance, and hideable if walls may hide it too.
	placed, hideable bool
}

func (r *Rules) subject(id components.ID) *subject { return &r.survey.subjects[world.SlotOf(id)] }

func (r *Rules) addSubject(id components.ID) {
	row := world.Row(&r.survey.subjects, id)
	*row = subject{spawnTick: r.world.Tick(), volumes: row.volumes}
}

func (r *Rules) removeSubject(id components.ID) {
	r.subject(id).player = nil
	r.survey.places.Remove(uint32(id))
}

// volumes are the last few that a tree was expected to stay in, newest first.
type volumes [3]sight.Volume

// drop makes volumes, which may be nil, unfit for any more proofs.
func (v *volumes) drop() {
	if v == nil {
		return
	}
	for i := range v {
		v[i].Tick = 0
	}
}
