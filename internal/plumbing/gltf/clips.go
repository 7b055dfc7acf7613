package gltf

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/hindsight/hindsight/physics"
)

type animationJSON struct {
	Name     string
	Samplers []samplerJSON
	Channels []struct {
		Sampler int
		Target  struct {
			Node *int
			Path string
		}
	}
}

type samplerJSON struct {
	Input, Output int
	Interpolation string
}

// Clip is an animation. It leaves out morph targets.
type Clip struct {
	Name     string
	Channels []Channel
}

// Path is what a channel changes.
type Path uint8

// The paths.
const (
	Translation Path = iota
	Rotation
	Scale
)

type interpolation uint8

const (
	linear interpolation = iota
	step
	cubic
)

var (
	paths          = map[string]Path{"translation": Translation, "rotation": Rotation, "scale": Scale}
	interpolations = map[string]interpolation{"": linear, "LINEAR": linear, "STEP": step, "CUBICSPLINE": cubic}
)

// Channel is how one property of one node changes.
type Channel struct {
	Node int
	Path Path
	// Seconds has the times of its keys, in order.
	Seconds []float32

	interpolation interpolation
	values        []float32
}

func (r *reader) readClips() error {
	if len(r.doc.Animations) > MaxClips {
		return overLimit("clips", MaxClips)
	}
	for i := range r.doc.Animations {
		clip, err := r.readClip(&r.doc.Animations[i])
		if err != nil {
			return fmt.Errorf("animation %d: %w", i, err)
		}
		r.out.Clips = append(r.out.Clips, clip)
	}
	return nil
}

func (r *reader) readClip(in *animationJSON) (Clip, error) {
	clip := Clip{Name: in.Name}
	for _, channel := range in.Channels {
		path, known := paths[channel.Target.Path]
		node, err := optional(r.out.Nodes, channel.Target.Node, "node")
		if err != nil {
			return clip, err
		} else if !known || node == None {
			continue
		}

		sampler, err := at(in.Samplers, channel.Sampler, "sampler")
		if err != nil {
			return clip, err
		}
		c := Channel{Node: node, Path: path}
		if err := r.readKeys(sampler, &c); err != nil {
			return clip, fmt.Errorf("sampler %d: %w", channel.Sampler, err)
		}
		clip.Channels = append(clip.Channels, c)
	}
	return clip, nil
}

func (r *reader) readKeys(in *samplerJSON, c *Channel) (err error) {
	var known bool
	c.interpolation, known = interpolations[in.Interpolation]
	if !known {
		return fmt.Errorf("its interpolation %.16q is unknown", in.Interpolation)
	}

	c.Seconds, _, err = r.accessor(in.Input, 1)
	if err != nil {
		return err
	}
	if c.Seconds[0] < 0 || !slices.IsSorted(c.Seconds) {
		return errors.New("its times are negative or out of order")
	}

	c.values, _, err = r.accessor(in.Output, c.width())
	if err != nil {
		return err
	}
	want := len(c.Seconds)
	if c.interpolation == cubic {
		want *= 3
	}
	if len(c.values) != want*c.width() {
		return fmt.Errorf("it has %d values where its times call for %d", len(c.values)/c.width(), want)
	}
	return nil
}

func (c *Channel) width() int {
	if c.Path == Rotation {
		return 4
	}
	return 3
}

func (c *Channel) element(index int) (v [4]float64) {
	for i, n := range c.values[index*c.width():][:c.width()] {
		v[i] = float64(n)
	}
	return v
}

func (c *Channel) key(index int) [4]float64 {
	if c.interpolation == cubic {
		index = 3*index + 1 // between its tangents
	}
	return c.element(index)
}

// At returns the value at a time, as the format defines it, with the same bits on every CPU. A rotation is not yet of
// length 1. With before, a step that falls on that very time has not been taken.
func (c *Channel) At(seconds float64, before bool) (v [4]float64) {
	next := sort.Search(len(c.Seconds), func(i int) bool {
		return float64(c.Seconds[i]) > seconds || before && float64(c.Seconds[i]) == seconds
	})
	if next == 0 || next == len(c.Seconds) || c.interpolation == step {
		return c.key(max(next-1, 0))
	}

	from, to := c.key(next-1), c.key(next)
	span := float64(c.Seconds[next]) - float64(c.Seconds[next-1])
	t := (seconds - float64(c.Seconds[next-1])) / span
	switch {
	case c.interpolation == cubic:
		leaving, arriving := c.element(3*next-1), c.element(3*next)
		for i := range v {
			second := from[i] + float64(leaving[i]*span)/3
			third := to[i] - float64(arriving[i]*span)/3
			v[i] = bezier(from[i], second, third, to[i], t)
		}
	case c.Path == Rotation:
		q := Quat(from).Slerp(Quat(to), t)
		v = [4]float64{q.X, q.Y, q.Z, q.W}
	default:
		for i := range v {
			v[i] = physics.Lerp(from[i], to[i], t)
		}
	}
	return v
}

// Quat returns a channel's value as a rotation.
func Quat(v [4]float64) physics.Quat {
	return physics.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Normalize()
}

func bezier(a, b, c, d, t float64) float64 {
	ab, bc, cd := physics.Lerp(a, b, t), physics.Lerp(b, c, t), physics.Lerp(c, d, t)
	return physics.Lerp(physics.Lerp(ab, bc, t), physics.Lerp(bc, cd, t), t)
}
