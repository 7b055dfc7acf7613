package command

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

func numbers(t *testing.T) Format {
	input, err := schema.Compile(reflect.TypeFor[struct{ Number int32 }]())
	if err != nil {
		t.Fatal(err)
	}
	return Format{Input: input, TickRate: 60}
}

// packet holds the commands from first to newest. Each one's input is its own number.
func packet(format Format, first, newest int64) []byte {
	var w bitio.Writer
	header := Header{Newest: newest}
	header.write(&w)
	w.Bool(false) // no requests
	later := header.before()
	for number := newest; w.Bool(number >= first); number-- {
		c := Command{Number: number, Input: []int32{int32(number)}}
		format.write(&w, &c, &later)
		later = c
	}
	return w.AppendTo(nil)
}

// However packets are lost, repeated or reordered, each number runs once, in order, with its own input if that came
// in time.
func TestEachCommandRunsOnceAndInOrder(t *testing.T) {
	format := numbers(t)
	rapid.Check(t, func(t *rapid.T) {
		const start = 1000
		in := NewInbox(format, start)
		arrived := map[int64]bool{}
		for tick := int64(start + 1); tick < start+200; tick++ {
			for range rapid.IntRange(0, 2).Draw(t, "packets") {
				newest := tick + rapid.Int64Range(-20, 150).Draw(t, "lead")
				first := newest - rapid.Int64Range(0, MaxPerPacket-1).Draw(t, "repeats")
				if _, err := in.Receive(packet(in.Format, first, newest), 0, tick); err != nil {
					t.Fatal(err)
				}
				for number := first; number <= min(newest, in.Last.Number+Window); number++ {
					arrived[number] = true
				}
			}
			in.SkipTo(tick - 5)
			for {
				want := in.Last.Number + 1
				due, neutral := in.Next(tick, Patience{GapTicks: 3, SilenceTicks: 10})
				if !due {
					if want <= tick && arrived[want] {
						t.Fatalf("command %d has arrived, and waits at tick %d", want, tick)
					}
					break
				}
				if c := in.Last; c.Number != want || want > tick || neutral == arrived[want] || !neutral && int64(c.Input[0]) != want {
					t.Fatalf("%+v ran at tick %d (neutral: %v) in place of %d", c, tick, neutral, want)
				}
			}
		}
	})
}

func TestARepeatAfterAGapCannotOverfillTheInbox(t *testing.T) {
	in := NewInbox(numbers(t), 0)
	patience := Patience{SilenceTicks: 10}
	send := func(first, newest int64) {
		if _, err := in.Receive(packet(in.Format, first, newest), 0, 2); err != nil {
			t.Fatal(err)
		}
	}
	send(2, 2)
	in.Next(2, patience)
	in.Next(2, patience)
	for first := int64(2); first < 2*Window; first += MaxPerPacket {
		send(first, first+MaxPerPacket-1)
	}
	if due, neutral := in.Next(3, patience); !due || neutral || in.Last.Input[0] != 3 {
		t.Errorf("after commands 1 and 2 came %+v", in.Last)
	}
}
