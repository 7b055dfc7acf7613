package snapshot

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

type body struct {
	Speed float64 `net:"step=4"`
	Place float64 `net:"step=0.125,rate=Speed"`
	Label int32
}

func testFormat(t testing.TB) Format {
	compiled, err := schema.Compile(reflect.TypeFor[body]())
	if err != nil {
		t.Fatal(err)
	}
	format := Format{Schema: &schema.Schema{}, Events: []*schema.Type{compiled}, TickRate: 60, KeepTicks: 30}
	format.Schema.Add(compiled)
	return format
}

type packets [][]byte

func (p *packets) SendDatagram(data []byte) { *p = append(*p, slices.Clone(data)) }

type discard struct{}

func (discard) SendDatagram([]byte) {}

type picture struct {
	tick     int64
	held     Held
	brackets [12][2]Sample
	words    [12][2][]int32
}

// Whatever is lost, late, repeated, deferred, hidden or reused, the sender names the very samples that the receiver
// draws from, each event arrives at most once, and the two agree once the link clears.
func TestBothEndsNameTheSameSamples(t *testing.T) {
	format := testFormat(t)
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		loss := rapid.Float64Range(0, 0.5).Draw(t, "loss")
		budget := rapid.IntRange(10, 400).Draw(t, "budget")
		const first, last = 1<<16 - 100, 1<<16 + 300
		interval := rapid.SampledFrom([]int64{1, 1, 3, 12}).Draw(t, "interval")
		store := NewStore(format)
		encoder := NewEncoder(store)
		sender := NewSender(store, first, 0)
		receiver := NewReceiver(format, first)
		down := map[int64]packets{}
		up := map[int64][]picture{}
		events := map[int32]bool{}
		var ids [12]uint32
		var states [12]schema.Record
		for tick := int64(first); tick < last+80*interval; tick++ {
			calm := tick >= last
			store.Begin(tick)
			for slot := 1; slot < len(ids) && !calm; slot++ {
				if ids[slot] == 0 || random.IntN(200) == 0 {
					ids[slot] = uint32(tick)<<SlotBits | uint32(slot)
					states[slot] = schema.Record{Mask: 1, Words: make([]int32, 3)}
				}
				if slot < 5 || random.IntN(20*slot) == 0 {
					states[slot].Words[random.IntN(3)] += random.Int32N(500) - 250
				}
				store.Put(ids[slot], &states[slot], schema.Every)
				if (tick/37+int64(slot))%4 == 0 {
					sender.Hide(ids[slot])
				} else {
					sender.Show(ids[slot], Interest{Priority: float32(slot)})
				}
			}
			if !calm {
				sender.Queue(store.Code(0, []int32{0, 0, int32(tick)}), 0)
			}
			var sent packets
			sender.Retire(encoder)
			if tick%interval == 0 {
				sender.Send(encoder, Receipt{Command: tick}, Budget{Bytes: budget, DatagramBytes: 120}, &sent)
				sent = append(sent, sent[0])
			}
			encoder.Finish()
			for _, data := range sent {
				if at := tick + random.Int64N(8); calm || random.Float64() >= loss {
					down[at] = append(down[at], data)
				}
			}
			for _, data := range down[tick] {
				d, err := receiver.Receive(data, tick)
				if err != nil && !errors.Is(err, ErrStale) {
					t.Fatal(err)
				}
				for _, event := range d.Events {
					if events[event.Words[2]] || event.Tick != int64(event.Words[2]) {
						t.Fatalf("event %+v is a repeat, or at the wrong tick", event)
					}
					events[event.Words[2]] = true
				}
			}
			if view := (picture{tick: tick - random.Int64N(12), held: receiver.Held()}); receiver.NewestTick() != 0 && (calm || random.Float64() >= loss) {
				for slot := range ids {
					b := receiver.Around(uint32(slot), view.tick, view.held)
					view.brackets[slot], view.words[slot] = [2]Sample{b.Older, b.Newer}, [2][]int32{wordsOf(b.Older), wordsOf(b.Newer)}
				}
				at := tick + random.Int64N(8)
				up[at] = append(up[at], view)
			}
			for _, view := range up[tick] {
				sender.Acknowledge(view.held)
				for slot := 1; slot < len(ids); slot++ {
					b := sender.Around(uint32(slot), view.tick, view.held)
					if b.SkippedTick != 0 && b.SkippedTick < tick-format.KeepTicks {
						continue // the server does not believe such a stamp
					}
					for i, sample := range []Sample{b.Older, b.Newer} {
						drawn := view.brackets[slot][i]
						if !slices.Equal(wordsOf(sample), view.words[slot][i]) || sample.Version != nil && (sample.Seq != drawn.Seq || sample.RestTick() != drawn.RestTick()) {
							t.Fatalf("slot %d at tick %d: the sender names %+v, and the receiver drew %+v", slot, view.tick, sample, drawn)
						}
					}
				}
			}
		}
		for slot := 1; slot < len(ids); slot++ {
			if newest := receiver.Newest(slot); newest.Shows(ids[slot]) != sender.Shows(ids[slot]) || newest.Version != nil && !slices.Equal(newest.Version.Words, states[slot].Words) {
				t.Fatalf("slot %d ends as %v, not %v", slot, wordsOf(newest), states[slot].Words)
			}
		}
		sender.Close()
		for slot, e := range store.entities {
			for _, past := range e.past {
				store.pool.release(past.version)
				if past.version.refs != 0 {
					t.Fatalf("a state of slot %d has %d references left", slot, past.version.refs)
				}
			}
		}
		if store.pool.liveWords != 0 {
			t.Fatalf("%d words were never released", store.pool.liveWords)
		}
	})
}

// The sample that a client draws is the last that arrived, however long ago, and not the last that was sent.
func TestARestEndsOnASampleThatArrived(t *testing.T) {
	store := NewStore(testFormat(t))
	record := schema.Record{Mask: 1, Words: make([]int32, 3)}
	encoder := NewEncoder(store)
	sender := NewSender(store, 1, 0)
	receiver := NewReceiver(store.Format, 1)
	var held []Held
	for tick := int64(1); tick < 300; tick++ {
		store.Begin(tick)
		store.Put(1, &record, schema.Every)
		sender.Show(1, Interest{Priority: 1})
		var sent packets
		sender.Retire(encoder)
		sender.Send(encoder, Receipt{Command: tick}, Budget{Bytes: 1100, DatagramBytes: 1100}, &sent)
		encoder.Finish()
		if tick != 4 { // the last resend is lost
			if _, err := receiver.Receive(sent[0], tick); err != nil {
				t.Fatal(err)
			}
		}
		held = append(held, receiver.Held())
		if tick > 3 {
			sender.Acknowledge(held[tick-4])
		}
	}
	named := sender.Around(1, 290, receiver.Held())
	drawn := receiver.Newest(1)
	if !named.Older.Shows(1) || named.Older.Seq != drawn.Seq || named.SkippedTick != 0 || drawn.Tick > 20 {
		t.Errorf("the sender names %+v, and the client draws %+v", named, drawn)
	}
}

func TestAClientThatNeverAcknowledgesCostsBoundedMemory(t *testing.T) {
	store := NewStore(testFormat(t))
	record := schema.Record{Mask: 1, Words: make([]int32, 3)}
	encoder := NewEncoder(store)
	sender := NewSender(store, 1, 0)
	for tick := int64(1); tick < 20_000; tick++ {
		store.Begin(tick)
		record.Words[1] = int32(tick)
		store.Put(1, &record, schema.Every)
		if tick%3 == 0 {
			sender.Hide(1)
		} else {
			sender.Show(1, Interest{Priority: 1})
		}
		sender.Retire(encoder)
		sender.Send(encoder, Receipt{Command: tick}, Budget{Bytes: 1100, DatagramBytes: 1100}, discard{})
		encoder.Finish()
	}
	if entries, words := cap(sender.log.entries.storage), store.pool.liveWords; entries > 500 || words > 10_000 {
		t.Errorf("one entity holds %d entries and %d words", entries, words)
	}
}

func wordsOf(s Sample) []int32 {
	if s.Version == nil {
		return nil
	}
	return slices.Clone(s.Version.Words)
}

func TestHeldSurvivesBothCodings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		later := Held{1 << 20, rapid.Uint64().Draw(t, "later")}
		held := Held{later.Newest - rapid.Int64Range(-80, 80).Draw(t, "behind"), rapid.Uint64().Draw(t, "held")}
		var w bitio.Writer
		later.Write(&w)
		held.WriteBefore(&w, later)
		if r := bitio.NewReader(w.AppendTo(nil)); ReadHeld(&r, later.Newest+99) != later || ReadHeldBefore(&r, later) != held {
			t.Fatal("changed on the way")
		}
	})
}

// BenchmarkEncode is one tick of 64 moving entities for 64 clients.
func BenchmarkEncode(b *testing.B) {
	store := NewStore(testFormat(b))
	record := schema.Record{Mask: 1, Words: make([]int32, 3)}
	var senders []*Sender
	encoder := NewEncoder(store)
	for range 64 {
		senders = append(senders, NewSender(store, 1, 64))
	}
	b.ReportAllocs()
	for tick := int64(1000); b.Loop(); tick++ {
		store.Begin(tick)
		record.Words[0], record.Words[1] = int32(tick%80), int32(tick*40)
		for id := uint32(1); id <= 64; id++ {
			store.Put(id, &record, schema.Every)
		}
		for i, sender := range senders {
			for id := uint32(1); id <= 64 && tick == 1000; id++ {
				sender.Show(id, Interest{Priority: 1})
			}
			sender.Acknowledge(Held{Newest: max(sender.NextSeq()-2-int64(i%8), 0)})
			sender.Retire(encoder)
			sender.Send(encoder, Receipt{Command: tick}, Budget{Bytes: 1100, DatagramBytes: 1100}, discard{})
		}
		encoder.Finish()
	}
}
