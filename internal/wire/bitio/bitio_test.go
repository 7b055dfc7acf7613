package bitio

import (
	"testing"

	"pgregory.net/rapid"
)

func TestWhatIsWrittenIsRead(t *testing.T) {
	type item struct {
		kind, size int
		value      int64
	}
	rapid.Check(t, func(t *rapid.T) {
		var w, copied Writer
		var items []item
		w.Bits(0x2a, rapid.IntRange(0, 64).Draw(t, "prefix"))
		start := w.Len()
		for range rapid.IntRange(0, 40).Draw(t, "count") {
			it := item{rapid.IntRange(0, 2).Draw(t, "kind"), rapid.IntRange(0, 30).Draw(t, "size"), rapid.Int64Range(-1<<59, 1<<59).Draw(t, "value")}
			before := w.Len()
			w.Bits(^uint64(0), it.size*2)
			w.Truncate(before)
			switch it.kind {
			case 0:
				it.size = it.size*2 + 4
				it.value &= int64(^uint64(0) >> (64 - it.size))
				w.Bits(uint64(it.value), it.size)
			case 1:
				it.value = max(it.value, -it.value)
				w.Uint(uint64(it.value), it.size)
			default:
				w.Int(it.value, it.size)
			}
			items = append(items, it)
		}
		copied.Copy(&w, w.Since(start))
		r := NewReader(copied.AppendTo(nil))
		for i, it := range items {
			read := [](func() int64){
				func() int64 { return int64(r.Bits(it.size)) }, func() int64 { return int64(r.Uint(it.size)) }, func() int64 { return r.Int(it.size) },
			}[it.kind]
			if got := read(); got != it.value || r.Err() != nil {
				t.Fatalf("item %d: wrote %+v, read %d (%v)", i, it, got, r.Err())
			}
		}
		r.Bits(8)
		if r.Err() == nil {
			t.Fatal("reading past the end is no error")
		}
	})
}

func TestCountersSurviveTheirWrap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		near := rapid.Int64Range(1<<15, 1<<40).Draw(t, "near")
		off := rapid.Int64Range(-1<<15, 1<<15-1).Draw(t, "off")
		var w Writer
		w.Bits(uint64(near+off), CounterBits)
		if r := NewReader(w.AppendTo(nil)); r.Counter(near) != near+off {
			t.Fatal("wrong counter")
		}
	})
}
