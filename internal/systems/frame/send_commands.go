package frame

import (
	"time"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync/transport"
)

// minPacketRate repeats a packet between slow ticks, so that one loss does not cost a whole tick, and keeps the link
// while the command clock stands still.
const minPacketRate = 36

// SendCommands sends one packet, once prediction has found which of its commands need their camera.
func SendCommands(c *client.Client) func() {
	var sent int64
	return func() {
		if c.Phase != client.Playing || c.Playback != 0 || c.Outbox.Newest() == sent && c.Now-c.LastSentAt < time.Second/minPacketRate {
			return
		}
		rate := max(c.TickRate, minPacketRate)
		if !c.Pace.Admit(c.Now, rate, transport.MinBudgetBytes) {
			return
		}
		header := command.Header{Held: c.Receiver.Held(), Waited: c.Now - c.KnownAt}
		budget := c.Pace.Budget(rate, transport.MinBudgetBytes, min(c.Conn.Budget(rate), transport.MaxDatagramBytes))
		packet := c.Outbox.Packet(header, max(c.Acked, c.Echoed), budget)
		c.Conn.SendDatagram(packet)
		sent = c.Outbox.Newest()
		c.LastSentAt = c.Now
		c.Stats.BytesUp += int64(len(packet))
	}
}
