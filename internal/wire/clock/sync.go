package clock

import "slices"

const (
	// The view delay covers this share of the waits between snapshots; extrapolation covers most of the rest.
	delayQuantile = 0.97
	delaySamples  = 128
	// The view delay is worked out again after this many snapshots.
	delayUpdateSamples = 8
	// The view delay and the command clock's lead each have this much to spare.
	delayMarginSeconds = 0.001
	leadMarginSeconds  = 0.002
	// The mean frame time is over about frameSamples frames. A longer frame than maxFrameSeconds counts as that long.
	frameSamples    = 16
	maxFrameSeconds = 0.05
	// outlierSeconds is the margin for Average.Add.
	outlierSeconds = 0.06
	// A mean deviation times this covers uniform jitter, with a little to spare.
	jitterCover = 2.4
	// maxCoverSeconds bounds that. A client that is starved of datagrams measures seconds of jitter, and would run its
	// commands so far ahead that the server could take none.
	maxCoverSeconds = 0.5
	// The clocks stop this long after a snapshot was due. A server that stalls falls behind for good, and the clocks
	// never run backwards, so this is the longest that they then wait for it to catch up.
	silenceSeconds = 0.7
	// A snapshot that announces slow motion and is later than this is taken at its word.
	slowedTicks = 2
)

// Config is fixed for a connection, except for the fields that a player may change.
type Config struct {
	TickRate      int
	IntervalTicks float64 // between snapshots, as announced
	MaxDelayTicks float64
	// MaxAgeTicks is the rewind limit: how old a command's view may be when it runs.
	MaxAgeTicks float64
	NudgeTicks  float64 // taken off the view delay
	FixedDelay  bool
	Frozen      bool // keep the first estimates
}

// Sync runs a client's two clocks: the view, a little behind the newest snapshot, and the command clock, far
// enough ahead that each command arrives just before its tick.
type Sync struct {
	Config
	View, Command Slewed

	down, up   Average // server time less local time, as each direction sees it
	roundTrip  float64 // from the handshake, until there is an echo
	frameTicks float64
	local      float64
	newestTick float64
	heardAt    float64
	slowed     bool // the snapshot that is being taken has said so

	// waits says how far the view must lag, and lateness how long after their ticks commands have run.
	waits, lateness quantile
	leadTicks       float64 // of the command clock, over the mean arrival of snapshots
}

// NewSync starts from the round trip of the handshake.
func NewSync(config Config, local, roundTrip float64) *Sync {
	return &Sync{Config: config, local: local, roundTrip: roundTrip}
}

// Ready reports whether a snapshot has arrived.
func (s *Sync) Ready() bool { return s.down.Ready() }

// Snapshot notes that the first datagram of a tick arrived at a local time.
func (s *Sync) Snapshot(tick, arrival float64) {
	// A snapshot that is late after a silence means that the server stalled, and its clock has lost that time.
	lost := s.down.Mean - (tick - arrival)
	afterSilence := s.Ready() && !s.Frozen && arrival > s.stopsAt()
	if afterSilence && lost > outlierSeconds*float64(s.TickRate) {
		s.down.Mean -= lost
		s.up.Mean -= lost
	} else if s.slowed && s.Ready() && lost > slowedTicks {
		// The server fell behind before it knew that it was overloaded. Slewing would take the clocks a long time.
		s.down.Mean -= lost
		s.up.Mean -= lost
		s.View.waiting = true
		s.Command.waiting = true
	}
	s.slowed = false

	s.heardAt = max(s.heardAt, arrival)
	if !s.Frozen || !s.down.Ready() {
		s.down.Add(tick-arrival, outlierSeconds*float64(s.TickRate))
	}

	if tick <= s.newestTick {
		return
	}
	if s.newestTick != 0 {
		s.waits.add(arrival + s.down.Mean - s.newestTick) // the lag at which the view would still have had a sample ahead
	}
	s.newestTick = tick
}

func (s *Sync) stopsAt() float64 {
	return s.heardAt + s.IntervalTicks + silenceSeconds*float64(s.TickRate)
}

// Receipt notes how many ticks the server's newest command was behind it.
func (s *Sync) Receipt(lateTicks float64) { s.lateness.add(lateTicks) }

// quantile follows the value that delayQuantile of the recent samples are within.
type quantile struct {
	value   float64
	samples [delaySamples]float64
	count   int
}

func (q *quantile) add(sample float64) {
	q.samples[q.count%delaySamples] = sample
	q.count++
	if q.count%delayUpdateSamples != 0 {
		return
	}
	sorted := q.samples
	known := sorted[:min(q.count, delaySamples)]
	slices.Sort(known)
	q.value = known[int(delayQuantile*float64(len(known)-1))]
}

// Rescale follows a change, by a factor, in how fast the local clock counts ticks. The link then takes that many times
// as many.
func (s *Sync) Rescale(factor float64) {
	s.roundTrip *= factor
	s.slowed = factor < 1
	if s.up.Ready() {
		s.up.Mean = s.down.Mean + float64((s.up.Mean-s.down.Mean)*factor)
	}
}

// Echo notes that a packet sent at a local time arrived at a server time.
func (s *Sync) Echo(sent, arrival float64) {
	if !s.Frozen || !s.up.Ready() {
		s.up.Add(arrival-sent, outlierSeconds*float64(s.TickRate))
	}
}

// DelayTicks returns how far the view aims to be behind the mean arrival of snapshots.
func (s *Sync) DelayTicks() float64 {
	delay := s.IntervalTicks
	if !s.FixedDelay {
		margin := float64(delayMarginSeconds * float64(s.TickRate))
		delay = min(max(min(s.waits.value, s.roomTicks()), delay)+margin, s.MaxDelayTicks)
	}
	return max(delay-s.NudgeTicks, 0)
}

// stallSeconds is the least lateness of commands that counts as a stall.
const stallSeconds = 0.075

// roomTicks returns the view delay that the rewind limit leaves, after the link and a stall of the commands. If the link
// alone is beyond the limit, a shorter delay would only freeze frames, and there is no bound.
func (s *Sync) roomTicks() float64 {
	afterLink := s.MaxAgeTicks - s.leadTicks - s.frameTicks
	if afterLink < s.IntervalTicks {
		return s.MaxDelayTicks
	}
	if s.lateness.value < stallSeconds*float64(s.TickRate) { // a few lost packets, which are not worth frozen frames
		return afterLink
	}
	return afterLink - s.lateness.value
}

// Advance moves both clocks to a local time.
func (s *Sync) Advance(local float64) {
	elapsed := max(local-s.local, 0)
	s.local += elapsed
	stopped := s.View.started && s.local > s.stopsAt()
	if !s.Ready() || stopped {
		return
	}

	// Commands leave once a frame, so the oldest of a frame needs that much more lead. A hitch is not the norm.
	s.frameTicks += (min(elapsed, maxFrameSeconds*float64(s.TickRate)) - s.frameTicks) / frameSamples
	lead := s.down.Mean + s.roundTrip
	if s.up.Ready() {
		lead = s.up.Mean + min(jitterCover*s.up.Deviation, maxCoverSeconds*float64(s.TickRate))
	}
	lead += s.frameTicks + leadMarginSeconds*float64(s.TickRate)
	s.leadTicks = lead - s.down.Mean

	s.View.Advance(elapsed, s.local+s.down.Mean-s.DelayTicks(), s.TickRate)
	s.Command.Advance(elapsed, s.local+lead, s.TickRate)
}
