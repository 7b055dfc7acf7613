package picture

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

// Shot is a ray and its target's hitbox in up to three places. Those that are not known are nil.
type Shot struct {
	Title, Caption        string
	Ray                   physics.Ray
	Seen, Tested, Present *components.Pose
}

type layer struct {
	name string
	pose *components.Pose
	line draw.LineStyle
}

// Save draws the shot from above, and along the ray.
func (s *Shot) Save(path string) error {
	var layers []layer
	for _, l := range []layer{
		{"where it really was", s.Present, draw.LineStyle{Color: grey, Width: 1.2}},
		{"what the shooter saw", s.Seen, draw.LineStyle{Color: blue, Width: 3.5}},
		{"what the server tested", s.Tested, draw.LineStyle{Color: orange, Width: 2, Dashes: []vg.Length{5, 4}}},
	} {
		if l.pose != nil {
			layers = append(layers, l)
		}
	}
	_, right, up := physics.AnglesOf(s.Ray.Dir).Axes()
	above := s.panel("From above", physics.Vec3{X: 1}, physics.Vec3{Y: 1}, physics.Vec3{}, layers)
	along := s.panel("Along the ray", right, up, s.Ray.From, layers)
	above.X.Label.Text = "x"
	above.Y.Label.Text = "y"
	along.X.Label.Text = "units to the right"
	along.Y.Label.Text = "units up"
	return save(path, 700, 450, func(c draw.Canvas) {
		heading, caption := style(13), style(10)
		heading.YAlign, caption.YAlign = text.YTop, text.YTop
		c.FillText(heading, vg.Point{X: c.Min.X, Y: c.Max.Y}, s.Title)
		c.FillText(caption, vg.Point{X: c.Min.X, Y: c.Max.Y - 20}, wrap(s.Caption, caption, c.Size().X))
		x := c.Min.X
		for _, l := range append(layers, layer{name: "the ray", line: rayLine}) {
			c.StrokeLine2(l.line, x, c.Min.Y+4, x+24, c.Min.Y+4)
			c.FillText(style(10), vg.Point{X: x + 30, Y: c.Min.Y}, l.name)
			x += 54 + style(10).Width(l.name)
		}
		half := c.Size().X / 2
		above.Draw(draw.Crop(c, 0, -half-8, 24, -62))
		along.Draw(draw.Crop(c, half+8, 0, 24, -62))
	})
}

var rayLine = draw.LineStyle{Color: red, Width: 1.2}

// panel projects onto two axes about an origin, and frames the hitboxes and the ray's nearest point.
func (s *Shot) panel(title string, across, upward, origin physics.Vec3, layers []layer) *plot.Plot {
	project := func(v physics.Vec3) physics.Vec3 {
		return physics.Vec3{X: v.Sub(origin).Dot(across), Y: v.Sub(origin).Dot(upward)}
	}
	nearest := s.Ray.End()
	if len(layers) > 0 {
		nearest = s.Ray.At(min(max(layers[len(layers)-1].pose.Origin.Sub(s.Ray.From).Dot(s.Ray.Dir), 0), s.Ray.Length))
	}
	frame := physics.Box{Min: project(nearest), Max: project(nearest)}.Grow(8)
	outlines := make([][]physics.Vec3, len(layers))
	for i, l := range layers {
		const sides = 180
		for side := range sides + 1 {
			degrees := 360 * (float64(side) + 0.5) / sides
			point := project(farthest(l.pose, across.Scale(physics.Cos(degrees)).AddScaled(upward, physics.Sin(degrees))))
			outlines[i], frame = append(outlines[i], point), frame.Union(physics.Box{Min: point, Max: point})
		}
	}
	p := newPlot(title)
	p.Title.TextStyle.Font = style(11).Font
	middle := frame.Center()
	reach := 0.62 * max(frame.Max.X-frame.Min.X, frame.Max.Y-frame.Min.Y)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = middle.X-reach, middle.X+reach, middle.Y-reach, middle.Y+reach
	p.Add(painter(func(c draw.Canvas, p *plot.Plot) {
		x, y := p.Transforms(&c)
		at := func(v physics.Vec3) vg.Point { return vg.Point{X: x(v.X), Y: y(v.Y)} }
		for i, outline := range outlines {
			var points []vg.Point
			for _, point := range outline {
				if len(points) == 0 || at(point) != points[len(points)-1] {
					points = append(points, at(point))
				}
			}
			tint := layers[i].line.Color.(color.NRGBA)
			tint.A = 24
			c.FillPolygon(tint, points)
			c.StrokeLines(layers[i].line, points)
		}
		end := at(project(s.Ray.End()))
		c.StrokeLines(rayLine, c.ClipLinesXY([]vg.Point{at(project(s.Ray.From)), end})...)
		c.DrawGlyph(draw.GlyphStyle{Color: red, Radius: 3, Shape: draw.CircleGlyph{}}, end)
	}))
	return p
}

// farthest returns the point of a hitbox that lies farthest along a unit direction.
func farthest(pose *components.Pose, direction physics.Vec3) physics.Vec3 {
	shape := pose.Shape
	angles := pose.Angles
	corners := []physics.Vec3{shape.A, shape.B}
	switch shape.Kind {
	case physics.ShapeSphere:
		corners = corners[:1]
	case physics.ShapeBox, physics.ShapeOrientedBox:
		for i := range 8 {
			corners = append(corners, physics.Vec3{X: corners[i&1].X, Y: corners[i>>1&1].Y, Z: corners[i>>2].Z})
		}
	}
	if shape.Kind == physics.ShapeBox {
		angles = physics.Angles{}
	}
	forward, right, up := angles.Axes()
	best := physics.Vec3{}
	bestReach := math.Inf(-1)
	for _, corner := range corners {
		if turned := forward.Scale(corner.X).AddScaled(right, -corner.Y).AddScaled(up, corner.Z); turned.Dot(direction) > bestReach {
			best, bestReach = turned, turned.Dot(direction)
		}
	}
	return pose.Origin.Add(best).AddScaled(direction, shape.Radius)
}

func wrap(paragraph string, in text.Style, width vg.Length) string {
	lines := []string{""}
	for word := range strings.FieldsSeq(paragraph) {
		if last := &lines[len(lines)-1]; in.Width(*last+" "+word) <= width {
			*last = strings.TrimSpace(*last + " " + word)
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
