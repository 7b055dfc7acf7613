package schema

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"

	"github.com/hindsight/hindsight/netsync"
)

const (
	defaultStepsPerUnit = 256
	defaultAngleBits    = 16
	// A struct or array of at most this many words is one field on the wire.
	fieldWords = 4
	// An integer with fewer than this many values besides its lowest is sent whole, and not as a change.
	rawValues = 16
)

// Compile describes a struct type, or says which field cannot replicate and what to use instead.
func Compile(goType reflect.Type) (*Type, error) {
	if goType.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct: wrap it in one", goType)
	}
	if err := CheckPlain(goType); err != nil {
		return nil, err
	}

	t := &Type{Name: goType.Name(), Go: goType, Bytes: int(goType.Size())}
	if err := t.addStruct(goType, "", 0, options{classes: everyone}); err != nil {
		return nil, fmt.Errorf("%s.%w", t.Name, err)
	}

	if len(t.Fields) == 0 {
		t.Classes = everyone
	}
	for _, f := range t.Fields {
		t.Classes |= f.Classes
	}
	t.indexFields()
	return t, nil
}

// CheckPlain refuses a type that holds a pointer: Arche moves components as raw bytes, which hides them from the
// garbage collector.
func CheckPlain(goType reflect.Type) error { return checkPlain(goType, goType.Name()) }

func checkPlain(goType reflect.Type, path string) error {
	advice := "keep it in a game.Local, and refer to entities by components.ID"
	switch goType.Kind() {
	case reflect.Struct:
		for field := range goType.Fields() {
			if err := checkPlain(field.Type, path+"."+field.Name); err != nil {
				return err
			}
		}
		return nil
	case reflect.Array:
		return checkPlain(goType.Elem(), path)
	case reflect.String:
		advice = "use netsync.Name or netsync.Text"
	case reflect.Slice:
		advice = "use an array or netsync.List"
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func:
	default:
		return nil
	}
	return fmt.Errorf("%s is a %s, which holds a pointer: %s", path, goType, advice)
}

func (t *Type) addStruct(goType reflect.Type, path string, offset uintptr, outer options) error {
	for field := range goType.Fields() {
		if field.Name == "_" {
			var err error
			outer, err = outer.with(field.Tag.Get("net"))
			if err != nil {
				return fmt.Errorf("%s_: %w", path, err)
			}
		}
	}

	spans := map[string][2]int{}
	for field := range goType.Fields() {
		tag := field.Tag.Get("net")
		if field.Name == "_" || tag == "-" {
			continue
		}
		name := path + field.Name
		first := len(t.Words)
		inner, err := outer.with(tag)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := t.add(field.Type, name, offset+field.Offset, inner); err != nil {
			return err
		}
		if inner.rate != "" {
			if err := t.extrapolate(first, spans[inner.rate]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		spans[field.Name] = [2]int{first, len(t.Words)}
	}
	return nil
}

// extrapolate ties the words from first on to those of their rate.
func (t *Type) extrapolate(first int, rate [2]int) error {
	errRate := errors.New("rate must name an earlier field of floats with the same shape and classes")
	if rate[1]-rate[0] != len(t.Words)-first {
		return errRate
	}

	for i := first; i < len(t.Words); i++ {
		by := rate[0] + i - first
		if t.Words[i].PerUnit == 0 || t.Words[by].PerUnit == 0 || t.fieldOf(i).Classes != t.fieldOf(by).Classes {
			return errRate
		}
		t.Words[i].RateWord = by + 1
		t.Words[i].Order = 1
		t.fieldOf(i).Extrapolated = true
	}
	return nil
}

func (t *Type) add(goType reflect.Type, name string, offset uintptr, o options) error {
	firstField := len(t.Fields)
	firstWord := len(t.Words)

	switch {
	case goType.PkgPath() == "github.com/mlange-42/arche/ecs":
		return fmt.Errorf("%s is an Arche %s, which means nothing in another world: use components.ID", name, goType.Name())
	case goType.Kind() == reflect.Struct:
		if err := t.addStruct(goType, name+".", offset, o); err != nil {
			return err
		}
	case goType.Kind() == reflect.Array && goType.Elem() == reflect.TypeFor[byte]() && goType.Len()%4 == 0 && !o.ranged:
		for at := 0; at < goType.Len() && len(t.Words) <= MaxWords; at += 4 {
			t.addField(name, o, Word{Offset: offset + uintptr(at), Storage: Int32, Low: math.MinInt32, High: math.MaxInt32, RawBits: 32})
		}
	case goType.Kind() == reflect.Array:
		for i := range goType.Len() {
			if err := t.add(goType.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+uintptr(i)*goType.Elem().Size(), o); err != nil {
				return err
			}
		}
	default:
		words, err := scalarWords(goType, offset, o)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		t.addField(name, o, words...)
	}

	if len(t.Words) > MaxWords {
		return fmt.Errorf("%s takes the type past %d values: split it", name, MaxWords)
	}
	if len(t.Words)-firstWord <= fieldWords {
		t.mergeFields(firstField, name)
	}
	return nil
}

func (t *Type) addField(name string, o options, words ...Word) {
	t.Fields = append(t.Fields, Field{Name: name, First: len(t.Words), Count: len(words), Classes: o.classes, Copied: o.copied})
	for _, w := range words {
		w.Name = name
		w.Aim = o.aim
		w.Subtick = o.subtick && !o.aim
		t.Words = append(t.Words, w)
	}
}

// mergeFields makes one field of those from first on, if they replicate alike.
func (t *Type) mergeFields(first int, name string) {
	if len(t.Fields)-first < 2 {
		return
	}

	merged := t.Fields[first]
	for _, f := range t.Fields[first+1:] {
		if f.Classes != merged.Classes || f.Copied != merged.Copied || f.Extrapolated {
			return
		}
		merged.Count += f.Count
	}
	merged.Name = name
	t.Fields = append(t.Fields[:first], merged)
}

var integers = map[reflect.Kind]Word{
	reflect.Bool:   {Storage: Bool, High: 1},
	reflect.Int8:   {Storage: Int8, Low: math.MinInt8, High: math.MaxInt8},
	reflect.Uint8:  {Storage: Uint8, High: math.MaxUint8},
	reflect.Int16:  {Storage: Int16, Low: math.MinInt16, High: math.MaxInt16},
	reflect.Uint16: {Storage: Uint16, High: math.MaxUint16},
	reflect.Int32:  {Storage: Int32, Low: math.MinInt32, High: math.MaxInt32},
	reflect.Uint32: {Storage: Int32, Low: math.MinInt32, High: math.MaxInt32},
}

func scalarWords(goType reflect.Type, offset uintptr, o options) ([]Word, error) {
	w, narrow := integers[goType.Kind()]
	switch kind := goType.Kind(); {
	case kind == reflect.Float32 || kind == reflect.Float64:
		w, err := floatWord(kind, o)
		w.Offset = offset
		return []Word{w}, err
	case goType == reflect.TypeFor[netsync.Button]():
		w.High = 3
		w.Button = true
	case narrow:
	case kind == reflect.Int || kind == reflect.Int64 || kind == reflect.Uint || kind == reflect.Uint64:
		w = integers[reflect.Int32]
		if goType.Size() != 8 {
			return nil, errors.New("int is not 64 bits wide on this platform: use int32 or int64")
		}
		if !o.ranged {
			w.Offset = offset
			w.Order = 2
			w.WholeOrder = 8
			high := w
			high.Offset += 4
			return []Word{w, high}, nil
		}
		w.Storage = Int64
	default:
		const advice = "use a bool, an integer, a float, or an array or struct of those, or tag it `net:\"-\"`"
		return nil, fmt.Errorf("a %s cannot replicate: %s", goType, advice)
	}
	if o.ranged && w.Storage != Bool && !w.Button {
		if o.low < math.MinInt32 || o.high > math.MaxInt32 {
			return nil, errors.New("the range is wider than 32 bits: leave it out")
		}
		w.Low, w.High = max(w.Low, int32(o.low)), min(w.High, int32(o.high))
	}

	w.Offset = offset
	w.Order = 2
	w.WholeOrder = 4
	w.Blend = o.blend && w.Storage != Bool
	if span := uint32(w.High - w.Low); span < rawValues {
		w.RawBits = bits.Len32(span)
	}
	return []Word{w}, nil
}

func floatWord(kind reflect.Kind, o options) (Word, error) {
	w := Word{Storage: Float64, Low: -math.MaxInt32, High: math.MaxInt32, PerUnit: defaultStepsPerUnit, Blend: o.blend}
	if kind == reflect.Float32 {
		w.Storage = Float32
	}
	switch {
	case o.angle:
		w.AngleBits = defaultAngleBits
		if o.bits != 0 {
			w.AngleBits = o.bits
		}
		w.Low, w.High = -1<<(w.AngleBits-1), 1<<(w.AngleBits-1)-1
		w.PerUnit = float64(int64(1)<<w.AngleBits) / 360
		w.Order = max(w.AngleBits-8, 0)
		w.WholeOrder = w.AngleBits - 2
		return w, nil
	case o.step != 0:
		w.PerUnit = 1 / o.step
	case o.bits != 0 && o.ranged:
		// An even number of steps puts zero and both ends of a symmetric range on the grid.
		w.PerUnit = float64(int64(1)<<o.bits-2) / (o.high - o.low)
	case o.bits != 0:
		return w, errors.New("bits needs a range, such as range=-1:1,bits=6")
	}

	// The Golomb orders suit a change of about 8 units, and a whole value of about 256.
	const maxOrder, maxWholeOrder = 20, 24
	scale := bits.Len64(uint64(w.PerUnit))
	w.Order = min(scale+3, maxOrder)
	w.WholeOrder = min(scale+8, maxWholeOrder)
	if o.ranged {
		low, high := math.Round(o.low*w.PerUnit), math.Round(o.high*w.PerUnit)
		if low < -math.MaxInt32 || high > math.MaxInt32 {
			return w, errors.New("the range holds more than 2^32 steps: narrow it or use a larger step")
		}
		w.Low, w.High = int32(low), int32(high)
		width := max(bits.Len32(uint32(w.High-w.Low))-2, 0)
		w.Order = min(w.Order, width)
		w.WholeOrder = min(w.WholeOrder, width)
	}
	return w, nil
}
