// Package relevancy decides who is sent what: each entity, each event, and each thing in a replay.
//
// Once a tick, [Rules.Survey] notes all that matters about each entity. [Rules.Update] then goes through the rules for
// one player, in decide.go, and tells that player's sender what to show and hide. It reads only the survey, so several
// cores can serve players at once.
package relevancy

import (
	"sync"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/trust"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// Config is a game's part in the rules. Either function may be nil.
type Config struct {
	ViewDistance      float64
	LineOfSight       bool
	CameraReach       float64
	Visible           func(*player.Player, world.Entity) bool
	ThroughWalls      func(*player.Player, world.Entity) bool
	GroupThroughWalls bool
}

// Parts are what the rules read.
type Parts struct {
	Space    *space.Space
	Walkers  *walk.Walkers
	Props    *prop.Props
	Entities *entities.Table
	Roster   *player.Roster
	Judge    *trust.Judge
}

// Rules holds the relevancy of one server.
type Rules struct {
	config  Config
	world   *world.World
	space   *space.Space
	walkers *walk.Walkers
	props   *prop.Props
	store   *snapshot.Store
	roster  *player.Roster
	judge   *trust.Judge

	survey  survey
	doors   doors
	scene   sight.Scene
	viewers *player.Table[viewer]
	scratch []scratch // by worker
	// sightings is set if replays need the survey, even while no client does.
	sightings bool
	// filling guards the subjects' volumes, which workers fill when they first need them.
	filling sync.Mutex
}

// scratch is one core's working memory.
type scratch struct {
	nearby []uint32
	// decided holds, by slot, what was decided about a parent in this worker's turn with one player.
	decided []decided
	turn    uint64
	// tellingMissiles lists those that a player is to be sent, but whose paths lead back to a shooter that it is not.
	tellingMissiles []components.ID
}

// New returns the rules of a server that has no entities yet, for so many workers.
func New(config Config, parts Parts, workers int) *Rules {
	w := parts.Space.World
	r := &Rules{
		config: config, world: w, space: parts.Space, walkers: parts.Walkers, props: parts.Props, store: parts.Entities.Store(),
		roster: parts.Roster, judge: parts.Judge, viewers: player.NewTable[viewer](parts.Roster), scratch: make([]scratch, workers),
	}
	r.survey.init(w, config.ViewDistance)
	r.doors.init(parts.Space)

	parts.Entities.Made.Listen(r.addSubject)
	w.Unbound.Listen(r.removeSubject)
	r.roster.Added.Listen(r.addViewer)
	r.roster.WentAway.Listen(func(p *player.Player) { r.Reconsider(p.ID) })
	r.roster.ControlChanged.Listen(r.Refresh)
	return r
}

// AsksGame reports whether Update runs the game's own code, and so must stay on the game's goroutine.
func (r *Rules) AsksGame() bool { return r.config.Visible != nil || r.config.ThroughWalls != nil }

// Reconsider makes every player's view take an entity in afresh in this tick.
func (r *Rules) Reconsider(id components.ID) { r.subject(id).traits.surveyed = false }

// Refresh makes a player's whole view be worked out afresh in this tick.
func (r *Rules) Refresh(p *player.Player) { r.viewers.Of(p).stale = true }

// CutTellingPaths starts the path of each missile that a player is waiting for further along, so that it says nothing
// of its shooter.
func (r *Rules) CutTellingPaths() {
	for i := range r.scratch {
		listed := &r.scratch[i].tellingMissiles
		for _, id := range *listed {
			e, alive := r.world.Entity(id)
			if !alive || !r.world.Missile.Has(e) {
				continue
			}
			r.Reconsider(id)
			if missile.LeadsToShooter(r.world, e, refreshPeriod) {
				missile.CutPath(r.world, e)
			}
		}
		*listed = (*listed)[:0]
	}
}
