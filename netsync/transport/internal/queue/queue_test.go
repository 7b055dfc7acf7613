package queue

import (
	"bytes"
	"cmp"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestQueueIsAStablySortedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q Queue
		var model []Packet
		var lent, wantLent Packet
		for step := range 200 {
			switch action := rapid.IntRange(0, 4).Draw(t, "action"); {
			case action > 1 || len(model) == 0:
				packet := Packet{time.Duration(rapid.IntRange(0, 9).Draw(t, "at")), bytes.Repeat([]byte{byte(step)}, rapid.IntRange(0, 3000).Draw(t, "bytes"))}
				q.Push(packet.At, packet.Data)
				model = append(model, packet)
				slices.SortStableFunc(model, func(a, b Packet) int { return cmp.Compare(a.At, b.At) })
			case action == 1:
				lent = q.Pop()
				wantLent = model[0]
				model = model[1:]
			default:
				q.Drop()
				model = model[1:]
			}
			if q.Len() != len(model) || lent.At != wantLent.At || !bytes.Equal(lent.Data, wantLent.Data) {
				t.Fatalf("step %d: the queue differs from the list", step)
			}
		}
	})
}
