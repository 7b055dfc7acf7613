package demo

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/version"
	"github.com/hindsight/hindsight/internal/server"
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
	world      tableau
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
		r.shotsTaken = state.Client.Shots.Fired
		state.Client.Shots.RecordedFrom = r.shotsTaken
		return r, nil
	}
	r.stops = append(r.stops, state.Commands.Shots.Listen(func(shot *predict.Shot) {
		if r.Err() == nil {
			r.addShot(Shot{Shot: *shot, SeenHit: inferSeenHit(shot), Judged: true})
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
	r.started, r.world.Format = true, r.state.Format()
	def := r.state.Def
	head := header{Game: def.Name, Engine: version.String(), Rules: r.state.Rules, Components: def.Schema.Types, Events: def.Events}
	if r.state.Client != nil {
		head.Player = uint32(r.state.Client.Pilot.ID)
	}
	text, err := json.Marshal(head)
	r.sink.fail(err)
	r.sink.write(appendChunk(nil, headerChunk, text))
}

func (r *Recorder) afterFrame() {
	tick := r.state.Tick
	interval := max(r.state.IntervalTicks(), int64((r.state.TickRate+maxFrameRate-1)/maxFrameRate))
	if c := r.state.Client; c != nil {
		if c.Phase != client.Playing {
			return
		}
		tick = c.KnownTick
		c.Pilot.DebugShots = true
		r.takeClientShots(false)
	}
	r.start()
	r.takeEvents()
	if r.level != r.state.Level || tick-r.world.tick > maxFrameGapTicks {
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
	r.world.write(&r.frames, tick, len(r.state.Slots), r.slotState, r.events)
	r.events = r.events[:0]
	if tick-r.firstTick >= chunkSeconds*int64(r.state.TickRate) {
		r.flush()
	}
}

func (r *Recorder) writeLevel() {
	r.level = r.state.Level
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
		for _, shown := range c.Events.Fired {
			if !shown.Withdrawn {
				r.events = append(r.events, snapshot.Event{Type: shown.Type, Words: shown.Words})
			}
		}
		return
	}
	s := r.state.Server
	for _, posted := range s.Posted[:s.Sent] {
		if posted.To.Kind != server.ToPlayer && posted.To.Kind != server.ToGroup {
			r.events = append(r.events, snapshot.Event{Type: posted.Type, Words: slices.Clone(s.PostedWords[posted.Start:posted.End])})
		}
	}
}

// slotState returns an entity's state with a published pose in place of its Transform.
func (r *Recorder) slotState(slot int) (uint32, *schema.Record) {
	if slot >= len(r.state.Slots) {
		return 0, nil
	}
	id := uint32(r.state.Slots[slot].ID)
	var version *snapshot.Version
	if s := r.state.Server; s != nil {
		if id != 0 && s.Subject(components.ID(id)).Player != nil && s.PlayerByID(components.ID(id)) == nil {
			return 0, nil // away
		}
		version = s.Store.Current(id)
	} else if sample := r.state.Client.Receiver.Newest(slot); sample.Shows(id) {
		version = sample.Version
	}
	if version == nil {
		return 0, nil
	}
	if !version.Has(world.TransformIndex) {
		return id, &version.Record
	}
	s := r.world.Schema
	s.Resize(&r.record, version.Mask&^(1<<world.TransformIndex)|1<<world.PublishedIndex)
	for i := range s.Types {
		copy(s.Part(&r.record, i), s.Part(&version.Record, i))
	}
	if !version.Has(world.PublishedIndex) { // the recording client's own
		var t components.Transform
		s.Types[world.TransformIndex].Apply(unsafe.Pointer(&t), s.Part(&version.Record, world.TransformIndex))
		published := space.PublishedOf(&t)
		r.state.CheckRange(s.Types[world.PublishedIndex].Capture(unsafe.Pointer(&published), s.Part(&r.record, world.PublishedIndex)))
	}
	return id, &r.record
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
	log := &c.Shots
	kept := int64(len(c.Shots.Recent))
	for r.shotsTaken = max(r.shotsTaken, log.Fired-kept); r.shotsTaken < log.Fired; r.shotsTaken++ {
		fired := &log.Recent[r.shotsTaken%kept]
		if !all && !fired.Judged && c.Acked-fired.Command < c.Ticks(verdictWait) && log.Fired-r.shotsTaken < kept*3/4 {
			return
		}
		shot := Shot{Shot: fired.Shot, SeenHit: fired.Hit, Judged: fired.Judged}
		verdict := fired.Verdict
		shot.Hit = verdict.Hit
		shot.Clamped = verdict.Clamped
		shot.TestedOK = verdict.Target != 0 && verdict.Target == shot.Target
		if shot.TestedOK {
			shot.Rewound = netsync.AtTick(shot.Tick) - c.Span(time.Duration(verdict.RewindMillis)*time.Millisecond)
			shot.Tested.Origin = verdict.Origin
			shot.Tested.Angles = verdict.Angles
			shot.Tested.Shape = verdict.Shape
			shot.Present.Origin = verdict.Present
		}
		r.addShot(shot)
	}
}

func (r *Recorder) addShot(shot Shot) {
	shot.ShooterName = r.name(shot.Player)
	if target, alive := r.state.Entity(shot.Target); alive && r.state.Controlled.Has(target) {
		shot.TargetName = r.name(r.state.Controlled.Get(target).Player)
	}
	r.shots = append(r.shots, shot)
}

func (r *Recorder) name(player components.ID) string {
	if e, alive := r.state.Entity(player); alive && r.state.Connection.Has(e) {
		return r.state.Connection.Get(e).Name.String()
	}
	return ""
}
