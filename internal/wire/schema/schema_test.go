package schema

import (
	"encoding/hex"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/netsync"
)

type point struct{ X, Y float64 }

type everything struct {
	On       bool
	Small    int8
	Kind     uint8 `net:"range=0:5"`
	Count    uint32
	Tick     int64
	Narrow   int     `net:"range=-100:100"`
	Velocity point   `net:"step=2"`
	Place    point   `net:"step=0.125,rate=Velocity,blend"`
	Heading  float32 `net:"angle,bits=10,blend"`
	Stick    float64 `net:"range=-1:1,bits=6"`
	Name     netsync.Name
	Bag      netsync.List[uint16]
	Money    int32      `net:"owner"`
	Plan     uint8      `net:"group"`
	Cache    complex128 `net:"-"`
}

func compile[T any](t testing.TB) *Type {
	compiled, err := Compile(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func sample() everything {
	value := everything{
		On: true, Small: -7, Kind: 5, Count: math.MaxUint32, Tick: -1 << 40, Narrow: -100, Velocity: point{320, -2}, Place: point{1.125, -9000},
		Heading: -90, Stick: 1, Name: netsync.NewName("Ünï"), Money: 800, Plan: 3,
	}
	value.Bag.Append(65535)
	return value
}

func TestValuesOnTheGridSurviveAndTheBytesAreStable(t *testing.T) {
	compiled := compile[everything](t)
	value := sample()
	words := make([]int32, len(compiled.Words))
	read := make([]int32, len(compiled.Words))
	if err := compiled.Capture(unsafe.Pointer(&value), words); err != nil {
		t.Fatal(err)
	}
	var w bitio.Writer
	compiled.Write(&w, nil, words)
	r := bitio.NewReader(w.AppendTo(nil))
	compiled.Read(&r, nil, read)
	var got everything
	compiled.Apply(unsafe.Pointer(&got), read)
	if got != value || r.Err() != nil {
		t.Errorf("got %+v (%v)", got, r.Err())
	}
	// Stored demos depend on this coding.
	if coded := hex.EncodeToString(w.AppendTo(nil)); coded != "dff6d0ffe7bc9f07580418fea4fc3fdd614eb7a1af000080082100e8000003f8b222" {
		t.Errorf("the coding has changed: %s", coded)
	}
}

func TestDeltasReproduceWhatEachClassMaySee(t *testing.T) {
	var s Schema
	s.Add(compile[everything](t))
	s.Add(compile[struct{}](t))
	s.Add(compile[struct{ Bulky [bulkyWords]int16 }](t))
	s.Add(compile[point](t))
	coder := Coder{Schema: &s}
	record := func(t *rapid.T, like *Record) (r Record) {
		s.Resize(&r, rapid.Uint64Range(0, 15).Draw(t, "mask"))
		for i, compiled := range s.Types {
			for at := range s.Part(&r, i) {
				word := &s.Part(&r, i)[at]
				if like != nil && like.Has(i) && rapid.Bool().Draw(t, "same") {
					*word = s.Part(like, i)[at]
				} else {
					*word = rapid.Int32Range(compiled.Words[at].Low, compiled.Words[at].High).Draw(t, "word")
				}
			}
		}
		return r
	}
	concealed := func(r Record, class Class) Record {
		r.Words, r.Bulk = slices.Clone(r.Words), slices.Clone(r.Bulk)
		if r.Has(0) {
			for _, f := range s.Types[0].Fields {
				if !f.Classes.Has(class) {
					clear(s.Part(&r, 0)[f.First : f.First+f.Count])
				}
			}
		}
		return r
	}
	rapid.Check(t, func(t *rapid.T) {
		base := record(t, nil)
		next := record(t, &base)
		class := Class(rapid.IntRange(0, 3).Draw(t, "class"))
		seconds := rapid.Float64Range(0, 1).Draw(t, "seconds")
		var w bitio.Writer
		classes, differing := s.Changes(&base, &next, Every)
		coder.Write(&w, &base, &next, class, seconds, ^differing, 0)
		first := w.Len()
		coder.Write(&w, &base, &next, class, seconds, ^differing, 0) // from what the coder has kept
		var again bitio.Writer
		again.Copy(&w, w.Since(first))
		if w.Len() != 2*first {
			t.Fatalf("%d bits, and %d the second time", first, again.Len())
		}
		r := bitio.NewReader(again.AppendTo(nil))
		known := concealed(base, class)
		want := concealed(next, class)
		var got Record
		s.Read(&r, &known, &got, class, seconds, 0)
		if r.Err() != nil || !got.Equal(&want) {
			t.Fatalf("got %v (%v), want %v", got, r.Err(), want)
		}
		if classes.Has(class) == known.Equal(&want) {
			t.Fatalf("Changes is wrong for class %d", class)
		}
	})
}

func TestBlendTakesTheShortWayAndStepsTheRest(t *testing.T) {
	compiled := compile[everything](t)
	from, to := everything{Heading: 157.5, Small: 1}, everything{Heading: -157.5, Small: 9, Place: point{X: 8}}
	older, newer := make([]int32, len(compiled.Words)), make([]int32, len(compiled.Words))
	_, _ = compiled.Capture(unsafe.Pointer(&from), older), compiled.Capture(unsafe.Pointer(&to), newer)
	var got everything
	compiled.Blend(unsafe.Pointer(&got), older, newer, 0.25)
	if got.Heading != 168.75 || got.Small != 1 || got.Place.X != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesSayWhatToDo(t *testing.T) {
	for want, goType := range map[string]reflect.Type{
		"use netsync.Name":        reflect.TypeFor[struct{ A string }](),
		"use an array or netsync": reflect.TypeFor[struct{ A [2]struct{ B []int } }](),
		"holds a pointer": reflect.TypeFor[struct {
			A *int `net:"-"`
		}](),
		"cannot replicate": reflect.TypeFor[struct{ A complex64 }](),
		"use range, step": reflect.TypeFor[struct {
			A int `net:"onwer"`
		}](),
		"bits needs a range": reflect.TypeFor[struct {
			A float64 `net:"bits=8"`
		}](),
		"lower bound": reflect.TypeFor[struct {
			A int `net:"range=5"`
		}](),
		"must hold 0": reflect.TypeFor[struct {
			A int `net:"range=1:5"`
		}](),
		"rate must name an earlier": reflect.TypeFor[struct {
			A float64 `net:"rate=B"`
		}](),
		"split it":        reflect.TypeFor[struct{ A [300]int16 }](),
		"is not a struct": reflect.TypeFor[int](),
	} {
		if _, err := Compile(goType); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %q", goType, err, want)
		}
	}
}

func TestMigrationPairsFieldsByName(t *testing.T) {
	type before struct {
		Gone  bool
		Place point `net:"step=0.5"`
		Level int16
	}
	type after struct {
		Level uint8 `net:"range=0:9"`
		New   int32
		Place point `net:"step=0.125"`
	}
	words := make([]int32, 4)
	NewMigration(compile[before](t), compile[after](t)).Convert([]int32{1, 3, -4, 50}, words)
	var got after
	compile[after](t).Apply(unsafe.Pointer(&got), words)
	if got != (after{Level: 9, Place: point{1.5, -2}}) {
		t.Errorf("got %+v", got)
	}
}
