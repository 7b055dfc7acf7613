package lab

import (
	"cmp"
	"io"
	"slices"

	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// bandwidthReport is in bits a second, for the mean client, without the transport's own.
type bandwidthReport struct {
	Down float64 `json:"down_bits_per_client_s"`
	Up   float64 `json:"up_bits_per_client_s"`
	// Framing is the rest of Down: headers, which entity and baseline an entry is of, and reliable messages' own.
	Framing    float64    `json:"framing_bits_per_client_s"`
	Components []costItem `json:"components"`
	Events     []costItem `json:"events"`
}

type costItem struct {
	Name   string     `json:"name"`
	Bits   float64    `json:"bits_per_client_s"`
	Fields []costItem `json:"fields,omitempty"`
}

// bitCounter counts the bits that clients read, which unlike those that a server codes are once for each client.
type bitCounter struct{ components, events []*schema.Type }

func countBits(def *world.Definition) bitCounter {
	c := bitCounter{def.Schema.Types, def.Events}
	for _, t := range slices.Concat(c.components, c.events) {
		t.FieldBits = make([]int64, len(t.Fields))
	}
	return c
}

func (c bitCounter) stop() {
	for _, t := range slices.Concat(c.components, c.events) {
		t.FieldBits = nil
	}
}

func (c bitCounter) report(played played) *bandwidthReport {
	r := &bandwidthReport{
		Down: 8 * played.DownBytes, Up: 8 * played.UpBytes,
		Components: costs(c.components, played.clientSeconds), Events: costs(c.events, played.clientSeconds),
	}
	r.Framing = r.Down
	for _, item := range slices.Concat(r.Components, r.Events) {
		r.Framing -= item.Bits
	}
	return r
}

func costs(types []*schema.Type, clientSeconds float64) []costItem {
	dearestFirst := func(a, b costItem) int { return cmp.Compare(b.Bits, a.Bits) }
	items := []costItem{}
	for _, t := range types {
		item := costItem{Name: t.Name}
		for i, bits := range t.FieldBits {
			if rate := float64(bits) / clientSeconds; bits > 0 {
				item.Bits, item.Fields = item.Bits+rate, append(item.Fields, costItem{Name: t.Fields[i].Name, Bits: rate})
			}
		}
		slices.SortStableFunc(item.Fields, dearestFirst)
		if item.Bits > 0 {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, dearestFirst)
	return items
}

// leastListedShare keeps the fields that cost next to nothing out of the table. JSON has them all.
const leastListedShare = 0.002

func (r *bandwidthReport) text(out io.Writer) {
	t := table{layout: "lrr"}
	row := func(name string, bits float64) { t.add("%s\t%.0f\t%.1f%%", name, bits, 100*bits/max(r.Down, 1)) }
	t.add("")
	t.add("for each client\tbits/s\tshare")
	row("down", r.Down)
	row("  headers and framing", r.Framing)
	for i, item := range slices.Concat(r.Components, r.Events) {
		if i >= len(r.Components) {
			item.Name += " (event)"
		}
		row("  "+item.Name, item.Bits)
		for _, field := range item.Fields {
			if field.Bits >= leastListedShare*r.Down {
				row("    "+field.Name, field.Bits)
			}
		}
	}
	t.add("up\t%.0f", r.Up)
	t.write(out)
}
