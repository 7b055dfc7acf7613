package arena

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	knockbackSpeedPerPoint = 5
	mostKnockbackPoints    = 200
	slipSecondsPerPoint    = 0.002
	leastSlipSeconds       = 0.05
	mostSlipSeconds        = 0.2

	// Knockback is delayed only for a player whose round trip lies between these. The margin allows for a lost snapshot.
	leastKnockbackDelay  = 50 * time.Millisecond
	mostKnockbackDelay   = 300 * time.Millisecond
	knockbackDelayMargin = 33 * time.Millisecond
	// Delayed shoves are rounded up to a multiple of this period, and those that fall due together add up.
	shovePeriod = 33 * time.Millisecond
)

// shoves is the knockback that a body has coming. If the server pushed a body at once, its player would not know for a
// round trip, and would meanwhile shoot from another place than the one on screen. So the server schedules the push for
// the first command that the player will predict after hearing of it.
type shoves struct {
	_   struct{} `net:"owner,copy"`
	Due [16]shove
}

type shove struct {
	Tick     int64
	Velocity physics.Vec3 `net:"step=1"`
}

// at returns the slot for the first due tick at or after a tick, and that due tick.
func (s *shoves) at(w *game.World, tick int64) (due *shove, dueTick int64) {
	period := max(w.Ticks(shovePeriod), 1)
	index := (tick + period - 1) / period
	return &s.Due[index%int64(len(s.Due))], index * period
}

// knockBack pushes a victim after a delay. If the delay is too short to matter, or too long to bear, it pushes at once.
func knockBack(s *game.Server, blow *damage, delay time.Duration) {
	speed := min(blow.points, mostKnockbackPoints) * knockbackSpeedPerPoint
	velocity := blow.direction.Scale(float64(speed))
	if delay < leastKnockbackDelay || delay > mostKnockbackDelay {
		push(s.World, blow.victim, velocity)
		return
	}

	earliestTick := s.Tick() + s.Ticks(delay+knockbackDelayMargin)
	due, tick := game.Get[shoves](s, blow.victim).at(s.World, earliestTick)
	if due.Tick != tick {
		*due = shove{Tick: tick}
	}
	due.Velocity = due.Velocity.Add(velocity)
}

// takeShoves applies the knockback that is due in this command. It also notes the round trip, for the next to come.
func takeShoves(c *game.Command[Input]) {
	if s, onServer := c.Server(); onServer {
		game.Get[playerRecord](s, c.Player.Entity).roundTrip = c.RoundTrip()
	}
	if due, _ := game.Get[shoves](c, c.Self).at(c.World, c.Tick()); due.Tick == c.Tick() {
		push(c.World, c.Self, due.Velocity)
	}
}

func push(w *game.World, body game.Entity, velocity physics.Vec3) {
	transform := game.Get[components.Transform](w, body)
	walker := game.Get[components.Walker](w, body)
	transform.Velocity = transform.Velocity.Add(velocity)
	if walker.SlipSeconds == 0 {
		seconds := velocity.Len() * (slipSecondsPerPoint / knockbackSpeedPerPoint)
		walker.SlipSeconds = min(max(seconds, leastSlipSeconds), mostSlipSeconds)
	}
}
