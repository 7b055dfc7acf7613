package world

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/physics"
)

// A prop names its compound and its vehicle by one more than their places in the game's lists.

// AddCompound registers a compound, unless that has been done.
func (r *Registry) AddCompound(c *physics.Compound) {
	if c == nil {
		r.mistakes = append(r.mistakes, errors.New("AddCompound was given nil: check the error of physics.NewCompound"))
		return
	}
	r.compounds = enlist(r, r.compounds, c, "compounds")
}

// AddVehicle registers a vehicle, unless that has been done.
func (r *Registry) AddVehicle(v *physics.Vehicle) {
	if v == nil {
		r.mistakes = append(r.mistakes, errors.New("AddVehicle was given nil"))
	} else if err := v.Check(); err != nil {
		r.mistakes = append(r.mistakes, err)
	} else {
		r.vehicles = enlist(r, r.vehicles, v, "vehicles")
	}
}

func enlist[T any](r *Registry, list []*T, item *T, kind string) []*T {
	switch {
	case slices.Contains(list, item):
		return list
	case len(list) == math.MaxUint8:
		r.mistakes = append(r.mistakes, fmt.Errorf("a game has at most %d %s", math.MaxUint8, kind))
		return list
	default:
		return append(list, item)
	}
}

// named is nil for a number that the game lacks, as one in a demo may be.
func named[T any](list []*T, number uint8) *T {
	if number == 0 || int(number) > len(list) {
		return nil
	}
	return list[number-1]
}

// NumberBody returns the numbers of a body's compound and vehicle, which are zero if it has none.
func (r *Registry) NumberBody(body *physics.Body) (compound, vehicle uint8, err error) {
	compound = uint8(slices.Index(r.compounds, body.Compound) + 1)
	vehicle = uint8(slices.Index(r.vehicles, body.Vehicle) + 1)
	if body.Compound != nil && compound == 0 {
		err = errors.New("clients do not know this body's Compound: pass it to Game.AddCompound before the server starts")
	} else if body.Vehicle != nil && vehicle == 0 {
		err = errors.New("clients do not know this body's Vehicle: pass it to Game.AddVehicle before the server starts")
	}
	return compound, vehicle, err
}

// HasVehicles reports whether the game has any.
func (r *Registry) HasVehicles() bool { return len(r.vehicles) > 0 }

// VehicleOf returns what a component names. Either may be nil.
func (r *Registry) VehicleOf(v *components.Vehicle) *physics.Vehicle {
	if v == nil {
		return nil
	}
	return named(r.vehicles, v.Kind)
}

// CompoundOf returns a living entity's compound, or nil.
func (w *World) CompoundOf(e Entity) *physics.Compound {
	if len(w.Def.compounds) == 0 || !w.Prop.Has(e) {
		return nil
	}
	return named(w.Def.compounds, w.Prop.Get(e).Compound)
}

func (r *Registry) appendBodyHashes(hashes []control.TypeHash) []control.TypeHash {
	var compounds, vehicles schema.Type
	for _, c := range r.compounds {
		compounds.Name += fmt.Sprintln(c.Hash())
	}
	for _, v := range r.vehicles {
		vehicles.Name += fmt.Sprintf("%.6v", *v)
	}
	if len(r.compounds) > 0 {
		hashes = append(hashes, control.TypeHash{Name: "the list of compounds", Hash: compounds.Hash()})
	}
	if len(r.vehicles) > 0 {
		hashes = append(hashes, control.TypeHash{Name: "the list of vehicles", Hash: vehicles.Hash()})
	}
	return hashes
}
