package maps

import (
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// parser reads every dialect of .map. They differ only within a face or a
// patch, so each of those is recognised by itself and no header is needed.
type parser struct {
	*scanner
	brushes int
}

func parseText(data []byte) ([]*entity, error) {
	p := parser{scanner: newScanner(data)}
	var entities []*entity
	for len(entities) == 0 || p.peek() != 0 {
		if len(entities) == maxEntities {
			p.fail("more than %d entities", maxEntities)
		}
		entities = append(entities, p.entity())
	}
	return entities, p.err
}

func (p *parser) entity() *entity {
	if !p.accept('{') {
		p.unexpected(`"{" to begin an entity`)
	}

	e := &entity{Entity: Entity{Keys: map[string]string{}}, place: p.place()}
	for p.err == nil && !p.accept('}') {
		switch p.peek() {
		case '"':
			p.property(e)
		case '{':
			p.solid(e)
		default:
			p.unexpected(`a key, a brush or the "}" of the entity at ` + e.place.String())
		}
	}
	e.Class = e.word("classname")
	return e
}

func (p *parser) property(e *entity) {
	key := p.quoted()
	line := p.line
	if p.peek() != '"' || p.line != line {
		p.line = line
		p.fail("key %.40q needs a value in quotes on the same line", key)
	}
	e.Keys[strings.ToLower(strings.TrimSpace(validText(key)))] = validText(p.quoted())
	if len(e.Keys) > maxKeys {
		p.fail("an entity has more than %d keys", maxKeys)
	}
}

func (p *parser) solid(e *entity) {
	p.expect('{')
	at := p.place()
	p.brushes++
	if p.brushes > maxBrushes {
		p.fail("more than %d brushes and patches", maxBrushes)
	}

	if next := p.peek(); next == '(' || next == '}' {
		e.brushes = append(e.brushes, p.brush(at))
		return
	}
	keyword := strings.ToLower(p.rest[:p.span("{")])
	if keyword != "brushdef" && keyword != "patchdef2" && keyword != "patchdef3" {
		p.unexpected("a face, brushDef or patchDef2")
		return
	}

	p.advance(p.span("{"))
	p.expect('{')
	if keyword == "brushdef" {
		e.brushes = append(e.brushes, p.brush(at))
	} else {
		e.patches = append(e.patches, p.patch(at))
	}
	p.expect('}')
}

func (p *parser) brush(at place) brush {
	b := brush{place: at}
	for p.err == nil && !p.accept('}') {
		if p.peek() != '(' {
			p.unexpected(`a face or the "}" of the brush at ` + at.String())
		}
		if len(b.planes) == physics.MaxBrushPlanes {
			p.fail("a brush has more than %d faces", physics.MaxBrushPlanes)
		}

		first, second, third := p.point(), p.point(), p.point()
		normal := third.Sub(first).Cross(second.Sub(first)).Normalize()
		f := p.face(normal)
		// Three points in a line name no plane. The rest may still close the brush.
		if normal.IsZero() {
			b.flawed = true
			continue
		}
		b.planes = append(b.planes, physics.Plane{Normal: normal, Dist: normal.Dot(first)})
		b.faces = append(b.faces, f)
		b.matter = max(b.matter, f.matter)
	}
	return b
}

func (p *parser) point() physics.Vec3 {
	var v [3]float64
	p.numbers('(', v[:], ')')
	return vec(v[:])
}

func vec(v []float64) physics.Vec3 { return physics.Vec3{X: v[0], Y: v[1], Z: v[2]} }

// face reads what follows the three points.
func (p *parser) face(normal physics.Vec3) face {
	var f face
	var u, v [4]float64
	primitive := p.accept('(')
	if primitive {
		p.numbers('(', u[:3], ')')
		p.numbers('(', v[:3], ')')
		p.expect(')')
	}

	name := p.name()
	switch {
	case primitive:
		f.projection = primitiveProjection(normal, u, v)
	case p.peek() == '[':
		p.numbers('[', u[:], ']')
		p.numbers('[', v[:], ']')
		p.number() // the rotation is already in the axes
		axes := projection{vec(u[:]), vec(v[:]), u[3], v[3]}
		scaleU, scaleV := p.number(), p.number()
		f.projection = axes.scaled(scaleU, scaleV)
	default:
		shiftU, shiftV := p.number(), p.number()
		degrees := p.number()
		scaleU, scaleV := p.number(), p.number()
		f.projection = standardProjection(normal, shiftU, shiftV, degrees).scaled(scaleU, scaleV)
	}

	var flags [2]uint32 // contents and surface; any further numbers are for compilers
	for i := 0; p.atNumber(); i++ {
		value := p.number()
		if i < len(flags) {
			flags[i] = uint32(int64(value))
		}
	}
	f.material = editorMaterial(name, flags[0], flags[1])
	f.uvInTexels = !primitive
	return f
}

func (p *parser) patch(at place) patch {
	c := patch{place: at, material: editorMaterial(p.name(), 0, 0)}
	p.expect('(')
	width, height := p.number(), p.number()
	for p.atNumber() {
		p.number()
	}
	p.expect(')')
	if min(width, height) < 0 || max(width, height) > maxPatchSide {
		p.fail("a patch of %v by %v points; each side is limited to %d", width, height, maxPatchSide)
		return c
	}

	c.width, c.height = int(width), int(height)
	c.points = make([]patchPoint, c.width*c.height)
	p.expect('(')
	for x := range c.width {
		p.expect('(')
		for y := range c.height {
			var v [5]float64
			p.numbers('(', v[:], ')')
			c.points[y*c.width+x] = patchPoint{
				position: vec(v[:]),
				uv:       physics.Vec3{X: v[3], Y: v[4]},
				color:    physics.Vec3{X: 255, Y: 255, Z: 255},
			}
		}
		p.expect(')')
	}
	p.expect(')')
	p.expect('}')
	return c
}
