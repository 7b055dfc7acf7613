package model

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// Clip is an animation of a model's file. It lasts from its first key to its last.
type Clip struct {
	Name    string
	Seconds float64
}

// clip is a table of frames that lie so close that a straight line between two is as good as the file's own curves.
// So posing needs one search for each clip, and no trigonometry. Two frames at one time make a step.
type clip struct {
	Clip
	once bool
	// startSeconds is the time in the file that is zero here.
	startSeconds float64
	times        []float64
	// frames has a row of width numbers for each time.
	frames []float32
	width  int
	// columns says, by joint and gltf.Path, where in a row a value is. It is none for one that stays at rest.
	columns [][3]int32

	// A gait has no frames of its own.
	gait *gait
}

type gait struct {
	still, forward, back, left, right *clip
	unitsPerSecond                    float64
}

// Clips lists those of the file, in its order.
func (m *Model) Clips() (clips []Clip) {
	for i := range m.clips {
		if m.clips[i].gait == nil {
			clips = append(clips, m.clips[i].Clip)
		}
	}
	return clips
}

// Clip returns what a components.Play calls a clip or a gait: for a clip, one more than its index in the file. One
// without a name goes by that index, as in "0".
func (m *Model) Clip(name string) (uint8, error) {
	for i := range m.clips {
		own := m.clips[i].Name
		byName := own != "" && own == name
		byIndex := own == "" && name == strconv.Itoa(i)
		if byName || byIndex {
			return uint8(i + 1), nil
		}
	}
	return 0, missing("clip", name, m.clips, func(c *clip) string { return c.Name })
}

// clip returns nil for zero, and for a number that only a damaged demo or a dishonest server could send.
func (m *Model) clip(number uint8) *clip {
	if number == 0 || int(number) > len(m.clips) {
		return nil
	}
	return &m.clips[number-1]
}

func (b *builder) addClips() error {
	b.clips = make([]clip, 0, len(b.file.Clips)+len(b.config.Gaits)) // gaits point into it
	for i := range b.file.Clips {
		baked, err := b.bake(&b.file.Clips[i])
		if err != nil {
			return fmt.Errorf("animation %d: %w", i, err)
		}
		b.clips = append(b.clips, baked)
	}

	for _, name := range b.config.Once {
		number, err := b.Clip(name)
		if err != nil {
			return fmt.Errorf("its Once: %w", err)
		}
		b.clip(number).once = true
	}
	return nil
}

func (b *builder) addGaits() error {
	if count := cap(b.clips); count > math.MaxUint8 {
		return fmt.Errorf("it has %d clips and gaits: the limit is %d", count, math.MaxUint8)
	}
	for _, in := range b.config.Gaits {
		_, err := b.Clip(in.Name)
		taken := err == nil
		if taken || in.Name == "" || !(in.UnitsPerSecond > 0) {
			return fmt.Errorf("the gait %q needs a name of its own, and a speed above zero", in.Name)
		}

		var parts [5]*clip
		for i, name := range [...]string{in.Still, in.Forward, in.Back, in.Left, in.Right} {
			number, err := b.Clip(cmp.Or(name, in.Forward))
			if err != nil {
				return fmt.Errorf("the gait %q: %w", in.Name, err)
			}
			parts[i] = b.clip(number)
			if parts[i].gait != nil {
				return fmt.Errorf("the gait %q names another: use clips", in.Name)
			}
		}

		g := &gait{still: parts[0], forward: parts[1], back: parts[2], left: parts[3], right: parts[4], unitsPerSecond: in.UnitsPerSecond}
		b.clips = append(b.clips, clip{Clip: Clip{in.Name, g.forward.Seconds}, gait: g})
	}
	return nil
}

// values visits a joint's translation or scale in every frame, unless that stays at rest.
func (c *clip) values(joint int, path gltf.Path) iter.Seq[physics.Vec3] {
	return func(yield func(physics.Vec3) bool) {
		if c.gait != nil || c.columns[joint][path] == none {
			return
		}
		for row := range slices.Chunk(c.frames, c.width) {
			if !yield(vector(row[c.columns[joint][path]:])) {
				return
			}
		}
	}
}

// within brings a time into the clip: it wraps if the clip loops, and is otherwise clamped.
func (c *clip) within(seconds float64) float64 {
	if !c.once && c.Seconds > 0 && (seconds < 0 || seconds > c.Seconds) {
		seconds -= float64(c.Seconds * math.Floor(seconds/c.Seconds))
	}
	return min(max(seconds, 0), c.Seconds)
}

// around returns the two rows about a time within the clip, and how far towards the second that is.
func (c *clip) around(seconds float64) (from, to []float32, fraction float64) {
	first, last := 0, len(c.times)
	for last-first > 1 {
		if middle := (first + last) / 2; c.times[middle] <= seconds {
			first = middle
		} else {
			last = middle
		}
	}
	from = c.frames[first*c.width:]
	if last == len(c.times) {
		return from, from, 0
	}
	return from, c.frames[last*c.width:], (seconds - c.times[first]) / (c.times[last] - c.times[first])
}
