// Package timeline relates a client's own clock to the server's ticks.
package timeline

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Timeline is a client's idea of the time.
type Timeline struct {
	// Nudge shortens the view delay.
	Nudge time.Duration

	world *world.World
	// now is the host's clock, and elapsed the time since the frame before.
	now, elapsed time.Duration
	started      bool
	// firstEchoed is the first command that is known to have reached the server. Those before it were never made.
	firstEchoed int64
	sync        *clock.Sync
	// The local clock counts ticks at the server's speed, since it read baseTicks at the host's time baseAt.
	speed, baseTicks float64
	baseAt           time.Duration
	// The server was at knownTick when the host's clock was at knownAt.
	knownTick int64
	knownAt   time.Duration
	seqTicks  rewind.SeqTicks
	// playback, when not zero, is the time of a demo to draw.
	playback netsync.Time
}

// New returns the timeline of a client that has not yet heard from its server.
func New(w *world.World) *Timeline { return &Timeline{world: w, speed: 1} }

// BeginFrame moves the host's clock on.
func (t *Timeline) BeginFrame(now time.Duration) {
	t.elapsed = 0
	if t.started {
		t.elapsed = max(now-t.now, 0)
	}
	t.now = now
	t.started = true
}

// Now returns the host's clock.
func (t *Timeline) Now() time.Duration { return t.now }

// Elapsed returns the time since the frame before.
func (t *Timeline) Elapsed() time.Duration { return t.elapsed }

// ticksOf returns a span of the match's time in ticks.
func (t *Timeline) ticksOf(span time.Duration) float64 {
	return span.Seconds() * float64(t.world.TickRate)
}

// localTicks returns what the local clock reads at a time of the host's.
func (t *Timeline) localTicks(at time.Duration) float64 {
	return t.baseTicks + float64(t.ticksOf(at-t.baseAt)*t.speed)
}

// Speed returns how fast the match runs beside the host's clock: 1, or less while the server is overloaded.
func (t *Timeline) Speed() float64 { return t.speed }

// followSpeed takes the speed that a snapshot, which arrived at a time, says that the server has.
func (t *Timeline) followSpeed(slowdownPercent int, at time.Duration) {
	speed := 1 - float64(float64(slowdownPercent)/100)
	if speed == t.speed {
		return
	}
	t.baseTicks = t.localTicks(at)
	t.baseAt = at
	t.sync.Rescale(speed / t.speed)
	t.speed = speed
}

// Start follows the server's welcome, which came a round trip after the hello.
func (t *Timeline) Start(roundTrip time.Duration) {
	w := t.world
	config := clock.Config{
		TickRate: w.TickRate, IntervalTicks: float64(w.IntervalTicks()),
		MaxDelayTicks: t.ticksOf(w.MaxViewDelay), MaxAgeTicks: t.ticksOf(w.MaxRewind),
	}
	t.sync = clock.NewSync(config, t.localTicks(t.now), t.ticksOf(roundTrip))
}

// Know notes that the server was at a tick at a time of the host's.
func (t *Timeline) Know(tick int64, at time.Duration) {
	t.knownTick = tick
	t.knownAt = at
}

// KnownTick returns the newest tick that the server is known to have reached, or zero.
func (t *Timeline) KnownTick() int64 { return t.knownTick }

// SinceKnown returns how long ago KnownTick was heard of.
func (t *Timeline) SinceKnown() time.Duration { return t.now - t.knownAt }

// GuessTick returns roughly the tick of a datagram that arrives now.
func (t *Timeline) GuessTick() int64 { return t.knownTick + int64(t.ticksOf(t.SinceKnown())*t.speed) }

// SeqTicks returns the ticks of recent datagrams.
func (t *Timeline) SeqTicks() *rewind.SeqTicks { return &t.seqTicks }

// Tune applies the techniques that are switched off, and the nudge. It comes before a frame's datagrams.
func (t *Timeline) Tune() {
	t.sync.NudgeTicks = t.ticksOf(t.Nudge)
	t.sync.FixedDelay = t.world.Off.Has(netsync.AdaptiveDelay)
	t.sync.Frozen = t.world.Off.Has(netsync.ClockSlew)
}

// Datagram takes one that arrived at a time.
func (t *Timeline) Datagram(d *snapshot.Datagram, arrival time.Duration) {
	t.seqTicks.Note(d.Seq, d.Tick)
	if d.Newest {
		t.Know(d.Tick, arrival)
	}
	if d.HasReceipt && d.Newest {
		t.followSpeed(d.Receipt.SlowdownPercent, arrival)
	}
	if d.HasReceipt {
		t.sync.Snapshot(float64(d.Tick), t.localTicks(arrival))
	}
	if d.HasReceipt && t.firstEchoed != 0 && d.Receipt.Command >= t.firstEchoed {
		t.sync.Receipt(float64(d.Tick - d.Receipt.Command))
	}
}

// Echo takes a datagram's word on when a packet, which left at a time, reached the server.
func (t *Timeline) Echo(d *snapshot.Datagram, sentAt time.Duration) {
	t.firstEchoed = cmp.Or(t.firstEchoed, d.Receipt.Echoed)
	t.sync.Echo(t.localTicks(sentAt), float64(d.Tick)-float64(float64(d.Receipt.EchoAge)/float64(netsync.OneTick)))
}

// Advance moves the view's clock and the commands' on to now. It comes after a frame's datagrams.
func (t *Timeline) Advance() { t.sync.Advance(t.localTicks(t.now)) }

// CommandTick returns the commands' clock.
func (t *Timeline) CommandTick() float64 { return t.sync.Command.Now }

// Times returns those of a picture drawn now: of other entities, and of the player's own.
func (t *Timeline) Times() (view, eye netsync.Time) {
	if t.playback != 0 {
		return t.playback, t.playback
	}
	view = netsync.Time(t.sync.View.Now * float64(netsync.OneTick))
	eye = netsync.Time(t.sync.Command.Now*float64(netsync.OneTick)) - netsync.OneTick
	return view, eye
}

// ViewDelay returns how far drawing aims to stay behind arriving snapshots.
func (t *Timeline) ViewDelay() time.Duration {
	if t.sync == nil {
		return 0
	}
	return time.Duration(t.sync.DelayTicks() / float64(t.world.TickRate) * float64(time.Second))
}

// PlayBack makes the client draw a time of a demo. It then makes no commands.
func (t *Timeline) PlayBack(at netsync.Time) { t.playback = at }

// PlayingBack reports whether the client shows a demo.
func (t *Timeline) PlayingBack() bool { return t.playback != 0 }
