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

	// Knockback is announced to players whose round trip lies between these. The margin allows for a lost snapshot.
	leastAnnounced = 50 * time.Millisecond
	mostAnnounced  = 300 * time.Millisecond
	announceMargin = 33 * time.Millisecond
	// Announced shoves fall due on a grid of this period, and those due together add up.
	shovePeriod = 33 * time.Millisecond
)

// shoves is the knockback that a body has coming. Knockback at once would move a player who cannot yet know of it,
// and every shot of the next round trip would leave from another eye than the one on screen. So it is announced for
// the first command that the player will predict after hearing of it.
type shoves struct {
	_   struct{} `net:"owner,copy"`
	Due [16]shove
}

type shove struct {
	Tick     int64
	Velocity physics.Vec3 `net:"step=1"`
}

func (s *shoves) at(w *game.World, tick int64) (due *shove, dueTick int64) {
	period := max(w.Ticks(shovePeriod), 1)
	index := (tick + period - 1) / period
	return &s.Due[index%int64(len(s.Due))], index * period
}

// knockBack pushes a victim, after a notice if it is worth giving one.
func knockBack(s *game.Server, blow *damage, notice time.Duration) {
	velocity := blow.direction.Scale(float64(min(blow.points, mostKnockbackPoints) * knockbackSpeedPerPoint))
	if notice < leastAnnounced || notice > mostAnnounced {
		push(s.World, blow.victim, velocity)
		return
	}
	due, tick := game.Get[shoves](s, blow.victim).at(s.World, s.Tick()+s.Ticks(notice+announceMargin))
	if due.Tick != tick {
		*due = shove{Tick: tick}
	}
	due.Velocity = due.Velocity.Add(velocity)
}

func takeShoves(c *game.Command[Input]) {
	if s, onServer := c.Server(); onServer {
		game.Get[manners](s, c.Player.Entity).roundTrip = c.RoundTrip()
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
		walker.SlipSeconds = min(max(velocity.Len()*(slipSecondsPerPoint/knockbackSpeedPerPoint), leastSlipSeconds), mostSlipSeconds)
	}
}
