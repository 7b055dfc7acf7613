package replay

import (
	"cmp"
	"math/bits"
	"slices"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/physics"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// Recorder keeps a ring of pictures for each player of a server.
type Recorder struct {
	world    *world.World
	space    *space.Space
	commands *predict.Runner
	roster   *player.Roster
	rules    *relevancy.Rules

	ticks int64
	rings map[components.ID][]Picture // by command
	// current is the picture of the command that is running, and taking its player.
	current    *Picture
	taking     *player.Player
	candidates []candidate

	view    rewind.View
	cache   rewind.BulkCache
	scratch []uint64 // holds any component
}

// Record starts keeping a length of every player's pictures.
func Record(s *space.Space, commands *predict.Runner, roster *player.Roster, rules *relevancy.Rules, length time.Duration) *Recorder {
	w := s.World
	r := &Recorder{
		world: w, space: s, commands: commands, roster: roster, rules: rules,
		ticks: max(w.Ticks(length), 1), rings: map[components.ID][]Picture{},
	}
	for _, t := range w.Def.Schema.Types {
		r.scratch = make([]uint64, max(len(r.scratch), t.Bytes/8+1))
	}
	rules.ExpectSightings()
	commands.Began.Listen(r.takePicture)
	commands.Shots.Listen(r.takeShot)
	w.Unbound.Listen(func(id components.ID) { delete(r.rings, id) })
	return r
}

func (r *Recorder) takePicture(run *predict.Run) {
	w := r.world
	r.current = nil
	if len(run.Set.Controlled) == 0 {
		return
	}
	p := r.roster.ByID(run.Set.PlayerID())
	if r.rings[p.ID] == nil {
		r.rings[p.ID] = make([]Picture, r.ticks)
	}
	r.commands.Look(&r.view, 0)
	self := run.Set.Controlled[0]
	eye := r.view.EyeOf(&self.Trail)
	if w.Def.Cameras && !run.Bot {
		eye = command.CameraAt(eye).Near(eye)
	}

	picture := &r.rings[p.ID][run.Command.Number%r.ticks]
	*picture = Picture{
		Command: run.Command.Number, Input: append(picture.Input[:0], run.Command.Input...),
		Eye: eye, Self: self.ID, things: picture.things[:0],
	}
	r.current = picture
	r.taking = p
	for _, c := range r.rank(self.Entity, eye) {
		if len(picture.things) < maxThings-1 { // the last place is kept for what a shot hits
			r.takeThing(p, c.entity, w.ID(c.entity))
		}
	}
	picture.sortThings()
}

// candidate is an entity that a picture may hold.
type candidate struct {
	entity world.Entity
	// Those of a lower class come first: the player itself, then what any player controls, then the rest.
	class    int
	distance float64
}

// rank lists the entities that have a place. If a picture cannot hold them all, those that matter most come first.
func (r *Recorder) rank(self world.Entity, eye physics.Vec3) []candidate {
	w := r.world
	r.candidates = r.candidates[:0]
	for _, slot := range w.Slots {
		if slot.ID == 0 || !w.Alive(slot.Entity) || !w.Transform.Has(slot.Entity) {
			continue
		}
		c := candidate{entity: slot.Entity, class: 2, distance: w.Transform.Get(slot.Entity).Origin.Dist(eye)}
		if slot.Entity == self {
			c.class = 0
		} else if w.Controlled.Has(slot.Entity) {
			c.class = 1
		}
		r.candidates = append(r.candidates, c)
	}
	if len(r.candidates) >= maxThings {
		slices.SortStableFunc(r.candidates, func(a, b candidate) int { return cmp.Or(a.class-b.class, cmp.Compare(a.distance, b.distance)) })
	}
	return r.candidates
}

func (p *Picture) sortThings() {
	slices.SortFunc(p.things, func(a, b thing) int { return world.SlotOf(a.id) - world.SlotOf(b.id) })
}

// takeThing adds an entity as a player saw it, if it did. A bot sees the present.
func (r *Recorder) takeThing(p *player.Player, e world.Entity, id components.ID) {
	clock := netsync.AtTick(r.current.Command)
	pose, shown := r.space.PoseAt(e, clock)
	if p.Bot == nil {
		pose, shown = r.view.PoseOf(id, 0)
		clock = r.view.Clock(id)
	}
	if !shown {
		return
	}
	t := extend(&r.current.things)
	t.id = id
	t.pose = pose
	t.clock = clock
	t.sighting = r.rules.Sighting(p, e, id, &pose)
	t.blends = t.blends[:0]
	t.record = schema.Record{Words: t.record.Words[:0], Bulk: t.record.Bulk[:0]}

	value := unsafe.Pointer(&r.scratch[0])
	for left := shownTypes(r.world); left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		if p.Bot != nil && r.space.Component(e, index, value) || p.Bot == nil && r.view.Component(id, index, value, &r.cache) {
			t.add(&r.world.Def.Schema, index, value)
		}
	}
}

// add gives a thing a component. They come in order, so each one's words go at the end of one of the record's two lists.
func (t *thing) add(types *schema.Schema, index int, value unsafe.Pointer) {
	component := types.Types[index]
	words := &t.record.Words
	if types.Bulky()>>index&1 != 0 {
		words = &t.record.Bulk
	}
	start := len(*words)
	*words = slices.Grow(*words, len(component.Words)+1)[:start+len(component.Words)]
	_ = component.Capture(value, (*words)[start:]) // the tick reports what is out of range
	t.record.Mask |= 1 << index
	eachBlend(component, value, func(v *float64) { t.blends = append(t.blends, *v) })
}

// takeShot keeps a command's first shot that hit, or else its last.
func (r *Recorder) takeShot(shot predict.Fired) {
	if shot.Flown {
		r.takeFlight(shot.Shot)
		return
	}
	if r.current == nil || r.current.Hit != 0 {
		return
	}
	r.current.Ray = shot.Ray
	r.current.Hit = shot.Hit
	held := slices.ContainsFunc(r.current.things, func(t thing) bool { return t.id == shot.Hit })
	if e, alive := r.world.Entity(shot.Hit); alive && !held {
		r.takeThing(r.taking, e, shot.Hit)
		r.current.sortThings()
	}
	if camera, believed := r.commands.Running().BelievedCamera(); believed {
		r.current.Eye = camera
	}
}

// takeFlight keeps a missile's hit in its shooter's newest picture, which is the first that shows it.
func (r *Recorder) takeFlight(shot *predict.Shot) {
	ring := r.rings[shot.Player]
	if ring == nil || shot.Hit == 0 {
		return
	}
	last := r.roster.ByID(shot.Player).LastCommand()
	if picture := &ring[last%r.ticks]; picture.Command == last && picture.Hit == 0 {
		picture.Ray = shot.Ray
		picture.Hit = shot.Hit
	}
}
