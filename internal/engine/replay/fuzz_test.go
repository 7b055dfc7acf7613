package replay

import (
	"bytes"
	"log/slog"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

type fuzzInput struct {
	Forward float64        `net:"range=-1:1,bits=4"`
	Aim     physics.Angles `net:"aim"`
	Fire    netsync.Button
}

// encodePictures codes pictures, given oldest first, as a server sends them.
func encodePictures(def *world.Definition, pictures []Picture) []byte {
	var out bitio.Writer
	coder := newCoder(def)
	for _, picture := range slices.Backward(pictures) {
		out.Bool(true)
		coder.write(&out, &picture)
	}
	out.Bool(false)
	return out.AppendTo(nil)
}

// seedPictures shows one moving entity for each mask of components.
func seedPictures(def *world.Definition, count int, masks ...uint64) (pictures []Picture) {
	shapes := []physics.Shape{
		physics.Sphere(8),
		physics.Capsule(physics.Vec3{}, physics.Vec3{Z: 20}, 4),
		physics.OrientedBox(physics.Vec3{}, physics.Vec3{X: 1, Y: 2, Z: 3}),
	}
	for tick := range count {
		picture := Picture{
			Command: int64(2000 + tick),
			Input:   make([]int32, len(def.Input.Words)),
			Eye:     physics.Vec3{Z: 50},
			Ray:     physics.Ray{Dir: physics.Vec3{X: 1}, Length: 100},
			Self:    2,
			Hit:     3,
		}
		for i, mask := range masks {
			shown := thing{
				id:     components.ID(2 + i),
				pose:   components.Pose{Origin: physics.Vec3{X: 100.1 * float64(i), Y: float64(tick)}, Shape: shapes[i%len(shapes)]},
				clock:  netsync.AtTick(picture.Command),
				blends: []float64{0.5, float64(tick)},
			}
			def.Schema.Resize(&shown.record, mask)
			picture.things = append(picture.things, shown)
		}
		pictures = append(pictures, picture)
	}
	return pictures
}

// FuzzReplay checks that whatever is accepted is within the limits, survives being coded again, and plays.
func FuzzReplay(f *testing.F) {
	def := &world.Definition{Registry: world.NewRegistry(reflect.TypeFor[fuzzInput]())}
	viewer := client.New(def, nil, control.Hello{}, slog.New(slog.DiscardHandler))
	w := viewer.World
	figure := w.Hitbox.Bit | w.Animation.Bit
	hat := w.Hitbox.Bit | w.Attached.Bit | w.OnJoint.Bit
	for _, pictures := range [][]Picture{
		nil,
		seedPictures(def, 3, figure),
		seedPictures(def, 2, figure, hat, 0),
		seedPictures(def, 2, shownTypes(w)),
	} {
		seed := encodePictures(def, pictures)
		if decoded, err := decode(def, seed); err != nil || len(decoded) != len(pictures) {
			f.Fatalf("a seed of %d pictures gives %d: %v", len(pictures), len(decoded), err)
		}
		f.Add(seed)
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		pictures, err := decode(def, data)
		if err != nil {
			return
		}
		checkLimits(t, pictures)

		coded := encodePictures(def, pictures)
		again, err := decode(def, coded)
		if err != nil || !bytes.Equal(encodePictures(def, again), coded) {
			t.Fatalf("the replay changes when it is coded again: %v", err)
		}

		player, err := Play(viewer, data)
		if err != nil {
			t.Fatalf("the replay decodes, but does not play: %v", err)
		}
		for tick := range min(len(pictures), 8) {
			player.Show(time.Duration(tick) * time.Second / 60)
		}
	})
}

func checkLimits(t *testing.T, pictures []Picture) {
	if len(pictures) > maxPictures {
		t.Fatalf("%d pictures", len(pictures))
	}
	for _, picture := range pictures {
		if len(picture.things) > maxThings {
			t.Fatalf("%d entities in one picture", len(picture.things))
		}

		numbers := picture.floats()
		for i := range picture.things {
			numbers = append(numbers, picture.things[i].floats()...)
		}
		for _, v := range numbers {
			if math.IsNaN(*v) || math.Abs(*v) > maxMagnitude {
				t.Fatalf("%v cannot be drawn", *v)
			}
		}
	}
}
