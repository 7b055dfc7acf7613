package snapshot

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/pose"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// A delta of an entity that has a published pose at both ends starts with that, in its own code. The schema's follows
// only if something else has changed.

// poseWords is how many of a published pose's words package pose codes. The rest seldom change.
const poseWords = int(unsafe.Sizeof(pose.Words{}) / 4)

var errBadPose = errors.New("a delta leaves out its pose")

func (f *Format) posed(base *schema.Record, class schema.Class) bool {
	s := f.Schema
	return s.Pose != s.Course && base.Has(s.Pose) && s.Visible(class)>>s.Pose&1 != 0
}

// poseOf reads a record's pose and course, and returns the rest of its published pose.
func (f *Format) poseOf(record *schema.Record, state *pose.State) (rest []int32) {
	words := f.Schema.Part(record, f.Schema.Pose)
	state.Words = *(*pose.Words)(unsafe.Pointer(&words[0]))
	state.Course = pose.Course{}
	if record.Has(f.Schema.Course) {
		state.Course = *(*pose.Course)(unsafe.Pointer(&f.Schema.Part(record, f.Schema.Course)[0]))
	}
	return words[poseWords:]
}

func (f *Format) span(tick, ticks int64) pose.Span {
	if ticks < 0 || ticks > int64(f.TickRate) {
		ticks = 0
	}
	return pose.Span{Tick: tick, Ticks: ticks, TickRate: f.TickRate}
}

// unchangedBits is the delta of an entity that is still: the same components, and an empty list of fields.
var unchangedBits = codedBits{head: schema.UnchangedCode, span: bitio.Span{Len: schema.UnchangedBits}}

// isStill reports whether an entity is as a class saw it at a tick, and has no pose or rate that would be taken to move.
func (s *Store) isStill(slot uint16, class schema.Class, tick int64) bool {
	h := &s.heads[slot]
	moving := s.Schema.Extrapolated() | 1<<s.Schema.Pose
	return h.changed[class] <= tick && h.mask&s.Schema.Visible(class)&moving == 0
}

// writeDelta codes a record against a baseline, which may be empty. The components in same are equal in both.
func (c *Encoder) writeDelta(base, record *schema.Record, class schema.Class, ticks int64, same uint64) {
	f := &c.store.Format
	s := c.store.Schema
	w := &c.deltas
	if !f.posed(base, class) {
		c.coder.Write(w, base, record, class, f.elapsedSeconds(ticks), same, 0)
		return
	}
	var from, to pose.State
	rest := f.poseOf(base, &from)
	plain := !record.Has(s.Pose) || !slices.Equal(rest, f.poseOf(record, &to))
	if plain {
		to = from
	}
	apart := uint64(1)<<s.Pose | 1<<s.Course
	changed, _ := s.Changes(base, record, ^same&^apart&s.Visible(class))
	more := plain || changed.Has(class)
	f.span(c.store.tick, ticks).Write(w, &from, &to, more)
	if !more {
		return
	}
	if w.Bool(plain) {
		apart = 0
	}
	c.coder.Write(w, base, record, class, f.elapsedSeconds(ticks), same, apart)
}

// readDelta decodes what writeDelta wrote into the receiver's scratch record.
func (c *Receiver) readDelta(r *bitio.Reader, base *schema.Record, class schema.Class, tick, ticks int64) {
	s := c.Schema
	record := &c.scratch
	if !c.posed(base, class) {
		s.Read(r, base, record, class, c.elapsedSeconds(ticks), 0)
		return
	}
	var from, to pose.State
	c.poseOf(base, &from)
	start := r.Position()
	more := c.span(tick, ticks).Read(r, &from, &to)
	if counts := s.Types[s.Pose].FieldBits; counts != nil {
		counts[1] += int64(r.Position() - start) // all of it counts as the origin's
	}
	switch {
	case !more:
		record.CopyFrom(base)
	case r.Bool():
		s.Read(r, base, record, class, c.elapsedSeconds(ticks), 0)
		return
	default:
		s.Read(r, base, record, class, c.elapsedSeconds(ticks), 1<<s.Pose|1<<s.Course)
	}
	words := s.Part(record, s.Pose)
	if words == nil {
		r.Fail(errBadPose)
		return
	}
	copy(words, s.Part(base, s.Pose))
	*(*pose.Words)(unsafe.Pointer(&words[0])) = to.Words
	if course := s.Part(record, s.Course); course != nil {
		*(*pose.Course)(unsafe.Pointer(&course[0])) = to.Course
	}
}
