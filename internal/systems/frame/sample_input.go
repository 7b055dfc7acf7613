package frame

import (
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
)

// SampleInput makes a command for every tick that the command clock has passed.
func SampleInput(c *client.Client) func() {
	return func() {
		if c.Phase != client.Playing || c.Playback != 0 {
			return
		}
		c.Sampler.Frame(c.Input, c.Sync.Command.Now, c.Stamp(), c.Camera())
		due := int64(c.Sync.Command.Now)
		// After a long hitch the server has already run neutral commands for the older numbers.
		first := max(c.Outbox.Newest()+1, due-min(c.Ticks(world.MaxSilence)/2, command.MaxPerPacket)+1)
		if c.Outbox.Newest() == 0 {
			first = due
		}
		for number := first; number <= due; number++ {
			next := c.Sampler.Next(number, c.Outbox.Steps())
			next.Stamp.Eye = rewind.EyeWithinLimit(c.World, next.Stamp.Eye, number)
			c.Outbox.Add(next)
			c.SentAt[uint64(number)%command.Kept] = c.Now
			c.Stats.Commands++
		}
	}
}
