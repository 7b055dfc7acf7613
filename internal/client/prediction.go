package client

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Prediction is the predicted set, how far it has been predicted, and what the server has said since.
type Prediction struct {
	Pilot predict.Pilot
	// Acked is the command that the newest own state follows; Predicted is the one that the world follows.
	Acked, Predicted int64
	ReceiptSeq       int64
	// ReceiptTick is the server's in that state. It is after Acked while commands are late.
	ReceiptTick int64
	// Own is the newest own state, while Fresh says that PredictReplay has yet to look at it.
	Own   []components.ID
	Fresh bool
	// Holding is set while too many commands are unacknowledged to predict more.
	Holding bool
}

// side is a client as its core sees it.
type side Client

func (d *side) NewBody() world.Entity { return d.Arche.NewEntity(d.Transform.ID) }

// NewSpawn reuses the entity that the same command made before a replay, so that exactly one is ever drawn.
func (d *side) NewSpawn(key components.Spawned) (world.Entity, *predict.Member) {
	m := (*Client)(d).Unconfirmed(key)
	if m == nil {
		m = d.Commands.Enlist(0, world.Entity{})
	}
	m.Orphan = false
	if d.Alive(m.Entity) {
		d.Reshape(m.Entity, 0)
	} else {
		m.Entity = d.Arche.NewEntity(d.Drawn.ID, d.Correction.ID)
	}
	return m.Entity, m
}

// Unconfirmed returns the member of an entity that a command has made and the server has yet to send, or nil.
func (c *Client) Unconfirmed(key components.Spawned) *predict.Member {
	for _, m := range c.Pilot.Touched {
		if m.ID == 0 && m.Key == key {
			return m
		}
	}
	return nil
}

// Despawn is World.Despawn. What the player's own commands have made, they may remove without a Borrow.
func (c *Client) Despawn(e world.Entity) {
	if c.Alive(e) && c.Spawned.Has(e) && c.Spawned.Get(e).Player == c.Pilot.ID {
		c.Commands.Borrow(e)
	}
	c.World.Despawn(e)
}

func (d *side) RemoveDespawned() {
	if !d.Commands.Run.Active {
		d.RemoveDoomed(func(components.ID) {})
	}
}

// EndCommand removes, of the server's entities, only those that the command has borrowed. A replay brings them back.
func (d *side) EndCommand(pilot *predict.Pilot) {
	for _, m := range pilot.Touched {
		if m.Ahead == d.Tick && m.ID != 0 {
			m.SampleSeq = d.Receiver.Newest(world.SlotOf(m.ID)).Seq
		}
	}
	d.RemoveDoomed(func(id components.ID) {
		if m := pilot.Touching(id); m != nil && m.ChangedCommand == d.Tick {
			d.Unbind(id)
		}
	})
}

func (d *side) Emit(eventType int, words []int32) {
	if !d.Off.Has(netsync.PredictedEvents) {
		d.Events.Predict(d.World, eventType, slices.Clone(words))
	}
}

func (d *side) Quantise(m *predict.Member) {
	owned := d.Def.Schema.Visible(schema.Owner)
	m.Update(d.World, m.Entity, owned, owned, owned)
}

func (d *side) Compensate(view *rewind.View, _ uint8) { view.Receiver = d.Receiver }
func (d *side) Witness(view *rewind.View)             { view.Receiver = d.Receiver }
func (d *side) Report(shot *predict.Shot)             { d.Shots.fired(shot) }

// Believe takes the player's word for its camera, and has the command carry it if that has yet to be sent.
func (d *side) Believe(eye physics.Vec3) (camera physics.Vec3, told bool) {
	run := &d.Commands.Run
	run.Command.HasCamera = run.Command.HasCamera || !run.Replay && !run.Neutral
	return run.Command.Camera.Near(eye), run.Command.HasCamera
}
