// Package input turns a host's input into commands, and keeps sending those until the server has them.
package input

import (
	"time"

	"github.com/hindsight/hindsight/internal/client/timeline"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/pace"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync/transport"
)

// minPacketRate repeats a packet between slow ticks, so that one loss does not cost a whole tick, and keeps the link
// while the command clock stands still.
const minPacketRate = 36

// Controls is a client's input and its commands.
type Controls struct {
	world *world.World
	// held is the host's input for this frame.
	held    []int32
	sampler *command.Sampler
	outbox  *command.Outbox
	made    int64
	madeAt  [command.Kept]time.Duration // by command

	// The last packet left at sentAt, and sent was its newest command.
	sentAt time.Duration
	sent   int64
	// echoed is the newest command of a packet that the server has, which need not be repeated.
	echoed int64
	pace   pace.Limit
}

// New returns controls with nothing held.
func New(w *world.World) *Controls {
	c := &Controls{world: w}
	c.SetFormat(w.CommandFormat())
	return c
}

// SetFormat says what a command holds. It must come before the first frame.
func (c *Controls) SetFormat(format command.Format) {
	c.held = make([]int32, len(format.Input.Words))
	c.sampler = command.NewSampler(format.Input)
	c.outbox = command.NewOutbox(format)
}

// Held returns the words of this frame's input, for the host to write.
func (c *Controls) Held() []int32 { return c.held }

// Outbox returns the recent commands and the waiting requests.
func (c *Controls) Outbox() *command.Outbox { return c.outbox }

// Made returns how many commands have been made.
func (c *Controls) Made() int64 { return c.made }

// Present records the picture that is now on screen, its camera, and the input whose aim it was drawn with.
func (c *Controls) Present(stamp command.Stamp, camera command.Camera, input []int32) {
	c.sampler.Present(stamp, camera, input)
}

// Sample makes a command for every tick that the command clock has passed. The stamp and the camera stand in for a host
// that has presented nothing yet.
func (c *Controls) Sample(times *timeline.Timeline, stamp command.Stamp, camera command.Camera) {
	w := c.world
	c.sampler.Frame(c.held, times.CommandTick(), stamp, camera)
	due := int64(times.CommandTick())
	// After a long hitch the server has already run neutral commands for the older numbers.
	worthSending := min(w.Ticks(world.MaxSilence)/2, command.MaxPerPacket)
	first := max(c.outbox.Newest()+1, due-worthSending+1)
	if c.outbox.Newest() == 0 {
		first = due
	}

	for number := first; number <= due; number++ {
		next := c.sampler.Next(number, c.outbox.Steps())
		next.Stamp.Eye = rewind.EyeWithinLimit(w, next.Stamp.Eye, number)
		c.outbox.Add(next)
		c.madeAt[uint64(number)%command.Kept] = times.Now()
		c.made++
	}
}

// TakeEcho takes a snapshot's word, which arrived at a time, on the newest packet that the server has.
func (c *Controls) TakeEcho(times *timeline.Timeline, d *snapshot.Datagram, arrival time.Duration) {
	echoed := d.Receipt.Echoed
	if echoed <= 0 || c.outbox.Find(echoed) == nil {
		return
	}
	c.echoed = max(c.echoed, echoed)
	sentAt := c.madeAt[echoed%command.Kept]
	heldAtServer := time.Duration(float64(d.Receipt.EchoAge.Duration(c.world.TickRate)) / times.Speed())
	c.pace.RoundTrip(times.Now(), arrival-sentAt-heldAtServer)
	times.Echo(d, sentAt)
}

// Packet returns the commands after acked that the server lacks, or nil if it is not time to send. The bytes are valid
// until the next call.
func (c *Controls) Packet(times *timeline.Timeline, conn transport.Conn, held snapshot.Held, acked int64) []byte {
	now := times.Now()
	rate := max(c.world.TickRate, minPacketRate)
	due := c.outbox.Newest() != c.sent || now-c.sentAt >= time.Second/minPacketRate
	if !due || !c.pace.Admit(now, rate, transport.MinBudgetBytes) {
		return nil
	}
	c.sent = c.outbox.Newest()
	c.sentAt = now
	budget := c.pace.Budget(rate, transport.MinBudgetBytes, min(conn.Budget(rate), transport.MaxDatagramBytes))
	return c.outbox.Packet(command.Header{Held: held, Waited: times.SinceKnown()}, max(acked, c.echoed), budget)
}
