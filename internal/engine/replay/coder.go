package replay

import (
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

var errDamaged = errors.New("a replay is too large, or holds a number that cannot be drawn")

// maxMagnitude is beyond any place, speed or angle.
const maxMagnitude = 1e12

// coder codes each picture against the one before, and each thing against its last state. Floats go whole.
type coder struct {
	schema.Coder
	input  *schema.Type
	last   Picture
	things map[components.ID]*thing
}

func newCoder(def *world.Definition) *coder {
	c := &coder{input: def.Input, last: Picture{Input: make([]int32, len(def.Input.Words))}, things: map[components.ID]*thing{}}
	c.Schema = &def.Schema
	return c
}

func (c *coder) before(id components.ID) *thing {
	if t := c.things[id]; t != nil {
		return t
	}
	return &thing{}
}

func floatsOf(vectors ...*physics.Vec3) (all []*float64) {
	for _, v := range vectors {
		all = append(all, &v.X, &v.Y, &v.Z)
	}
	return all
}

func (p *Picture) floats() []*float64 {
	return append(floatsOf(&p.Eye, &p.Ray.From, &p.Ray.Dir), &p.Ray.Length)
}

func (t *thing) floats() []*float64 {
	p := &t.pose
	all := append(floatsOf(&p.Origin, &p.Velocity, &p.Shape.A, &p.Shape.B), &p.Angles.Pitch, &p.Angles.Yaw, &p.Angles.Roll, &p.Shape.Radius)
	for i := range t.blends {
		all = append(all, &t.blends[i])
	}
	return all
}

func writeFloats(w *bitio.Writer, was, now []*float64) {
	for i, v := range now {
		if w.Bool(i >= len(was) || *v != *was[i]) {
			w.Bits(math.Float64bits(*v)>>32, 32)
			w.Bits(math.Float64bits(*v)&math.MaxUint32, 32)
		}
	}
}

func readFloats(r *bitio.Reader, was, now []*float64) {
	for i, v := range now {
		if r.Bool() {
			*v = math.Float64frombits(r.Bits(32)<<32 | r.Bits(32))
		} else if i < len(was) {
			*v = *was[i]
		}
		if !(math.Abs(*v) <= maxMagnitude) {
			r.Fail(errDamaged)
		}
	}
}

func (c *coder) write(w *bitio.Writer, p *Picture) {
	w.Int(p.Command-c.last.Command, 1)
	c.input.Write(w, c.last.Input, p.Input)
	writeFloats(w, c.last.floats(), p.floats())
	w.Uint(uint64(p.Self), 8)
	w.Uint(uint64(p.Hit), 0)
	w.Uint(uint64(len(p.things)), 3)
	for i := range p.things {
		t := &p.things[i]
		was := c.before(t.id)
		w.Uint(uint64(t.id), 8)
		w.Int(int64(t.clock-was.clock), 8)
		w.Uint(uint64(t.pose.Shape.Kind), 1)
		w.Uint(uint64(t.pose.Life), 0)
		w.Uint(uint64(t.pose.Teleports), 0)
		w.Uint(uint64(len(t.blends)), 3)
		writeFloats(w, was.floats(), t.floats())
		c.Write(w, &was.record, &t.record, schema.Stranger, 0, 0, 0)
		c.things[t.id] = t
	}
	c.last = *p
}

func (c *coder) read(r *bitio.Reader) (p Picture) {
	p.Command = c.last.Command + r.Int(1)
	p.Input = make([]int32, len(c.input.Words))
	c.input.Read(r, c.last.Input, p.Input)
	readFloats(r, c.last.floats(), p.floats())
	p.Self = components.ID(r.Bounded(8, math.MaxUint32))
	p.Hit = components.ID(r.Bounded(0, math.MaxUint32))
	p.things = make([]thing, r.Bounded(3, maxThings))
	for i := range p.things {
		t := &p.things[i]
		t.id = components.ID(r.Bounded(8, math.MaxUint32))
		if world.SlotOf(t.id) == 0 {
			r.Fail(errDamaged)
		}
		was := c.before(t.id)
		t.clock = was.clock + netsync.Time(r.Int(8))
		t.pose.Shape.Kind = physics.ShapeKind(r.Bounded(1, maxShapeKind))
		t.pose.Life = uint8(r.Bounded(0, math.MaxUint8))
		t.pose.Teleports = uint8(r.Bounded(0, math.MaxUint8))
		t.blends = make([]float64, r.Bounded(3, 4*schema.MaxWords))
		readFloats(r, was.floats(), t.floats())
		c.Read(r, &was.record, &t.record, schema.Stranger, 0, 0)
		c.things[t.id] = t
	}
	c.last = p
	return p
}

const maxShapeKind = int64(max(physics.ShapeBox, physics.ShapeOrientedBox, physics.ShapeSphere, physics.ShapeCapsule))

// maxWords bounds what a few bytes can make a client allocate.
const maxWords = 16 << 20

// decode returns a replay's pictures, oldest first.
func decode(def *world.Definition, data []byte) (pictures []Picture, err error) {
	r := bitio.NewReader(data)
	c := newCoder(def)
	words := 0
	for r.Bool() && r.Err() == nil {
		pictures = append(pictures, c.read(&r))
		for _, t := range c.last.things {
			words += len(t.record.Words) + len(t.record.Bulk) + 2*len(t.blends)
		}
		if len(pictures) > maxPictures || words > maxWords {
			return nil, errDamaged
		}
	}
	slices.Reverse(pictures)
	return pictures, r.Err()
}
