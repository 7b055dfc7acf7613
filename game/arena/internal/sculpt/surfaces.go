package main

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

type material int

// The view paints armour and lamp in a player's colour, so those are white here.
const (
	suit material = iota
	shell
	armour
	visor
	lamp
	materialCount
)

var materials = [materialCount]struct {
	name   string
	linear [4]float64
}{
	suit:   {"suit", [4]float64{0.04, 0.05, 0.072, 1}},
	shell:  {"shell", [4]float64{0.76, 0.8, 0.86, 1}},
	armour: {"armour", [4]float64{1, 1, 1, 1}},
	visor:  {"visor", [4]float64{0.004, 0.006, 0.012, 1}},
	lamp:   {"lamp", [4]float64{1, 1, 1, 1}},
}

// bond ties a vertex to a joint and, by a share, to that one's parent.
type bond struct {
	joint       joint
	parentShare float64
}

type vertex struct {
	at, normal vec
	bond
}

type surface struct {
	vertices []vertex
	indices  []uint16
}

// hitShape becomes a node that the engine reads as a limb: it fills the box of its half sizes.
type hitShape struct {
	node         string
	joint        joint
	centre, half vec
	turn         physics.Quat
}

type figure struct {
	surfaces [materialCount]surface
	shapes   []hitShape
}

// grid adds rows of vertices, which face the side from which columns run right and rows run up.
func (f *figure) grid(m material, rows, columns int, corner func(row, column int) vertex) {
	s := &f.surfaces[m]
	for row := range rows {
		for column := range columns {
			if row > 0 && column > 0 {
				here := uint16(len(s.vertices))
				below := here - uint16(columns)
				s.indices = append(s.indices, below-1, below, here, below-1, here, here-1)
			}
			s.vertices = append(s.vertices, corner(row, column))
		}
	}
}

// block is a box with rounded edges.
type block struct {
	centre, half vec
	round        float64
	// taper widens its top and narrows its bottom, by a share along X and along Y.
	taper physics.Vec2
	turn  physics.Quat
}

func (f *figure) block(m material, j joint, b block) {
	axes := [3]vec{{X: 1}, {Y: 1}, {Z: 1}}
	steps := []struct{ end, outward float64 }{{-1, -1}, {-1, 0}, {1, 0}, {1, 1}}
	if b.round == 0 {
		steps = steps[1:3]
	}
	core := b.half.Sub(xyz(b.round, b.round, b.round))
	for face := range 6 {
		sign := float64(face/3*2 - 1)
		out := axes[face%3].Scale(sign)
		right := axes[(face+1)%3].Scale(sign)
		up := axes[(face+2)%3]
		f.grid(m, len(steps), len(steps), func(row, column int) vertex {
			end := out.AddScaled(right, steps[column].end).AddScaled(up, steps[row].end)
			normal := out.AddScaled(right, steps[column].outward).AddScaled(up, steps[row].outward).Normalize()
			p := xyz(end.X*core.X, end.Y*core.Y, end.Z*core.Z).AddScaled(normal, b.round)
			normal.Z -= (normal.X*p.X*b.taper.X + normal.Y*p.Y*b.taper.Y) / b.half.Z
			p.X, p.Y = p.X*(1+b.taper.X*p.Z/b.half.Z), p.Y*(1+b.taper.Y*p.Z/b.half.Z)
			return vertex{b.centre.Add(b.turn.Rotate(p)), b.turn.Rotate(normal.Normalize()), bond{joint: j}}
		})
	}
}

// ring is a section of a tube.
type ring struct {
	centre vec
	radius float64
	bond
}

// tube joins rings that follow a path. widen stretches them along Y, which the path must stay square to or follow.
func (f *figure) tube(m material, widen float64, rings ...ring) {
	const corners = 12
	f.grid(m, len(rings), corners+1, func(row, column int) vertex {
		r := rings[row]
		before := rings[max(row-1, 0)]
		after := rings[min(row+1, len(rings)-1)]
		path := after.centre.Sub(before.centre)
		across := vec{Y: 1}
		if math.Abs(path.Normalize().Y) > 0.9 {
			across = vec{X: 1}
		}
		angle := 360 * float64(column) / corners
		out := across.Scale(physics.Cos(angle)).AddScaled(path.Normalize().Cross(across), physics.Sin(angle))
		normal := out.Scale(path.Len()).AddScaled(path.Normalize(), before.radius-after.radius)
		out.Y, normal.Y = out.Y*widen, normal.Y/widen
		return vertex{r.centre.AddScaled(out, r.radius), normal.Normalize(), r.bond}
	})
}

// pod is a tube between two points on one joint, with ends that bulge by a share of its radii.
func (f *figure) pod(m material, j joint, from, to vec, fromRadius, toRadius, bulge float64) {
	along := to.Sub(from).Normalize()
	var rings []ring
	for _, degrees := range []float64{-90, -60, -30, 0, 0, 30, 60, 90} {
		end := from
		radius := fromRadius
		if len(rings) >= 4 {
			end = to
			radius = toRadius
		}
		centre := end.AddScaled(along, bulge*radius*physics.Sin(degrees))
		rings = append(rings, ring{centre, radius * physics.Cos(degrees), bond{joint: j}})
	}
	f.tube(m, 1, rings...)
}

func (f *figure) hitBox(name string, j joint, centre, half vec) {
	f.shapes = append(f.shapes, hitShape{node: "hitbox_" + name, joint: j, centre: centre, half: half})
}

func (f *figure) hitCapsule(name string, j joint, from, to vec, radius float64) {
	half := xyz(from.Dist(to)/2+radius, radius, radius)
	f.shapes = append(f.shapes, hitShape{"hitcapsule_" + name, j, from.Lerp(to, 0.5), half, physics.AnglesOf(to.Sub(from)).Quat()})
}
