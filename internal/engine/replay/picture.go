// Package replay keeps what each player saw in its last commands, and shows that to another. The server rebuilds each
// picture with the view that a rewind uses, so nothing rests on the word of a client.
package replay

import (
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	maxLength = 10 * time.Second
	// maxThings bounds one picture, and maxBytes a replay, whose oldest pictures are left out to fit.
	maxThings = 128
	maxBytes  = 512 << 10
	// maxPictures is maxLength at the highest tick rate.
	maxPictures = 1280
)

// CheckLength refuses a length that cannot be kept.
func CheckLength(length time.Duration) error {
	if length < 0 || length > maxLength {
		return fmt.Errorf("the game's ReplayLength is %v: use at most %v", length, maxLength)
	}
	return nil
}

// Picture is what was on a player's screen when it made a command.
type Picture struct {
	Command int64
	Input   []int32
	Eye     physics.Vec3
	// Ray and Hit are those of the command's shot, as in a predict.Shot.
	Ray       physics.Ray
	Self, Hit components.ID
	things    []thing
}

// thing is an entity in a picture.
type thing struct {
	id     components.ID
	pose   components.Pose
	clock  netsync.Time
	record schema.Record
	// blends are the unrounded values of the record's `blend` floats.
	blends []float64

	// sighting stays on the server.
	sighting relevancy.Sighting
}

// shownTypes are the components that a replay holds: those that anyone may see, but for what the pose stands in for.
func shownTypes(w *world.World) uint64 {
	return w.Def.Schema.Visible(schema.Stranger) &^ (w.Published.Bit | w.Course.Bit)
}

// eachBlend visits the `blend` floats of a component that anyone may see.
func eachBlend(t *schema.Type, component unsafe.Pointer, visit func(*float64)) {
	for i := range t.Fields {
		field := &t.Fields[i]
		for at := field.First; at < field.First+field.Count && field.Classes.Has(schema.Stranger); at++ {
			if word := &t.Words[at]; word.Blend && word.Storage == schema.Float64 {
				visit((*float64)(unsafe.Add(component, word.Offset)))
			}
		}
	}
}

// extend lengthens a list by one, and keeps the storage that the new item had before.
func extend[T any](list *[]T) *T {
	*list = slices.Grow(*list, 1)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}
