package arena

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

const (
	// Health and armour drain while they are above fullPoints, and never exceed mostPoints.
	fullPoints = 100
	mostPoints = 200
)

// Fighter is what everyone knows of a body. Read another player's with game.Seen, which agrees with the drawn pose.
type Fighter struct {
	Weapon Weapon `net:"range=0:8"`
	Dead   bool
	// Beaming is set while the lightning gun or the gauntlet runs.
	Beaming bool
}

// Vitals is a body's condition. Only its own player is sent it.
type Vitals struct {
	_              struct{} `net:"owner"`
	Health, Armour int16    `net:"range=0:200"`
	// RespawnTick is when a dead body returns, or a living one did. Firing brings it forward.
	RespawnTick int64
	// SpawnYaw is the way that this life began facing.
	SpawnYaw float64 `net:"angle,bits=10"`
}

// absorb takes damage, two thirds of it from the armour while that lasts.
func (v *Vitals) absorb(points int) {
	saved := min((2*points+2)/3, int(v.Armour)) // rounded up
	v.Armour -= int16(saved)
	v.Health = int16(max(int(v.Health)-points+saved, 0))
}

// The places of a body's hit zones in its components.Zones. Only old demos have those: a body is hit on its model's limbs.
const (
	ZoneHead = iota
	ZoneBody
	ZoneLegs
)

var headZone = components.NewZoneName("head")

// Turn reports the yaw that a host must turn its view to, after a spawn or a teleporter. Call it once after each
// Advance. It does not depend on the [Respawned] event, which a client that is still loading would miss.
func Turn(c *game.Client[Input]) (yaw float64, turn bool) {
	for event := range game.Events[Teleported](c) {
		if event.Value.Body == c.ID(c.Self()) && !event.Withdrawn {
			yaw = event.Value.Yaw
			turn = true
		}
	}

	vitals := game.Get[Vitals](c, c.Self())
	transform := game.Get[components.Transform](c, c.Self())
	if vitals == nil || transform == nil {
		return yaw, turn
	}
	lastTurned := game.Local[life](c)
	current := life{body: c.ID(c.Self()), number: transform.Life}
	if *lastTurned != current {
		*lastTurned = current
		return vitals.SpawnYaw, true
	}
	return yaw, turn
}

// life names one life of one body.
type life struct {
	body   components.ID
	number uint8
}
