package schema

// fieldIndex lets a coder go straight from a word that has changed to its field.
type fieldIndex struct {
	fieldOf []uint16 // by word
	// nextExtrapolated holds, by word, the first from there on whose field is extrapolated, or else the number of words.
	nextExtrapolated []uint16
	// ranks holds, by field, how many fields before it each class is sent. The last row counts them all.
	ranks  [][ClassCount]uint16
	floats []uint16 // the words that are
}

func (t *Type) indexFields() {
	x := fieldIndex{
		fieldOf:          make([]uint16, len(t.Words)),
		nextExtrapolated: make([]uint16, len(t.Words)),
		ranks:            make([][ClassCount]uint16, len(t.Fields)+1),
	}
	for i, f := range t.Fields {
		for class := range Class(ClassCount) {
			x.ranks[i+1][class] = x.ranks[i][class]
			if f.Classes.Has(class) {
				x.ranks[i+1][class]++
			}
		}
		for n := range f.Count {
			x.fieldOf[f.First+n] = uint16(i)
		}
	}
	next := len(t.Words)
	for word := len(t.Words) - 1; word >= 0; word-- {
		if t.Fields[x.fieldOf[word]].Extrapolated {
			next = word
		}
		x.nextExtrapolated[word] = uint16(next)
		if storage := t.Words[word].Storage; storage == Float32 || storage == Float64 {
			x.floats = append(x.floats, uint16(word))
		}
	}
	t.index = x
}

// nextSuspect returns the first word, from one on, whose field may need coding, or else the number of words.
// Inlined, its loop would be short of registers.
//
//go:noinline
func (x *fieldIndex) nextSuspect(at int, base, words []int32) int {
	words = words[:x.nextExtrapolated[at]]
	base = base[:len(words)]
	for uint(at) < uint(len(words)) && base[at] == words[at] {
		at++
	}
	return at
}
