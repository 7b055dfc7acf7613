// Package schema turns structs with `net` tags into quantised words, and codes those as bit-packed deltas.
// Reflection runs only while a type is compiled.
package schema

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
)

// MaxWords bounds one type: a word is a bool, a number or four bytes of a string.
const MaxWords = 256

// Class is a receiver's relation to an entity, which decides the fields that it is sent.
type Class uint8

// The classes. A Recorder is sent everything.
const (
	Stranger Class = iota
	Teammate
	Owner
	Recorder
	ClassCount = 4
)

// Classes is a set of classes.
type Classes uint8

const everyone Classes = 1<<ClassCount - 1

// Has reports whether the class is in the set.
func (a Classes) Has(c Class) bool { return a>>c&1 != 0 }

// Storage is how a word lies in memory.
type Storage uint8

// The storages. A 64-bit integer without a narrow range is two Int32 words.
const (
	Bool Storage = iota
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Int64
	Float32
	Float64
)

// Word describes one quantised value.
type Word struct {
	Name       string  // the path to it, by which it is matched in another version of the type
	Offset     uintptr `json:"-"`
	Storage    Storage
	Low, High  int32
	PerUnit    float64 `json:",omitempty"` // steps in one unit of a float
	AngleBits  int     `json:",omitempty"` // not zero: the value wraps
	RawBits    int     `json:",omitempty"` // not zero: sent whole, in this many bits
	Order      int     // the Golomb order of a change
	WholeOrder int     // and of a value with no baseline
	RateWord   int     `json:",omitempty"` // one more than the index of the word that this one is extrapolated by
	Blend      bool    `json:",omitempty"`
	Aim        bool    `json:",omitempty"`
	Button     bool    `json:",omitempty"`
	Subtick    bool    `json:",omitempty"`
}

// Field is a run of words that change together and are sent to the same classes.
type Field struct {
	Name         string
	First, Count int
	Classes      Classes `json:"Audience"`   // as demos know it
	Copied       bool    `json:",omitempty"` // outside prediction
	Extrapolated bool    `json:",omitempty"` // some word has a rate
}

// Type is a compiled struct.
type Type struct {
	Name    string
	Go      reflect.Type `json:"-"`
	Bytes   int          `json:"-"` // the size of the Go type
	Words   []Word
	Fields  []Field
	Classes Classes `json:"Audience"` // everyone who is sent any of its fields
	// FieldBits, while it is not nil, adds up the bits read for each field.
	FieldBits []int64 `json:"-"`

	index fieldIndex
}

// Hash is equal for two types exactly when they mean the same on the wire.
func (t *Type) Hash() uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, t.Name, t.Fields, t.Classes)
	for _, w := range t.Words {
		w.Offset = 0
		fmt.Fprint(h, w)
	}
	return h.Sum64()
}

// Followed returns a type that is coded as t's words and then another's. It describes no one struct in memory.
func (t *Type) Followed(by *Type) *Type {
	both := *t
	both.Words = slices.Concat(t.Words, by.Words)
	both.Fields = slices.Clone(t.Fields)
	for _, field := range by.Fields {
		field.First += len(t.Words)
		both.Fields = append(both.Fields, field)
	}
	both.indexFields()
	return &both
}

func (t *Type) fieldOf(word int) *Field {
	for i := range t.Fields {
		if f := &t.Fields[i]; word < f.First+f.Count {
			return f
		}
	}
	return nil
}
