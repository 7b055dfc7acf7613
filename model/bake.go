package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A straight line between two frames strays from a channel by at most this share of the channel's size, unless
	// it has been halved maxHalvings times.
	bakeTolerance = 1e-5
	maxHalvings   = 9
)

// baker turns a file's channels into a clip's frames.
type baker struct {
	*builder
	out    clip
	tracks []track
}

// track is a channel that leaves the rest pose.
type track struct {
	*gltf.Channel
	joint     int
	tolerance float64
}

type value = [4]float64

func (b *builder) bake(in *gltf.Clip) (clip, error) {
	atRest := slices.Repeat([][3]int32{{none, none, none}}, len(b.joints))
	k := &baker{builder: b, out: clip{Clip: Clip{Name: in.Name}, columns: atRest}}
	start := firstKey(in)
	k.out.startSeconds = float64(start)
	keys := []float32{start}
	for i := range in.Channels {
		channel := &in.Channels[i]
		k.out.Seconds = max(k.out.Seconds, float64(channel.Seconds[len(channel.Seconds)-1])-k.out.startSeconds)
		if k.addTrack(channel) {
			keys = append(keys, channel.Seconds...)
		}
	}

	slices.Sort(keys)
	keys = slices.Compact(keys)
	keys = keys[slices.Index(keys, start):]
	k.addFrame(k.out.startSeconds, k.frame(k.out.startSeconds, false))
	for i, key := range keys[1:] {
		from, to := float64(keys[i]), float64(key)
		arriving := k.frame(to, true)
		k.fill(from, to, k.frame(from, false), arriving, maxHalvings)
		if leaving := k.frame(to, false); !slices.Equal(leaving, arriving) {
			k.addFrame(to, leaving)
		}
		if k.tooLong() {
			return clip{}, fmt.Errorf("the clips take over %d numbers as frames, which is the limit: export fewer keys", maxBakedNumbers)
		}
	}

	for _, t := range k.tracks {
		k.widenBounds(&t)
	}
	return k.out, nil
}

// firstKey returns when a clip starts in its file. Blender counts frames from 1, so a clip that started at zero would
// stand still for a frame in every loop. A channel with one key holds at all times, and has no say.
func firstKey(in *gltf.Clip) (seconds float32) {
	found := false
	for i := range in.Channels {
		keys := in.Channels[i].Seconds
		if len(keys) > 1 && (!found || keys[0] < seconds) {
			seconds = keys[0]
			found = true
		}
	}
	return seconds
}

func (k *baker) tooLong() bool {
	return k.bakedNumbers > maxBakedNumbers || k.bakingSteps > maxBakingSteps
}

// addTrack reports whether a channel moves anything. Blender writes one for every property of every bone.
func (k *baker) addTrack(channel *gltf.Channel) bool {
	t := track{Channel: channel, joint: k.jointOf[channel.Node]}
	if t.joint == none || k.out.columns[t.joint][t.Path] != none {
		return false
	}
	j := &k.joints[t.joint]
	j.Rigged = true
	rest := [...]value{
		gltf.Translation: {j.translation.X, j.translation.Y, j.translation.Z},
		gltf.Rotation:    {j.rotation.X, j.rotation.Y, j.rotation.Z, j.rotation.W},
		gltf.Scale:       {j.scale.X, j.scale.Y, j.scale.Z},
	}[t.Path]

	size := 0.0
	departure := 0.0
	before := 0.0
	for _, key := range t.Seconds {
		for _, share := range [...]float64{1.0 / 3, 1} { // a curve can leave between two keys at rest
			v := t.at(physics.Lerp(before, float64(key), share), false)
			size = max(size, distance(v, value{}))
			departure = max(departure, distance(t.aligned(v, rest), rest))
		}
		before = float64(key)
	}
	t.tolerance = float64(size * bakeTolerance)
	if departure <= t.tolerance/8 {
		return false
	}

	j.animated[t.Path] = true
	k.out.columns[t.joint][t.Path] = int32(k.out.width)
	k.out.width += t.width()
	k.tracks = append(k.tracks, t)
	return true
}

func (t *track) width() int {
	if t.Path == gltf.Rotation {
		return 4
	}
	return 3
}

func (t *track) at(seconds float64, before bool) value { return t.normalised(t.At(seconds, before)) }

func (t *track) normalised(v value) value {
	if t.Path != gltf.Rotation {
		return v
	}
	q := gltf.Quat(v)
	return value{q.X, q.Y, q.Z, q.W}
}

// aligned returns, of a rotation's two quaternions, the one that is nearer to another.
func (t *track) aligned(v, with value) value {
	if t.Path == gltf.Rotation && dot(quat(v), quat(with)) < 0 {
		return value{-v[0], -v[1], -v[2], -v[3]}
	}
	return v
}

func quat(v value) physics.Quat { return physics.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]} }

func distance(a, b value) float64 {
	difference := quat(value{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]})
	return math.Sqrt(dot(difference, difference))
}

func (k *baker) frame(seconds float64, before bool) []value {
	k.bakingSteps += len(k.tracks) + 1
	values := make([]value, len(k.tracks))
	for i := range values {
		values[i] = k.tracks[i].at(seconds, before)
	}
	return values
}

// fill adds the frames after from, up to and including to. It halves the span until a straight line fits each part.
func (k *baker) fill(from, to float64, first, last []value, halvingsLeft int) {
	if halvingsLeft == 0 || k.tooLong() || k.straight(from, to, first, last) {
		k.addFrame(to, last)
		return
	}
	middle := physics.Lerp(from, to, 0.5)
	values := k.frame(middle, false)
	k.fill(from, middle, first, values, halvingsLeft-1)
	k.fill(middle, to, values, last, halvingsLeft-1)
}

// straight reports whether a straight line between two frames fits every track. It does not test the middle, where a
// straight line and a slerp always agree.
func (k *baker) straight(from, to float64, first, last []value) bool {
	for _, share := range [...]float64{0.25, 0.75} {
		for i, exact := range k.frame(physics.Lerp(from, to, share), false) {
			t := &k.tracks[i]
			line := t.aligned(last[i], first[i])
			for n := range line {
				line[n] = physics.Lerp(first[i][n], line[n], share)
			}
			line = t.normalised(line)
			if distance(t.aligned(exact, line), line) > t.tolerance {
				return false
			}
		}
	}
	return true
}

func (k *baker) addFrame(seconds float64, values []value) {
	c := &k.out
	for i, v := range values {
		t := &k.tracks[i]
		if len(c.times) > 0 && t.Path == gltf.Rotation {
			q := c.frames[len(c.frames)-c.width:] // this rotation in the frame before
			v = t.aligned(v, value{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])})
		}
		for _, n := range v[:t.width()] {
			c.frames = append(c.frames, float32(n))
		}
	}
	c.times = append(c.times, seconds-c.startSeconds)
	k.bakedNumbers += c.width
}

func (k *baker) widenBounds(t *track) {
	j := &k.joints[t.joint]
	for v := range k.out.values(t.joint, t.Path) {
		switch t.Path {
		case gltf.Translation:
			j.maxTranslation = max(j.maxTranslation, v.Len())
		case gltf.Scale:
			j.maxScale = max(j.maxScale, largest(v))
		}
	}
}
