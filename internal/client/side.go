package client

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// side is what a client does for the commands that it predicts. It is a core.Side.
type side struct{ client *Client }

func (d side) NewBody() world.Entity {
	w := d.client.World
	return w.Arche.NewEntity(w.Transform.ID)
}

// NewSpawn reuses the entity that the same command made before a replay, so that exactly one is ever drawn.
func (d side) NewSpawn(run *predict.Run, key components.Spawned) (world.Entity, *predict.Member) {
	c := d.client
	w := c.World
	m := run.Set.Unconfirmed(key)
	if m == nil {
		m = c.Commands.Touch(0, world.Entity{})
	}
	m.Orphan = false
	if w.Alive(m.Entity) {
		w.Reshape(m.Entity, 0)
	} else {
		m.Entity = w.Arche.NewEntity(w.Drawn.ID, c.Smoother.Component())
	}
	return m.Entity, m
}

// RemoveDespawned leaves the server's entities alone.
func (d side) RemoveDespawned() { d.client.World.RemoveDoomed(func(components.ID) {}) }

// EndCommand removes, of the server's entities, only those that the command has borrowed. A replay brings them back.
func (d side) EndCommand(run *predict.Run) {
	w := d.client.World
	number := run.Command.Number
	for _, m := range run.Set.Touched {
		if m.Ahead == number && m.ID != 0 {
			newest, _ := d.client.Replica.Newest(m.ID)
			m.SampleSeq = newest.Seq
		}
	}
	w.RemoveDoomed(func(id components.ID) {
		if m := run.Set.Touching(id); m != nil && m.ChangedCommand == number {
			w.Unbind(id)
		}
	})
}

func (d side) Emit(run *predict.Run, eventType int, words []int32) {
	if !d.client.World.Off.Has(netsync.PredictedEvents) {
		d.client.Events.Predict(eventType, slices.Clone(words), run.Command.Number)
	}
}

func (d side) Quantise(m *predict.Member) { m.QuantiseOwned(d.client.World) }

func (d side) Compensate(run *predict.Run, view *rewind.View, _ uint8) { d.AsDrawn(run, view) }

func (d side) AsDrawn(_ *predict.Run, view *rewind.View) { view.Receiver = d.client.Replica.Receiver() }

func (d side) Report(_ *predict.Run, shot *predict.Shot) { d.client.Shots.Add(shot) }

// Camera takes the player's word for its camera, and has the command carry it if that has yet to be sent.
func (d side) Camera(run *predict.Run, eye physics.Vec3) (camera physics.Vec3, believed bool) {
	if unsent := !run.Replay && !run.Neutral; unsent {
		run.Command.HasCamera = true
	}
	return run.Command.Camera.Near(eye), run.Command.HasCamera
}
