package frame

import (
	"time"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/rewind"
	"github.com/hindsight/hindsight/internal/world"
	"github.com/hindsight/hindsight/netsync/transport"
)

// minPacketRate repeats a packet between slow ticks, so that one loss does not cost a whole tick, and keeps the link
// while the command clock stands still.
const minPacketRate = 36

// SampleInput makes a command for every tick that the command clock has passed, and sends one packet.
func SampleInput(c *client.Client) func() {
	return func() {
		if c.Phase != client.Playing || c.Playback != 0 {
			return
		}
		c.Sampler.Frame(c.Input, c.Stamp())
		due := int64(c.Sync.Command.Now)
		// After a long hitch the server has already run neutral commands for the older numbers.
		first := max(c.Outbox.Newest()+1, due-min(c.Ticks(world.MaxSilence)/2, command.MaxPerPacket)+1)
		if c.Outbox.Newest() == 0 {
			first = due
		}
		for number := first; number <= due; number++ {
			next := c.Sampler.Next(number)
			next.Stamp.Eye = rewind.EyeWithinLimit(c.World, next.Stamp.Eye, number)
			c.Outbox.Add(next)
			c.SentAt[uint64(number)%command.Kept] = c.Now
			c.Stats.Commands++
		}
		if first > due && c.Now-c.LastSentAt < time.Second/minPacketRate {
			return
		}
		header := command.Header{Held: c.Receiver.Held(), Waited: c.Now - c.KnownAt}
		packet := c.Outbox.Packet(header, c.Acked, min(c.Conn.Budget(max(c.TickRate, minPacketRate)), transport.MaxDatagramBytes))
		c.Conn.SendDatagram(packet)
		c.LastSentAt = c.Now
		c.Stats.BytesUp += int64(len(packet))
	}
}
