package maps

import (
	"math"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// entity is what every format is read into, before any class has a meaning.
type entity struct {
	Entity
	place   place
	brushes []brush
	patches []patch
	meshes  []mesh
	copies  []meshCopy
	node    *marker      // in a glTF scene
	offset  physics.Vec3 // from its geometry to map coordinates
	// headingIsOwn is set if its angle is that of its node, and was not typed.
	headingIsOwn bool
}

type brush struct {
	place  place
	planes []physics.Plane
	faces  []face // one for each plane in a .map; none in a .bsp
	matter matter
	flawed bool // a face was left out
}

type face struct {
	material
	projection projection
}

// mesh is triangles that a compiler made.
type mesh struct {
	material
	lightmap int
	vertices []Vertex
	indices  []uint32
}

// word returns a value that names something, in the spelling by which names are compared.
func (e *entity) word(key string) string { return strings.ToLower(strings.TrimSpace(e.Keys[key])) }

// numbers returns a key's value if it is at least count numbers. It warns of any other value.
func (b *builder) numbers(e *entity, key string, count int) []float64 {
	const maxMagnitude = 1 << 31
	var values []float64
	fields := strings.Fields(e.Keys[key])
	for _, field := range fields {
		if value, ok := parseNumber(field); ok && math.Abs(value) <= maxMagnitude {
			values = append(values, value)
		}
	}
	if len(fields) > 0 && (len(values) < count || len(values) < len(fields)) {
		b.warn(e.place, "ignored %q %.40q, which should be %d number(s)", key, e.Keys[key], count)
		return nil
	}
	return values
}

func (b *builder) number(e *entity, key string, fallback float64) float64 {
	if values := b.numbers(e, key, 1); values != nil {
		return values[0]
	}
	return fallback
}

// leastPositive is the size up to which a key's value counts as zero.
const leastPositive = 1e-6

// positive is for keys where editors write 0 to mean the default.
func (b *builder) positive(e *entity, key string, fallback float64) float64 {
	if value := b.number(e, key, 0); value > leastPositive {
		return value
	}
	return fallback
}

func (b *builder) flag(e *entity, bit int64) bool {
	return int64(b.number(e, "spawnflags", 0))&bit != 0
}

func (b *builder) origin(e *entity) physics.Vec3 {
	if values := b.numbers(e, "origin", 3); values != nil {
		return vec(values)
	}
	return physics.Vec3{}
}

func (b *builder) angles(e *entity) physics.Angles {
	if values := b.numbers(e, "angles", 3); values != nil {
		return physics.Angles{Pitch: values[0], Yaw: values[1]}
	}
	return physics.Angles{Yaw: b.number(e, "angle", 0)}
}

// direction reads angles in which a yaw of -1 means up and -2 down.
func (b *builder) direction(e *entity) physics.Vec3 {
	switch angles := b.angles(e); angles {
	case physics.Angles{Yaw: -1}:
		return physics.Vec3{Z: 1}
	case physics.Angles{Yaw: -2}:
		return physics.Vec3{Z: -1}
	default:
		return angles.Forward()
	}
}
