package render

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/physics"
)

// MaxMarks is the most that one Marks holds. Beyond it, the oldest goes.
const MaxMarks = 256

// Mark is a flat decal that stays, and fades in the last third of its life.
type Mark struct {
	Sprite           Sprite
	Position, Normal physics.Vec3
	Radius           float64
	Color            Color
	Life             time.Duration
}

type liveMark struct {
	Mark
	age     time.Duration
	degrees float64
}

// Marks holds marks on surfaces. The zero value is empty and ready.
type Marks struct {
	live  []liveMark
	added int
}

// Add leaves a mark.
func (m *Marks) Add(mark Mark) {
	if mark.Life <= 0 {
		return
	}
	if len(m.live) == MaxMarks {
		m.live = slices.Delete(m.live, 0, 1)
	}
	m.added++
	const goldenAngle = 137 // so that neighbours never look alike
	m.live = append(m.live, liveMark{Mark: mark, degrees: float64(m.added % 360 * goldenAngle)})
}

// Advance ages the marks.
func (m *Marks) Advance(elapsed time.Duration) {
	for i := range m.live {
		m.live[i].age += max(0, elapsed)
	}
	m.live = slices.DeleteFunc(m.live, func(mark liveMark) bool { return mark.age >= mark.Life })
}

// Len returns the number of marks.
func (m *Marks) Len() int { return len(m.live) }

// Marks draws the marks.
func (f *Frame) Marks(m *Marks) {
	for i := range m.live {
		mark := &m.live[i]
		left := 1 - mark.age.Seconds()/mark.Life.Seconds()
		f.Decal(mark.Sprite, mark.Position, mark.Normal, mark.Radius, mark.degrees, mark.Color.Fade(3*left))
	}
}
