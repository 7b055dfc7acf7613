package replay

import (
	"math/bits"
	"slices"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
)

// Recorder keeps a ring of pictures for each player of a server.
type Recorder struct {
	*server.Server
	ticks   int64
	rings   map[components.ID][]Picture // by command
	current *Picture
	view    rewind.View
	decoded rewind.Decoded
	scratch []uint64 // holds any component
}

// Record starts keeping a length of every player's pictures.
func Record(s *server.Server, length time.Duration) *Recorder {
	r := &Recorder{Server: s, ticks: max(s.Ticks(length), 1), rings: map[components.ID][]Picture{}}
	for _, t := range s.Def.Schema.Types {
		r.scratch = make([]uint64, max(len(r.scratch), t.Bytes/8+1))
	}
	s.Commands.Began.Listen(r.takePicture)
	s.Commands.Shots.Listen(r.takeShot)
	s.Unbound.Listen(func(id components.ID) { delete(r.rings, id) })
	return r
}

func (r *Recorder) takePicture(run *predict.Run) {
	p := r.PlayerByID(run.Pilot.ID)
	r.current = nil
	if len(p.Driven) == 0 {
		return
	}
	if r.rings[p.ID] == nil {
		r.rings[p.ID] = make([]Picture, r.ticks)
	}
	picture := &r.rings[p.ID][run.Command.Number%r.ticks]
	r.Commands.Look(&r.view)
	*picture = Picture{
		Command: run.Command.Number, Input: append(picture.Input[:0], run.Command.Input...),
		Eye: r.view.EyeOf(&p.Driven[0].Trail), Self: p.Driven[0].ID, things: picture.things[:0],
	}
	r.current = picture
	if r.Def.Cameras && !run.Instant {
		picture.Eye = command.CameraAt(picture.Eye).Near(picture.Eye)
	}
	for _, slot := range r.Slots {
		if slot.ID != 0 && len(picture.things) < maxThings && r.Alive(slot.Entity) && r.Transform.Has(slot.Entity) {
			r.takeThing(p, slot.Entity, slot.ID)
		}
	}
}

// takeThing adds an entity as a player saw it, if it did. A bot sees the present.
func (r *Recorder) takeThing(p *server.Player, e world.Entity, id components.ID) {
	isBot := p.Sender == nil
	now := r.Space.Now()
	pose, shown := now.Pose(e)
	clock := now.Clock(e)
	if !isBot {
		pose, shown = r.view.PoseOf(id, 0)
		clock = r.view.Clock(id)
	}
	if !shown {
		return
	}
	t := extend(&r.current.things)
	subject := r.Subject(id)
	t.id = id
	t.pose = pose
	t.clock = clock
	t.blends = t.blends[:0]
	t.sent = isBot || p.Sender.Shows(uint32(id))
	t.controller = subject.Controller
	t.group = subject.Group
	t.radiusUnits = 0
	if subject.Hideable {
		t.radiusUnits = max(r.Space.Reach(e, pose.Shape), subject.RadiusUnits, 1)
	}
	// Components come in order, so each one's words go at the end of one of the record's two lists.
	types := &r.Def.Schema
	value := unsafe.Pointer(&r.scratch[0])
	record := &t.record
	record.Mask = 0
	record.Words = record.Words[:0]
	record.Bulk = record.Bulk[:0]
	for left := shownTypes(types); left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		if isBot && !now.Component(e, index, value) || !isBot && !r.view.Component(id, index, value, &r.decoded) {
			continue
		}
		words := &record.Words
		count := len(types.Types[index].Words)
		record.Mask |= 1 << index
		if types.Bulky()>>index&1 != 0 {
			words = &record.Bulk
		}
		*words = slices.Grow(*words, count+1)[:len(*words)+count]
		_ = types.Types[index].Capture(value, (*words)[len(*words)-count:]) // the tick reports what is out of range
		eachBlend(types.Types[index], value, func(v *float64) { t.blends = append(t.blends, *v) })
	}
}

// takeShot keeps a command's first shot that hit, or else its last.
func (r *Recorder) takeShot(shot *predict.Shot) {
	if r.current == nil || r.current.Hit != 0 {
		return
	}
	r.current.Ray = shot.Ray
	r.current.Hit = shot.Hit
	if camera, told := r.Commands.Run.ToldCamera(); told {
		r.current.Eye = camera
	}
}
