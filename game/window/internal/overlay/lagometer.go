package overlay

import (
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/netsync"
)

const columns = 180

// Lagometer remembers the last datagrams and frames of one client.
type Lagometer struct {
	client *client.Client
	stop   func()

	datagrams     [columns]arrival // by sequence number
	first, newest int64
	// margins is how far the newest snapshot was ahead of each frame, in milliseconds. Below zero it extrapolated.
	margins [columns]float64
	frames  int

	since             time.Duration
	counted           session.Traffic
	countedFrames     int64
	down, up, frameHz float64
}

type arrival struct {
	seq int64
	// lateness is the local time of arrival less the server's time of sending, so only differences mean anything.
	lateness time.Duration
}

// Listen starts afresh on a client.
func (l *Lagometer) Listen(c *client.Client) {
	if l.stop != nil {
		l.stop()
	}
	*l = Lagometer{client: c}
	l.stop = c.Replica.Arrivals.Listen(func(d replica.Arrival) {
		at := c.Timeline.Now() - c.Timeline.SinceKnown() // one that was overtaken came no sooner than the newest
		if l.first == 0 {
			l.first = d.Seq
		}
		l.newest = max(l.newest, d.Seq)
		if d.Seq > l.newest-columns {
			l.datagrams[d.Seq%columns] = arrival{d.Seq, at - netsync.AtTick(d.Tick).Duration(c.World.TickRate)}
		}
	})
}

// Frame notes the frame that was just advanced to.
func (l *Lagometer) Frame() {
	c := l.client
	l.margins[l.frames%columns] = 1000 * (netsync.AtTick(c.Replica.Receiver().NewestTick()) - c.Screen.View().View).Seconds(c.World.TickRate)
	if seconds := (c.Timeline.Now() - l.since).Seconds(); l.frames == 0 || seconds >= 1 {
		if l.frames > 0 {
			l.down = float64(c.Session.Traffic().BytesDown-l.counted.BytesDown) / seconds
			l.up = float64(c.Session.Traffic().BytesUp-l.counted.BytesUp) / seconds
			l.frameHz = float64(c.Screen.Counts.Frames-l.countedFrames) / seconds
		}
		l.since = c.Timeline.Now()
		l.counted = c.Session.Traffic()
		l.countedFrames = c.Screen.Counts.Frames
	}
	l.frames++
}

// Loss returns the share of the recent datagrams that have not come.
func (l *Lagometer) Loss() float64 {
	oldest := max(l.newest-columns+1, l.first)
	lost := 0
	for seq := oldest; seq <= l.newest; seq++ {
		if l.datagrams[seq%columns].seq != seq {
			lost++
		}
	}
	return float64(lost) / float64(l.newest-oldest+1)
}

// Draw shows the graphs and the figures.
func (l *Lagometer) Draw(c *Column) {
	const graph, bar = 44, float64(Width-2*padding) / columns
	client := l.client
	x, y := c.panel("Lagometer", fmt.Sprintf("%s compensation", client.World.Mode), 2*graph+4*lineHeight+12)

	extrapolated := 0
	tallest := 25.0
	for _, margin := range l.margins {
		tallest = max(tallest, margin)
	}
	c.Fill(x, y+lineHeight, columns*bar, graph, ui.Ink.Fade(0.06))
	for i := range columns {
		margin := l.margins[(l.frames+i)%columns]
		left := x + float64(i)*bar
		zero := y + lineHeight + graph*0.7
		if margin >= 0 {
			height := graph * 0.7 * margin / tallest
			c.Fill(left, zero-height, bar, height, ui.Cool.Fade(0.85))
		} else {
			extrapolated++
			c.Fill(left, zero, bar, 2+min(-margin/50, 1)*(graph*0.3-2), ui.Accent)
		}
	}
	delay := 1000 * client.Timeline.ViewDelay().Seconds()
	c.Text(fmt.Sprintf("view delay %.0f ms", delay), x, y, ui.Mono(ui.Cool))
	c.Text(fmt.Sprintf("extrapolating %3.0f%%", 100*float64(extrapolated)/columns), x+208, y, ui.Mono(ui.Accent))

	y += lineHeight + graph + 6
	soonest, latest := time.Duration(math.MaxInt64), time.Duration(math.MinInt64)
	for _, d := range l.datagrams {
		if d.seq >= max(l.newest-columns+1, 1) {
			soonest = min(soonest, d.lateness)
			latest = max(latest, d.lateness)
		}
	}
	// One way cannot be measured, so the middle of the spread is put at half the ping.
	spread := latest - soonest
	floor := max(client.World.Ping(client.Predicted.PlayerID())/2-spread/2, 0)
	top := max(floor+spread, 50*time.Millisecond)
	c.Fill(x, y+lineHeight, columns*bar, graph, ui.Ink.Fade(0.06))
	for seq := max(l.newest-columns+1, l.first); seq <= l.newest; seq++ {
		height := float64(graph)
		color := ui.Bad
		if d := l.datagrams[seq%columns]; d.seq == seq {
			height, color = 1+(graph-1)*float64(floor+d.lateness-soonest)/float64(top), ui.Good.Fade(0.8)
		}
		c.Fill(x+float64(seq-l.newest+columns-1)*bar, y+lineHeight+graph-height, bar, height, color)
	}
	c.Text(fmt.Sprintf("snapshot delay %d-%d ms", floor.Milliseconds(), (floor+spread).Milliseconds()), x, y, ui.Mono(ui.Good))
	c.Text(fmt.Sprintf("loss %11.1f%%", 100*l.Loss()), x+216, y, ui.Mono(ui.Bad))

	y += lineHeight + graph + 6
	c.Text(fmt.Sprintf("ping %d ms, %.0f frames a second", client.World.Ping(client.Predicted.PlayerID()).Milliseconds(), l.frameHz), x, y, ui.Mono(ui.Ink))
	c.Text(fmt.Sprintf("down %.1f kB/s, up %.1f kB/s", l.down/1000, l.up/1000), x, y+lineHeight, ui.Mono(ui.Ink))
}
