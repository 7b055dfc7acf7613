package level

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// A bake's cost is bounded by its samples, not by a clock, so that a map always
// looks the same. Samples spread out until they fit the budget. A map with too
// many faces for that is lit at its vertices, with no shadows.
const (
	sampleBudget                   = 260_000
	maxTracedFaces                 = 60_000
	finestSpacing, coarsestSpacing = 8, 4096
)

// A sample is taken this far off its face, and off a wall that stopped it.
const faceLiftUnits, wallLiftUnits = 0.75, 0.5

// edgeOffsets are where extra samples are taken at the edge of a shadow, in steps of the grid.
var edgeOffsets = [...][2]float32{
	{0.7, 0.2}, {-0.2, 0.7}, {-0.7, -0.2}, {0.2, -0.7},
	{0.3, 0.4}, {-0.4, 0.3}, {-0.3, -0.4}, {0.4, -0.3},
}

// chart is a flat piece seen along its nearest axis. Its samples lie on the
// world's grid, so neighbouring faces agree where they meet.
type chart struct {
	u, v, w   int
	normal    physics.Vec3
	origin    mgl32.Vec3
	n         mgl32.Vec3
	low, high mgl32.Vec2
}

func newChart(p *piece) chart {
	c := chart{origin: p.vertices[0].Position, n: p.vertices[0].Normal.Normalize()}
	c.normal = vec(c.n)
	c.u, c.v, c.w = planeAxes(c.n)
	low, high := bounds(p.vertices, p.indices)
	c.low, c.high = mgl32.Vec2{low[c.u], low[c.v]}, mgl32.Vec2{high[c.u], high[c.v]}
	return c
}

// point returns a spot just above the plane.
func (c *chart) point(x, y float32) physics.Vec3 {
	var p mgl32.Vec3
	p[c.u], p[c.v] = x, y
	p[c.w] = c.origin[c.w] - (c.n[c.u]*(x-c.origin[c.u])+c.n[c.v]*(y-c.origin[c.v]))/c.n[c.w]
	return vec(p).AddScaled(c.normal, faceLiftUnits)
}

// spot returns where to take a sample, or false if that is inside a wall. One
// beyond the face's bounds stops at the first wall, so light does not leak through.
func (l *lighting) spot(c *chart, x, y float32) (physics.Vec3, bool) {
	inside := func(x, low, high float32) float32 {
		margin := min(1, (high-low)/2)
		return max(low+margin, min(x, high-margin))
	}
	from := c.point(inside(x, c.low[0], c.high[0]), inside(y, c.low[1], c.high[1]))
	hit := l.trace(from, c.point(x, y))
	return hit.End.AddScaled(hit.Normal, wallLiftUnits), !hit.StartSolid
}

// cover returns the points of a grid that surround the face.
func (c *chart) cover(spacing float32) image.Rectangle {
	return image.Rect(floor(c.low[0]/spacing), floor(c.low[1]/spacing), 1-floor(-c.high[0]/spacing), 1-floor(-c.high[1]/spacing))
}

func bake(m *maps.Map, sky Sky, pieces []*piece) {
	var todo []*piece
	for _, p := range pieces {
		if p.bake {
			todo = append(todo, p)
		}
	}
	if len(todo) == 0 {
		return
	}

	l := newLighting(m, sky, pieces)
	spacing, fits := chooseSpacing(todo)
	if !fits {
		const unshadowedShare = 0.7 // of the sky's light, as nothing will block it
		l.world = nil
		l.lamps = nil
		l.skylight = l.skylight.Mul(unshadowedShare)
	}

	inParallel(len(todo), func(i int) {
		if p := todo[i]; p.flat && fits {
			l.bakeFace(p, spacing)
		} else {
			l.bakeVertices(p)
		}
	})
}

func chooseSpacing(pieces []*piece) (spacing float32, fits bool) {
	if len(pieces) > maxTracedFaces {
		return 0, false
	}

	var charts []chart
	vertices := 0
	for _, p := range pieces {
		if p.flat {
			charts = append(charts, newChart(p))
		} else {
			vertices += len(p.vertices)
		}
	}
	// Each face has four samples at any spacing, so many faces earn a larger budget.
	budget := min(sampleBudget+6*len(charts)+vertices, 4*sampleBudget)
	for spacing = finestSpacing; spacing <= coarsestSpacing; spacing += max(4, float32(floor(spacing/32)*8)) {
		samples := vertices
		longest := 0
		for i := range charts {
			size := charts[i].cover(spacing).Size()
			samples += size.X * size.Y
			longest = max(longest, size.X, size.Y)
		}
		if samples <= budget && longest <= MaxLightmapSide/4 {
			return spacing, true
		}
	}
	return 0, false
}

func (l *lighting) bakeVertices(p *piece) {
	const (
		liftUnits   = 6
		inwardShare = 0.01 // of the way to the piece's middle, to get clear of its neighbours
		ambientRays = 12
	)
	low, high := bounds(p.vertices, p.indices)
	lamps := near(l.lamps, physics.Box{Min: vec(low), Max: vec(high)}, maxNearbyLamps)
	for i := range p.vertices {
		v := &p.vertices[i]
		normal := vec(v.Normal).Normalize()
		at := vec(v.Position).AddScaled(normal, liftUnits).Lerp(vec(low.Add(high).Mul(0.5)), inwardShare)
		light := l.indoor
		if !l.buried(at) {
			light = l.direct(at, normal, lamps).Add(l.ambient(at, fan(normal, ambientRays)))
		}
		v.Light = stored(light)
	}
}

func (l *lighting) bakeFace(p *piece, spacing float32) {
	const (
		ambientRays = 28
		// Corners are darkened by four short rays, which rise and reach this far.
		feelerLiftUnits, leastFeelerUnits = 14, 44
	)
	c := newChart(p)
	cover := c.cover(spacing)

	// Light from all around changes slowly, so it is sampled more thinly.
	const thinning = 5
	rays := fan(c.normal, ambientRays)
	ambient := newField(c.cover(spacing * thinning))
	for i, at := range ambient.points(ambient.area) {
		if spot, ok := l.spot(&c, float32(at.X)*spacing*thinning, float32(at.Y)*spacing*thinning); ok {
			ambient.set(i, l.ambient(spot, rays))
		}
	}
	ambient.spread(l.indoor)

	light, spots := l.directField(&c, cover, spacing)
	_, x, y := physics.AnglesOf(c.normal).Axes()
	lift := c.normal.Scale(feelerLiftUnits)
	reach := math.Max(leastFeelerUnits, 2*float64(spacing))
	feelers := [4]physics.Vec3{
		lift.AddScaled(x, reach), lift.AddScaled(x, -reach),
		lift.AddScaled(y, reach), lift.AddScaled(y, -reach),
	}

	for i, at := range light.points(cover) {
		if light.known[i] {
			open := l.openness(spots[i], &feelers)
			around := ambient.between(float32(at.X)/thinning, float32(at.Y)/thinning)
			light.values[i] = light.values[i].Mul(0.4 + 0.6*open).Add(around.Mul(open))
		}
	}
	light.spread(l.indoor)

	p.lightmap = image.NewRGBA(image.Rectangle{Max: cover.Size()})
	for i, value := range light.values {
		setLuxel(p.lightmap.Pix[4*i:], stored(value))
	}
	for i := range p.vertices {
		v := &p.vertices[i]
		v.LightUV = mgl32.Vec2{
			(v.Position[c.u]/spacing - float32(cover.Min.X) + 0.5) / float32(cover.Dx()),
			(v.Position[c.v]/spacing - float32(cover.Min.Y) + 0.5) / float32(cover.Dy()),
		}
	}
}

// directField samples the sun and lamps, and again more finely at the edges of
// shadows. It also returns where each sample was taken.
func (l *lighting) directField(c *chart, cover image.Rectangle, spacing float32) (*field, []physics.Vec3) {
	const tileSide = 8
	point := func(at image.Point) physics.Vec3 { return c.point(float32(at.X)*spacing, float32(at.Y)*spacing) }
	find := func(at image.Point, dx, dy float32) (physics.Vec3, bool) {
		return l.spot(c, (float32(at.X)+dx)*spacing, (float32(at.Y)+dy)*spacing)
	}
	box := func(r image.Rectangle) physics.Box {
		b := physics.Box{Min: point(r.Min), Max: point(r.Min)}
		for _, corner := range [3]image.Point{r.Max, {r.Min.X, r.Max.Y}, {r.Max.X, r.Min.Y}} {
			b = b.Union(physics.Box{Min: point(corner), Max: point(corner)})
		}
		return b
	}
	type tile struct {
		area  image.Rectangle
		lamps []lamp
	}
	var tiles []tile
	lamps := near(l.lamps, box(cover), maxLamps)
	for y := cover.Min.Y; y < cover.Max.Y; y += tileSide {
		for x := cover.Min.X; x < cover.Max.X; x += tileSide {
			area := image.Rect(x, y, x+tileSide, y+tileSide).Intersect(cover)
			tiles = append(tiles, tile{area, near(lamps, box(area), maxNearbyLamps)})
		}
	}

	rough, fine := newField(cover), newField(cover)
	spots := make([]physics.Vec3, len(rough.values))
	for _, t := range tiles {
		for i, at := range rough.points(t.area) {
			if spot, ok := find(at, 0, 0); ok {
				spots[i] = spot
				rough.set(i, l.direct(spot, c.normal, t.lamps))
			}
		}
	}
	for _, t := range tiles {
		for i, at := range rough.points(t.area) {
			if !rough.known[i] {
				continue
			}
			sum := rough.values[i]
			n := float32(1)
			if rough.onEdge(at) {
				for _, d := range edgeOffsets {
					if spot, ok := find(at, d[0], d[1]); ok {
						sum = sum.Add(l.direct(spot, c.normal, t.lamps))
						n++
					}
				}
			}
			fine.set(i, sum.Mul(1/n))
		}
	}
	return fine, spots
}
