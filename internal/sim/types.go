package sim

import (
	"fmt"
	"reflect"

	arche "github.com/mlange-42/arche/ecs"
)

// typeTable finds Arche's id for a Go type. Every game.Get asks it, and it is several times faster than a map.
type typeTable struct {
	entries [1 << typeTableBits]struct {
		goType reflect.Type
		id     arche.ID
	}
}

// typeTableBits leaves the table half empty at Arche's limit of 256 types.
const typeTableBits = 9

// find returns the place of a type, or the free one where it belongs.
func (t *typeTable) find(goType reflect.Type) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	at := uint64(reflect.ValueOf(goType).Pointer()) * goldenRatio >> (64 - typeTableBits)
	for t.entries[at].goType != goType && t.entries[at].goType != nil {
		at = (at + 1) % uint64(len(t.entries))
	}
	return at
}

func (w *World) register(goType reflect.Type) arche.ID {
	entry := &w.types.entries[w.types.find(goType)]
	entry.goType, entry.id = goType, arche.TypeID(w.Arche, goType)
	return entry.id
}

// TypeID returns Arche's id for a registered component.
func (w *World) TypeID(goType reflect.Type) arche.ID {
	entry := &w.types.entries[w.types.find(goType)]
	if entry.goType == nil {
		panic(unregistered(goType))
	}
	return entry.id
}

// CheckRegistered panics if the game has used a component through Arche that it never registered. It allocates.
func (w *World) CheckRegistered() {
	if ids := arche.ComponentIDs(w.Arche); len(ids) > w.registered {
		info, _ := arche.ComponentInfo(w.Arche, ids[w.registered])
		panic(unregistered(info.Type))
	}
}

func unregistered(goType reflect.Type) string {
	return fmt.Sprintf("the component %[1]s is not registered: call game.Replicate[%[1]s](g), or game.Register[%[1]s](g) if it is never sent, before the game starts", goType)
}
