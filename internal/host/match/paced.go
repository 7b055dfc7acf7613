package match

import (
	"time"

	"github.com/hindsight/hindsight/internal/engine"
)

// Paced returns a Tick that keeps time as Server.Run does, and so slows the match down under load. It calls cost after
// each tick, for how long that tick is taken to have lasted.
func (m *Match[I]) Paced(cost func() time.Duration) func(now time.Duration) (next time.Duration) {
	state := (*engine.Handle)(m.Server.World).State()
	pacer := state.Server.Pacer
	return func(now time.Duration) time.Duration {
		pacer.Skip(now)
		if pacer.Due() > now {
			return pacer.Due()
		}
		state.RunTick(now)
		lasted := cost()
		pacer.Ran(lasted)
		return max(pacer.Due(), now+lasted)
	}
}
