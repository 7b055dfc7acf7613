package schema

import (
	"errors"
	"math"
	"strconv"
)

// Validate checks a type that was read from a file, rather than compiled, and readies it for coding.
func (t *Type) Validate() error {
	errBad := errors.New("the schema is inconsistent")
	if t == nil || len(t.Words) > MaxWords || !t.Classes.Has(Recorder) {
		return errBad
	}

	next := 0
	for _, f := range t.Fields {
		if f.First != next || f.Count < 1 || f.Count > fieldWords {
			return errBad
		}
		next += f.Count
	}

	within := func(value, limit int) bool { return value >= 0 && value <= limit }
	for i, w := range t.Words {
		widthsFit := within(w.AngleBits, maxBits) && within(w.RawBits, 32)
		ordersFit := within(w.Order, maxBits) && within(w.WholeOrder, maxBits)
		if !widthsFit || !ordersFit || !within(w.RateWord, i) || w.PerUnit < 0 {
			return errBad
		}
		if w.RateWord > 0 && t.Words[w.RateWord-1].PerUnit == 0 { // a rate must be a float
			return errBad
		}
	}
	if next != len(t.Words) {
		return errBad
	}
	t.indexFields()
	return nil
}

// Migration converts values from a stored version of a type to today's. Fields pair by name; one that is new is
// zero, and one whose step or range has changed is rounded and clamped.
type Migration struct {
	from, to *Type
	sources  []int // for each of to's words, one of from's or -1
}

// NewMigration pairs the words of two versions of a type.
func NewMigration(from, to *Type) *Migration {
	old := map[string]int{}
	for i, name := range from.wordNames() {
		old[name] = i + 1
	}
	m := &Migration{from: from, to: to}
	for _, name := range to.wordNames() {
		m.sources = append(m.sources, old[name]-1)
	}
	return m
}

// wordNames numbers the words that share a name: those of a string or of a 64-bit integer.
func (t *Type) wordNames() (names []string) {
	repeats := map[string]int{}
	for _, w := range t.Words {
		names = append(names, w.Name+"#"+strconv.Itoa(repeats[w.Name]))
		repeats[w.Name]++
	}
	return names
}

// Convert writes today's words for stored ones.
func (m *Migration) Convert(stored, words []int32) {
	for i, source := range m.sources {
		if source < 0 {
			words[i] = 0
			continue
		}

		steps := float64(stored[source])
		from := &m.from.Words[source]
		to := &m.to.Words[i]
		if from.PerUnit != to.PerUnit {
			steps = math.Round(steps / from.stepsPerUnit() * to.stepsPerUnit())
		}
		words[i] = int32(min(max(steps, float64(to.Low)), float64(to.High)))
	}
}

func (w *Word) stepsPerUnit() float64 {
	if w.PerUnit == 0 {
		return 1
	}
	return w.PerUnit
}
