package world

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// Timing is when a client fires an event.
type Timing uint8

// The timings. Reliable events fire on arrival.
const (
	OnArrival Timing = iota
	AtViewTime
	Reliably
)

// Registry lists the types of a game.
type Registry struct {
	Schema                    schema.Schema
	Local                     []reflect.Type // components that are never sent
	Singles                   []reflect.Type // components of the match's own entity
	Input                     *schema.Type
	Events                    []*schema.Type
	Timings                   []Timing
	Requests                  []*schema.Type
	models                    []*model.Model
	compounds                 []*physics.Compound
	vehicles                  []*physics.Vehicle
	mistakes                  []error
	engineTypes, engineLocals int // how many of Schema's and Local's are the engine's

	Levels level.Cache
}

// Definition is a game, as one server or client sees it.
type Definition struct {
	*Registry
	level.Shelf
	Name    string
	Cameras bool
}

// NewRegistry returns a registry that holds the engine's own types.
func NewRegistry(input reflect.Type) *Registry {
	r := &Registry{}
	r.Input = r.compile(input)
	r.registerEngineComponents()
	r.AddEvent(reflect.TypeFor[ShotVerdict](), OnArrival)
	r.Events[ShotVerdictEvent].Name = "Verdict" // as demos know it
	r.AddEvent(reflect.TypeFor[MissileStop](), OnArrival)
	r.Events[MissileStopEvent].Name = "engine MissileStop"
	r.AddEvent(reflect.TypeFor[LightLaunch](), AtViewTime)
	r.Events[LightLaunchEvent].Name = "engine LightLaunch"
	return r
}

// compile returns an empty type after a mistake, which Err reports before anything runs.
func (r *Registry) compile(goType reflect.Type) *schema.Type {
	t, err := schema.Compile(goType)
	if err != nil {
		r.mistakes = append(r.mistakes, err)
		return &schema.Type{Name: goType.Name(), Go: goType}
	}
	return t
}

func (r *Registry) refuseRepeat(types []*schema.Type, goType reflect.Type) {
	if IndexOf(types, goType) >= 0 {
		r.mistakes = append(r.mistakes, fmt.Errorf("%s is registered twice: remove one", goType))
	}
}

// maxGameComponents is promised to games. With the engine's own, they fill schema.MaxComponents.
const maxGameComponents = 40

// AddComponent registers a replicated component.
func (r *Registry) AddComponent(goType reflect.Type) {
	r.refuseRepeat(r.Schema.Types, goType)
	if len(r.Schema.Types) == r.engineTypes+maxGameComponents {
		r.mistakes = append(r.mistakes, fmt.Errorf("%s is one too many: a game has %d replicated components of its own", goType, maxGameComponents))
		return
	}
	r.Schema.Add(r.compile(goType))
}

// AddLocal registers a component that is never sent.
func (r *Registry) AddLocal(goType reflect.Type) {
	r.refuseRepeat(r.Schema.Types, goType)
	if err := schema.CheckPlain(goType); err != nil {
		r.mistakes = append(r.mistakes, err)
	}
	r.Local = append(r.Local, goType)
}

// AddEvent registers an event.
func (r *Registry) AddEvent(goType reflect.Type, timing Timing) {
	r.refuseRepeat(r.Events, goType)
	r.Events = append(r.Events, r.compileMessage(goType))
	r.Timings = append(r.Timings, timing)
}

// AddRequest registers a request.
func (r *Registry) AddRequest(goType reflect.Type) {
	r.refuseRepeat(r.Requests, goType)
	r.Requests = append(r.Requests, r.compileMessage(goType))
}

// maxMessageWords keeps an event or a request, at its worst, well inside a datagram.
const maxMessageWords = 96

func (r *Registry) compileMessage(goType reflect.Type) *schema.Type {
	t := r.compile(goType)
	if len(t.Words) > maxMessageWords {
		r.mistakes = append(r.mistakes, fmt.Errorf("%s holds more than %d values: split it", goType, maxMessageWords))
	}
	return t
}

// Err returns every mistake made in registering.
func (r *Registry) Err() error {
	const maxTypes = 200 // Arche's tables overflow above 240, and the engine may need more of its own
	if count := len(r.Schema.Types) + len(r.Local) - r.engineTypes - r.engineLocals; count > maxTypes {
		return fmt.Errorf("the game has %d types of component, and the limit is %d", count, maxTypes)
	}
	return errors.Join(r.mistakes...)
}

// IndexOf finds a Go type in a list, or returns -1.
func IndexOf(types []*schema.Type, goType reflect.Type) int {
	for i, t := range types {
		if t.Go == goType {
			return i
		}
	}
	return -1
}

// Hashes identifies every type on the wire, the models, and the level and movement that prediction shares.
func (d *Definition) Hashes() []control.TypeHash {
	hashes := []control.TypeHash{{Name: "input " + d.Input.Name, Hash: d.Input.Hash()}}
	add := func(kind string, types []*schema.Type) {
		for _, t := range types {
			hashes = append(hashes, control.TypeHash{Name: kind + " " + t.Name, Hash: t.Hash()})
		}
	}
	add("component", d.Schema.Types)
	add("event", d.Events)
	add("request", d.Requests)
	for _, m := range d.models {
		hashes = append(hashes, control.TypeHash{Name: "model " + m.Name(), Hash: m.Hash()})
	}
	hashes = d.appendBodyHashes(hashes)
	level := control.TypeHash{Name: control.CollisionName}
	level.Hash = d.BareLevel().Hash()
	hashes = append(hashes, level)
	movement := schema.Type{Name: fmt.Sprint(d.Move, d.Cameras, d.Options.Layers)}
	return append(hashes, control.TypeHash{Name: "the movement config", Hash: movement.Hash()})
}
