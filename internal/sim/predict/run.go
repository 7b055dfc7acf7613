package predict

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/physics"
)

// Runner runs commands in one world.
type Runner struct {
	// Run is the command that is running.
	Run  Run
	Game Game
	Side Side
	// TrailCommands is how many commands a member's trail remembers.
	TrailCommands int
	// Shots hears of every shot in full, while the world is still rewound.
	Shots world.Signal[*Shot]
	// Began hears of every command before it runs.
	Began world.Signal[*Run]

	world   *world.World
	space   *space.Space
	shifter *rewind.Shifter
	words   []int32 // of the event being raised
	spare   []*Member
	// The views of the running command: of its rewind, and for its eye or its evidence.
	view, eyeView rewind.View
}

// Game runs the game's own code for the command in progress.
type Game interface {
	RunSystems()
	RunIdle()
	RunRequest(requestType int, words []int32)
}

// Side is what a command needs done differently on a server and on a client.
type Side interface {
	// NewSpawn makes the entity that the running command spawns, and its member unless the player is a bot.
	NewSpawn(key components.Spawned) (world.Entity, *Member)
	// Emit raises an event of the running command, and copies its words.
	Emit(eventType int, words []int32)
	// Quantise leaves a driven entity exactly as its player is sent it.
	Quantise(*Member)
	// Compensate says where a view of the running command finds its samples, and may move its time. kind, below 32,
	// is a kind of shot that the player may have opted out of.
	Compensate(view *rewind.View, kind uint8)
	// Witness tells a view with the player's own stamp where to find what that player drew.
	Witness(view *rewind.View)
	// Believe returns the running command's camera, or false if that gives none that the eye can explain.
	Believe(eye physics.Vec3) (camera physics.Vec3, told bool)
	// Report takes the evidence of a shot.
	Report(*Shot)
	// EndCommand follows each command.
	EndCommand(*Pilot)
}

// Run is a command in progress.
type Run struct {
	Active  bool
	Pilot   *Pilot
	Self    *Member // nil for a request of a player who controls nothing
	Command *command.Command
	// Trusted is the command's stamp within the server's limits. Clamped says whether that changed it.
	Trusted        command.Stamp
	Clamped        bool
	RoundTripTicks int64
	// HeardTick is that of the newest snapshot in the command's picture.
	HeardTick int64
	// Tick is when it runs, which for a late command is after its number.
	Tick int64
	// Instant is set for a bot, which has no latency and shifts nothing.
	Instant bool
	Neutral bool
	Replay  bool
	Seed    uint64
	Rand    physics.Rand

	spawns, shots uint8
	shot          Shot
	vantage       vantage
}

// Requests hands out the requests that run with a command.
type Requests interface{ NextRequest() *command.Request }

// NewRunner returns a runner that has yet to be given its Game.
func NewRunner(s *space.Space, shifter *rewind.Shifter, side Side, trailCommands int) *Runner {
	return &Runner{world: s.World, space: s, shifter: shifter, Side: side, TrailCommands: trailCommands}
}

// RunCommand runs a command's requests, then the game's per-command systems for each entity that the player
// controls. It leaves their state quantised, so that a replay from a snapshot repeats the server exactly.
func (r *Runner) RunCommand(run Run, requests Requests) {
	w := r.world
	pilot := run.Pilot
	tick := w.Tick
	self := r.space.Self
	picture := r.space.Picture
	r.Run, w.Tick, r.space.Picture = run, run.Command.Number, r.space.Now()
	r.Run.Active, r.Run.Rand = true, physics.NewRand(run.Seed, uint64(w.Tick))

	r.Began.Raise(&r.Run)
	// A handler or a system may change what the player controls.
	var driven [world.MaxControlled]*Member
	count := copy(driven[:], pilot.Driven)
	for requests != nil {
		request := requests.NextRequest()
		if request == nil {
			break
		}
		r.Run.Self, r.space.Self = driven[0], pilot.First()
		r.Game.RunRequest(request.Type, request.Words)
	}
	if count == 0 {
		r.Run.Self, r.space.Self = nil, world.Entity{}
		r.Game.RunIdle()
	}
	for _, m := range driven[:count] {
		if w.Alive(m.Entity) && pilot.Driving(m.ID) == m {
			r.Run.Self, r.space.Self = m, m.Entity
			r.Game.RunSystems()
		}
	}
	r.record(pilot)

	r.Side.EndCommand(pilot)
	r.Run.Active = false
	r.Run.RoundTripTicks = 0
	w.Tick = tick
	r.space.Self = self
	r.space.Picture = picture
}

// record notes where the command has left the predicted set. A bot's state can wait for the end of the tick.
func (r *Runner) record(pilot *Pilot) {
	w := r.world
	if !r.Run.Instant {
		r.Side.Quantise(&pilot.Member)
	}
	for _, m := range pilot.Driven {
		if !w.Alive(m.Entity) {
			continue
		}
		r.space.Follow(m.Entity)
		if !r.Run.Instant {
			r.Side.Quantise(m)
		}
		if !w.Prop.Has(m.Entity) { // see MarkStep
			m.Mark(r.space, w.Tick)
		}
	}
	r.markTouched(pilot)
}

// Spawn makes an entity for the running command. It is predicted, and merges with the server's.
func (r *Runner) Spawn() world.Entity {
	w := r.world
	key := components.Spawned{Player: r.Run.Pilot.ID, Command: uint16(w.Tick), Index: r.Run.spawns}
	r.Run.spawns++
	e, m := r.Side.NewSpawn(key)
	*w.Spawned.Ensure(e) = key
	if m != nil {
		m.Key = key
		m.ChangedCommand = w.Tick
		m.Ahead = w.Tick
	}
	return e
}

// Emit raises an event of the running command: at once for its player, and from the server for those who see
// the command's entity.
func (r *Runner) Emit(eventType int, value unsafe.Pointer) {
	if def := r.world.Def; def.Timings[eventType] == world.Reliably {
		panic("the event " + def.Events[eventType].Name + " is reliable and cannot be predicted: use game.Send on the server")
	}
	t := r.world.Def.Events[eventType]
	r.words = slices.Grow(r.words[:0], len(t.Words))[:len(t.Words)]
	r.world.CheckRange(t.Capture(value, r.words))
	r.Side.Emit(eventType, r.words)
}

// Eye returns where the running command's entity looked from in the picture that the command was made in.
func (r *Runner) Eye() physics.Vec3 {
	if r.Run.Self == nil {
		return physics.Vec3{}
	}
	r.look(&r.eyeView, 0)
	return r.eyeView.EyeOf(&r.Run.Self.Trail)
}

// Look makes a view that of the running command's picture.
func (r *Runner) Look(view *rewind.View) { r.look(view, 0) }

func (r *Runner) look(view *rewind.View, kind uint8) {
	run := &r.Run
	*view = rewind.View{Space: r.space, Stamp: run.Trusted, Viewer: run.Pilot}
	view.Clamped = run.Clamped
	r.Side.Compensate(view, kind)
}

// Rewind runs a function in the past that the running command's player saw.
func (r *Runner) Rewind(kind uint8, during func()) {
	run := &r.Run
	run.shot = Shot{Player: run.Pilot.ID, Command: r.world.Tick, Index: run.shots, open: true}
	run.shots++
	defer func() { run.shot.open = false }()
	if run.Instant {
		during()
		r.reportShot()
		return
	}
	r.look(&r.view, kind)
	r.shifter.Shift(&r.view, func() {
		during()
		r.reportShot()
	})
}
