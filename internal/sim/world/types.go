package world

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// typeTable finds Arche's id for a Go type. Every game.Get asks it, and it is several times faster than a map.
type typeTable struct {
	entries [1 << typeTableBits]struct {
		key    uintptr
		id     arche.ID
		single bool
	}
	count int // of the types that Arche should know
}

// typeTableBits leaves the table half empty at the limit of component types.
const typeTableBits = 9

// typeKey is the address of a type's descriptor, which is unique and never moves.
func typeKey(goType reflect.Type) uintptr { return (*[2]uintptr)(unsafe.Pointer(&goType))[1] }

// find returns the place of a type, or the free one where it belongs.
func (t *typeTable) find(goType reflect.Type) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	key := typeKey(goType)
	at := uint64(key) * goldenRatio >> (64 - typeTableBits)
	for t.entries[at].key != key && t.entries[at].key != 0 {
		at = (at + 1) % uint64(len(t.entries))
	}
	return at
}

func (w *World) register(goType reflect.Type) arche.ID {
	entry := &w.types.entries[w.types.find(goType)]
	entry.key = typeKey(goType)
	entry.id = arche.TypeID(w.Arche, goType)
	entry.single = slices.Contains(w.Def.Singles, goType)
	return entry.id
}

// TypeID returns Arche's id for a registered component.
func (w *World) TypeID(goType reflect.Type) arche.ID {
	entry := &w.types.entries[w.types.find(goType)]
	if entry.key == 0 {
		panic(unregistered(goType))
	}
	return entry.id
}

// Single returns a component of the match's entity, or nil if this world has not been sent that.
func (w *World) Single(goType reflect.Type) unsafe.Pointer {
	entry := &w.types.entries[w.types.find(goType)]
	if !entry.single {
		panic(fmt.Sprintf("%[1]s is not a singleton: call game.ReplicateSingle[%[1]s](g) before the game starts, or use game.Local", goType))
	}
	if match, alive := w.Entity(MatchID); alive {
		return w.Arche.GetUnchecked(match, entry.id)
	}
	return nil
}

// Local returns where the address of a resource is kept, which spares a lookup in Arche's map.
func (w *World) Local(goType reflect.Type) *unsafe.Pointer {
	key := typeKey(goType)
	for i := range w.locals {
		if w.locals[i].key == key {
			return &w.locals[i].value
		}
	}
	w.locals = append(w.locals, local{key: key})
	return &w.locals[len(w.locals)-1].value
}

type local struct {
	key   uintptr
	value unsafe.Pointer
}

// CheckRegistered panics if the game has used a component through Arche that it never registered.
func (w *World) CheckRegistered() {
	next := uint8(w.types.count) // Arche numbers types in order, but has no way to name the next
	if info, used := arche.ComponentInfo(w.Arche, *(*arche.ID)(unsafe.Pointer(&next))); used {
		panic(unregistered(info.Type))
	}
}

func unregistered(goType reflect.Type) string {
	return fmt.Sprintf("the component %[1]s is not registered: call game.Replicate[%[1]s](g), or game.Register[%[1]s](g) if it is never sent, before the game starts", goType)
}
