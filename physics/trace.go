package physics

// Layers is a set of kinds of matter. A sweep meets only what shares a layer with it.
type Layers uint16

// The layers that the engine knows.
const (
	LayerSolid  Layers = 1 << iota // blocks everything
	LayerClip                      // blocks walkers only
	LayerWater                     // any liquid that can be swum in
	LayerBody                      // entities that block walkers
	LayerTarget                    // entities that shots and missiles hit
	// LayerSeeThrough marks solid triangles that hide nothing from line of sight, such as glass or a fence.
	LayerSeeThrough
)

// LayerUser is the first of the eight bits that are free for games. Those below it are the engine's.
const LayerUser Layers = 1 << 8

// Gap is how far short of a surface a sweep stops, so that the next sweep
// starts clear of it.
const Gap = 0.125

// Sweep asks what a box meets as its origin moves in a straight line. The zero
// Box sweeps a ray, and From == To tests for overlap.
type Sweep struct {
	From, To Vec3
	Box      Box // relative to the origin
	Layers   Layers
}

// Bounds returns a box that overlaps everything that can stop s.
func (s Sweep) Bounds() Box {
	var bounds Box
	s.bound(&bounds)
	return bounds
}

func (s *Sweep) bound(b *Box) {
	b.Min.X, b.Max.X = span(s.From.X, s.To.X, s.Box.Min.X, s.Box.Max.X)
	b.Min.Y, b.Max.Y = span(s.From.Y, s.To.Y, s.Box.Min.Y, s.Box.Max.Y)
	b.Min.Z, b.Max.Z = span(s.From.Z, s.To.Z, s.Box.Min.Z, s.Box.Max.Z)
}

func span(from, to, below, above float64) (low, high float64) {
	if to < from {
		from, to = to, from
	}
	return from + below - Gap, to + above + Gap
}

// Hit is the answer to a [Sweep]. A solid that the sweep starts in and leaves
// does not stop it. Touching a solid counts as being in it.
type Hit struct {
	Fraction   float64 // of the way that was clear; 1 if all of it
	End        Vec3    // where the origin stopped
	Normal     Vec3    // of the surface met; zero if none, or if AllSolid
	StartSolid bool    // the sweep began inside something
	AllSolid   bool    // and ended inside the same thing; Fraction is 0
	Layers     Layers  // of what stopped it, or else of what it began in
	Body       uint32  // an id that a Tracer may set; 0 is the level
}

// First combines two answers to one sweep: it returns the one that stops
// sooner, or h in a tie, and remembers if either began inside something.
func (h Hit) First(other Hit) Hit {
	startSolid := h.StartSolid || other.StartSolid
	if !h.AllSolid && (other.AllSolid || other.Fraction < h.Fraction) {
		h = other
	} else if h.Layers == 0 && other.StartSolid {
		h.Layers = other.Layers
	}
	h.StartSolid = startSolid
	return h
}

// Tracer is anything that can be swept through: a [World], or a world together
// with the entities in it, their answers joined by [Hit.First].
type Tracer interface {
	Trace(Sweep) Hit
}

// TraceBox sweeps against one box, exactly as against a world that holds only
// BoxBrush(solid, s.Layers).
func TraceBox(s Sweep, solid Box) Hit {
	var c caster
	c.start(&s)
	if c.bounds.Overlaps(solid) {
		c.meet(&solid, nil, s.Layers)
	}
	return c.finish(&s)
}

// caster is a sweep in progress: a box by its centre, and the nearest hit so far.
type caster struct {
	from, to, half Vec3
	bounds         Box
	hit            Hit
	stopper        *Brush // the first that was found in the way

	// If what is swept is a sphere, or a box with axes of its own, then half only bounds it, and these describe it.
	radius     float64
	turned     bool
	turnedHalf Vec3
	axes       frame
}

func (c *caster) start(s *Sweep) {
	center := s.Box.Center()
	c.from, c.to = s.From.Add(center), s.To.Add(center)
	c.half = s.Box.halfSize()
	s.bound(&c.bounds)
	c.hit.Fraction = 1
}

// halfWithMargin covers all that can stop the sweep.
func (c *caster) halfWithMargin() Vec3 { return c.half.Add(Vec3{2 * Gap, 2 * Gap, 2 * Gap}) }

func (c *caster) finish(s *Sweep) Hit {
	c.hit.End = s.From.Lerp(s.To, c.hit.Fraction)
	return c.hit
}

// clipInterval is the interval of a sweep that lies behind all the planes seen so far.
type clipInterval struct {
	enter, leave float64
	face         int // the plane entered last; -1 while the start is behind all
	endsOutside  bool
}

// cut narrows the interval by a plane, given how far in front of it the sweep
// starts and ends. It reports false if the sweep stays in front.
func (p *clipInterval) cut(face int, start, end float64) bool {
	if start <= 0 {
		if end > 0 {
			p.endsOutside = true
			p.leave = min(p.leave, (start+Gap)/(start-end))
		}
		return true
	}

	// Rounding alone must not turn a slide along the plane into a collision.
	const roundingUnits = 1e-9
	if end >= Gap || (end > 0 && end >= start-roundingUnits) {
		return false
	}

	if at := (start - Gap) / (start - end); p.face < 0 || at > p.enter {
		p.enter = at
		p.face = face
	}
	return true
}

var boxNormals = [6]Vec3{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}}

// meet sweeps against the convex solid that is a box cut by slanted planes.
func (c *caster) meet(box *Box, slanted []Plane, layers Layers) {
	p := clipInterval{leave: 1, face: -1}
	low, high := box.Min.Sub(c.half), box.Max.Add(c.half)
	// The faces are numbered as in boxNormals.
	if !p.cut(5, c.from.Z-high.Z, c.to.Z-high.Z) || !p.cut(4, low.Z-c.from.Z, low.Z-c.to.Z) ||
		!p.cut(0, low.X-c.from.X, low.X-c.to.X) || !p.cut(1, c.from.X-high.X, c.to.X-high.X) ||
		!p.cut(2, low.Y-c.from.Y, low.Y-c.to.Y) || !p.cut(3, c.from.Y-high.Y, c.to.Y-high.Y) {
		return
	}

	for i := range slanted {
		normal := slanted[i].Normal
		dist := slanted[i].Dist + normal.abs().Dot(c.half)
		if !p.cut(len(boxNormals)+i, normal.Dot(c.from)-dist, normal.Dot(c.to)-dist) {
			return
		}
	}

	if !c.enter(&p, layers) {
		return
	}
	if p.face < len(boxNormals) {
		c.hit.Normal = boxNormals[p.face]
	} else {
		c.hit.Normal = slanted[p.face-len(boxNormals)].Normal
	}
}

// enter records the interval inside a whole solid, and reports whether the sweep now stops at that solid's face.
func (c *caster) enter(p *clipInterval, layers Layers) bool {
	if p.face < 0 {
		c.startInside(layers, !p.endsOutside)
		return false
	}

	at := max(p.enter, 0)
	stops := at < p.leave && at < c.hit.Fraction
	if stops {
		c.hit.Fraction = at
		c.hit.Layers = layers
	}
	return stops
}

func (c *caster) startInside(layers Layers, endsInside bool) {
	if endsInside {
		c.hit = Hit{StartSolid: true, AllSolid: true, Layers: layers}
		return
	}
	c.hit.StartSolid = true
	if c.hit.Fraction == 1 {
		c.hit.Layers = layers
	}
}
