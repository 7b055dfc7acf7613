package arena

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Speeds are in units a second. The pull slows over the last easingUnits of the rope.
	hookSpeed   = 800
	pullSpeed   = 800
	easingUnits = 100
	hookRefire  = 400 * time.Millisecond
	hookLife    = 10 * time.Second
	// hangUnits keeps the pull from pressing a body into the wall that holds its hook.
	hangUnits = 24
)

// HookPhase is what a hook is doing.
type HookPhase uint8

// The phases.
const (
	HookStowed HookPhase = iota
	HookFlying
	HookHolding
)

// Hook is a body's grapple. It is part of the predicted state and meets only the level, so it never mispredicts.
type Hook struct {
	Phase    HookPhase    `net:"range=0:2"`
	Velocity physics.Vec3 `net:"step=0.5"`
	Point    physics.Vec3 `net:"step=0.125,rate=Velocity,blend"`
	// ThrownTick is when it last left the hand.
	ThrownTick int64 `net:"owner"`
	// Spent is set from a throw until the button is let go.
	Spent bool `net:"owner"`
}

// release leaves Point as it is, so that the rope is not drawn sweeping away.
func (h *Hook) release() {
	h.Phase = HookStowed
	h.Velocity = physics.Vec3{}
}

func grapple(c *game.Command[Input]) {
	hook := game.Get[Hook](c, c.Self)
	if !c.Input.Grapple.Down() || game.Get[Fighter](c, c.Self).Dead || game.Single[Match](c).Over() {
		hook.Spent = false
		hook.release()
		return
	}

	age := c.Tick() - hook.ThrownTick
	inHand := hook.Phase == HookStowed && !hook.Spent
	switch {
	case inHand && age >= c.Ticks(hookRefire):
		*hook = Hook{
			Phase:      HookFlying,
			Velocity:   c.Input.Aim.Forward().Scale(hookSpeed),
			Point:      c.Eye(),
			ThrownTick: c.Tick(),
			Spent:      true,
		}
		game.Emit(c, Moved{Body: c.ID(c.Self), Motion: HookThrown})
		flyHook(c, hook, c.TickSeconds()+c.RoundTrip().Seconds())
	case age >= c.Ticks(hookLife):
		hook.release()
	case hook.Phase == HookFlying:
		flyHook(c, hook, c.TickSeconds())
	}

	if hook.Phase == HookHolding {
		pull(c, hook.Point)
	}
}

// flyHook catches on the level, and glances off doors and lifts.
func flyHook(c *game.Command[Input], hook *Hook, seconds float64) {
	hit := c.Trace(physics.Sweep{From: hook.Point, To: hook.Point.AddScaled(hook.Velocity, seconds), Layers: physics.LayerSolid})
	hook.Point = hit.End
	switch {
	case hit.Fraction == 1: // still in the air
	case hit.Body != 0: // a door or a lift
		hook.release()
	default:
		hook.Phase = HookHolding
		hook.Velocity = physics.Vec3{}
		game.Emit(c, Moved{Body: c.ID(c.Self), Motion: HookCaught})
	}
}

func pull(c *game.Command[Input], to physics.Vec3) {
	transform := game.Get[components.Transform](c, c.Self)
	rope := to.Sub(transform.Origin)
	share := min(max(rope.Len()-hangUnits, 0)/easingUnits, 1)
	transform.Velocity = rope.Normalize().Scale(pullSpeed * share)
	game.Get[components.Walker](c, c.Self).SlipSeconds = 2 * c.TickSeconds() // or ground friction would fight the pull
}
