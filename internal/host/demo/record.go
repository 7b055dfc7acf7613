package demo

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/internal/client/shots"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/version"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// verdictWait is how long a client's shot waits for the server's word before it is written without.
const verdictWait = 2 * time.Second

// Recorder writes a world's match to a file. The world's goroutine owns it.
type Recorder struct {
	state  *engine.State
	sink   *sink
	closed bool
	stops  []func()

	started    bool
	level      *level.Level
	world      worldState
	frames     bitio.Writer
	firstTick  int64 // of the chunk being filled, or zero
	baseTick   int64
	chunks     int
	events     []snapshot.Event
	shots      []Shot
	shotsTaken int64
	record     schema.Record
}

// Record starts recording a server's or a client's world.
func Record(path string, recorded *game.World) (*Recorder, error) {
	out, err := openSink(path)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	out.write(append([]byte(magic), Version))
	state := (*engine.Handle)(recorded).State()
	r := &Recorder{state: state, sink: out}
	r.stops = append(r.stops, state.FrameEnded.Listen(func(struct{}) {
		if r.Err() == nil {
			r.afterFrame()
		}
	}))
	if state.Client != nil {
		r.shotsTaken = state.Client.Shots.Counts().Fired
		state.Client.Shots.RecordedFrom = r.shotsTaken
		return r, nil
	}
	r.stops = append(r.stops, state.Commands.Shots.Listen(func(fired predict.Fired) {
		if r.Err() == nil {
			r.addShot(Shot{Shot: *fired.Shot, SeenHit: inferSeenHit(fired.Shot), Judged: true})
		}
	}))
	return r, nil
}

// Err says why the recording has stopped, if it has. The match goes on.
func (r *Recorder) Err() error { return r.sink.failure() }

// Close finishes the file.
func (r *Recorder) Close() error {
	if r.closed {
		return r.Err()
	}
	r.start()
	if r.state.Client != nil {
		r.takeClientShots(true)
	}
	r.flush()
	r.sink.write(appendChunk(nil, endChunk, nil))
	r.closed = true
	for _, stop := range r.stops {
		stop()
	}
	return r.sink.close()
}

func (r *Recorder) start() {
	if r.started {
		return
	}
	r.started, r.world.Format = true, r.state.World.Format()
	def := r.state.World.Def
	head := header{Game: def.Name, Engine: version.String(), Rules: r.state.World.Rules, Components: def.Schema.Types, Events: def.Events}
	if r.state.Client != nil {
		head.Player = uint32(r.state.Client.Predicted.PlayerID())
	}
	text, err := json.Marshal(head)
	r.sink.fail(err)
	r.sink.write(appendChunk(nil, headerChunk, text))
}

func (r *Recorder) afterFrame() {
	tick := r.state.World.Tick()
	interval := max(r.state.World.IntervalTicks(), int64((r.state.World.TickRate+maxFrameRate-1)/maxFrameRate))
	if c := r.state.Client; c != nil {
		if c.Session.Phase() != session.Playing {
			return
		}
		tick = c.Timeline.KnownTick()
		c.Predicted.Preferences.DebugShots = true
		r.takeClientShots(false)
	}
	r.start()
	r.takeEvents()
	if r.level != r.state.World.Level || tick-r.world.tick > maxFrameGapTicks {
		r.flush()
		r.writeLevel()
	} else if tick < r.world.tick+interval {
		return
	}
	if r.firstTick == 0 {
		r.firstTick = tick
		if r.chunks%chunksPerKeyframe == 0 {
			r.world.reset(tick)
		}
		r.baseTick = r.world.tick
	}
	r.frames.Bool(true)
	r.world.write(&r.frames, tick, len(r.state.World.Slots), r.slotState, r.events)
	r.events = r.events[:0]
	if tick-r.firstTick >= chunkSeconds*int64(r.state.World.TickRate) {
		r.flush()
	}
}

func (r *Recorder) writeLevel() {
	r.level = r.state.World.Level
	r.chunks = 0
	r.sink.write(appendChunk(nil, levelChunk, append([]byte(r.level.Name+"\x00"), r.level.Packed()...)))
}

func (r *Recorder) flush() {
	var out []byte
	if r.firstTick != 0 {
		kind := byte(framesChunk)
		if r.chunks%chunksPerKeyframe == 0 {
			kind = keyframeChunk
		}
		r.frames.Bool(false)
		span := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(r.baseTick)), uint64(r.world.tick))
		out = appendChunk(out, kind, r.frames.AppendTo(span))
		r.frames.Truncate(0)
		r.firstTick = 0
		r.chunks++
	}
	if len(r.shots) > 0 {
		out = appendChunk(out, shotsChunk, encodeShots(r.shots))
		r.shots = r.shots[:0]
	}
	if out != nil {
		r.sink.write(out)
	}
}

// takeEvents keeps what a bystander could have been sent, or on a client what it fired.
func (r *Recorder) takeEvents() {
	if c := r.state.Client; c != nil {
		for _, shown := range c.Events.Fired() {
			if !shown.Withdrawn {
				r.events = append(r.events, snapshot.Event{Type: shown.Type, Words: slices.Clone(shown.Words)})
			}
		}
		return
	}
	for eventType, words := range r.state.Server.Events.Public {
		r.events = append(r.events, snapshot.Event{Type: eventType, Words: slices.Clone(words)})
	}
}

// slotState returns an entity's state with a published pose in place of its Transform.
func (r *Recorder) slotState(slot int) (uint32, *schema.Record) {
	w := r.state.World
	if slot >= len(w.Slots) {
		return 0, nil
	}
	id := w.Slots[slot].ID
	version := r.newestOf(id)
	if version == nil {
		return 0, nil
	}
	if !version.Has(w.Transform.Index) {
		return uint32(id), &version.Record
	}

	types := r.world.Schema
	types.Resize(&r.record, version.Mask&^w.Transform.Bit|w.Published.Bit)
	for i := range types.Types {
		copy(types.Part(&r.record, i), types.Part(&version.Record, i))
	}
	if !version.Has(w.Published.Index) { // the recording client's own
		var transform components.Transform
		w.Transform.Decode(&version.Record, &transform)
		published := space.PublishedOf(&transform)
		w.Published.Encode(&published, &r.record)
	}
	return uint32(id), &r.record
}

// newestOf returns the state to record of an entity, or nil. A player who is away is left out.
func (r *Recorder) newestOf(id components.ID) *snapshot.Version {
	if c := r.state.Client; c != nil {
		if sample, shown := c.Replica.Newest(id); shown {
			return sample.Version
		}
		return nil
	}
	s := r.state.Server
	if p := s.Roster.StandsFor(id); p != nil && p.Gone() {
		return nil
	}
	return s.Entities.Store().Current(uint32(id))
}

func inferSeenHit(shot *predict.Shot) components.ID {
	if shot.SeenOK == shot.TestedOK && shot.Seen.Origin == shot.Tested.Origin && shot.Seen.Shape == shot.Tested.Shape {
		return shot.Hit
	}
	ray := shot.Ray
	if shot.Hit != 0 { // the ray was cut off where the tested pose met it
		ray.Length += shot.Seen.Origin.Dist(shot.Tested.Origin) + shot.Seen.Shape.Reach()
	}
	if _, _, met := shot.Seen.Shape.Cast(shot.Seen.Origin, shot.Seen.Angles, ray, 0); met && shot.SeenOK {
		return shot.Target
	}
	return 0
}

// takeClientShots writes the client's shots in order, each once the server has judged it or never will.
func (r *Recorder) takeClientShots(all bool) {
	c := r.state.Client
	count := c.Shots.Counts().Fired
	for r.shotsTaken = max(r.shotsTaken, count-shots.Kept); r.shotsTaken < count; r.shotsTaken++ {
		fired := c.Shots.At(r.shotsTaken)
		recent := c.Replica.Receipt().Acked-fired.Command < c.World.Ticks(verdictWait)
		logHasRoom := count-r.shotsTaken < shots.Kept*3/4
		if !all && !fired.Judged && recent && logHasRoom {
			return
		}
		r.addShot(judgedShot(c.World, fired))
	}
}

// judgedShot joins a client's own evidence with the server's verdict.
func judgedShot(w *world.World, fired *shots.Shot) Shot {
	verdict := &fired.Verdict
	shot := Shot{Shot: fired.Shot, SeenHit: fired.Hit, Judged: fired.Judged}
	shot.Hit = verdict.Hit
	shot.Clamped = verdict.Clamped
	shot.TestedOK = verdict.Target != 0 && verdict.Target == shot.Target
	if shot.TestedOK {
		shot.Rewound = netsync.AtTick(shot.Tick) - w.Span(time.Duration(verdict.RewindMillis)*time.Millisecond)
		shot.Tested.Origin = verdict.Origin
		shot.Tested.Angles = verdict.Angles
		shot.Tested.Shape = verdict.Shape
		shot.Present.Origin = verdict.Present
	}
	return shot
}

func (r *Recorder) addShot(shot Shot) {
	shot.ShooterName = r.name(shot.Player)
	if target, alive := r.state.World.Entity(shot.Target); alive && r.state.World.Controlled.Has(target) {
		shot.TargetName = r.name(r.state.World.Controlled.Get(target).Player)
	}
	r.shots = append(r.shots, shot)
}

func (r *Recorder) name(player components.ID) string {
	if e, alive := r.state.World.Entity(player); alive && r.state.World.Connection.Has(e) {
		return r.state.World.Connection.Get(e).Name.String()
	}
	return ""
}
