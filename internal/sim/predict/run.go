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
	// Game is the game's own code. A lab may wrap it.
	Game Game
	// Began hears of every command before it runs.
	Began world.Signal[*Run]
	// Shots hears of every shot in full, while the world is still rewound.
	Shots world.Signal[Fired]

	world   *world.World
	space   *space.Space
	shifter *rewind.Shifter
	members *Members
	side    Side

	run     Run
	running bool
	// Scratch: the event being raised, the view of a rewind, and the view that finds an eye or a shot's evidence.
	words         []int32
	view, eyeView rewind.View
	// flown stands in for the command that fired a missile, when that is reported.
	flown struct {
		run     Run
		command command.Command
	}
}

// Game runs the game's own code for the command in progress. The query's asker is the entity that it runs for.
type Game interface {
	RunSystems(space.Query)
	RunIdle(space.Query)
	RunRequest(q space.Query, request *command.Request)
}

// Side is what a command needs done differently on a server and on a client.
type Side interface {
	// NewSpawn makes the entity that a command spawns, and its member unless the player is a bot.
	NewSpawn(run *Run, key components.Spawned) (world.Entity, *Member)
	// Emit raises an event of a command, and copies its words.
	Emit(run *Run, eventType int, words []int32)
	// Quantise leaves a controlled entity exactly as its player is sent it.
	Quantise(*Member)
	// Compensate says where a view of a command finds its samples, and may move its time. kind, below 32, is a kind
	// of shot that the player may have opted out of.
	Compensate(run *Run, view *rewind.View, kind uint8)
	// AsDrawn tells a view with the player's own stamp where to find what that player drew.
	AsDrawn(run *Run, view *rewind.View)
	// Camera returns a command's camera, or false if it gives none that the eye can explain.
	Camera(run *Run, eye physics.Vec3) (camera physics.Vec3, believed bool)
	// Report takes the evidence of a shot.
	Report(*Run, *Shot)
	// EndCommand follows each command.
	EndCommand(*Run)
}

// Run is a command in progress.
type Run struct {
	Set     *Set
	Command *command.Command
	// Trusted is the command's stamp within the server's limits. Clamped says whether that changed it.
	Trusted        command.Stamp
	Clamped        bool
	RoundTripTicks int64
	// HeardTick is that of the newest snapshot in the command's picture.
	HeardTick int64
	// Tick is when it runs, which for a late command is after its number.
	Tick int64
	Seed uint64
	// Bot is set for a server's bot, which has no latency and shifts nothing. Neutral is set for a command that stands
	// in for a lost one, and Replay for one that a client has run before.
	Bot, Neutral, Replay bool

	// The runner fills in the rest.

	// Self is the entity that the game's code is running for. It is nil for a player who controls nothing.
	Self *Member
	Rand physics.Rand

	spawns, shots uint8
	shot          Shot
	camera        believedCamera
}

// Requests hands out the requests that run with a command.
type Requests interface{ NextRequest() *command.Request }

// NewRunner returns a runner that has yet to be given its Game.
func NewRunner(s *space.Space, shifter *rewind.Shifter, members *Members, side Side) *Runner {
	return &Runner{world: s.World, space: s, shifter: shifter, members: members, side: side}
}

// Running returns the command in progress, or nil.
func (r *Runner) Running() *Run {
	if !r.running {
		return nil
	}
	return &r.run
}

// Last returns the command in progress, or else the one that ran last.
func (r *Runner) Last() *Run { return &r.run }

// RunCommand runs a command's requests, then the game's per-command systems for each entity that the player
// controls. It leaves their state quantised, so that a replay from a snapshot repeats the server exactly.
func (r *Runner) RunCommand(run Run, requests Requests) {
	set := run.Set
	number := run.Command.Number
	r.run = run
	r.run.Rand = physics.NewRand(run.Seed, uint64(number))
	r.running = true
	r.Began.Raise(&r.run)

	// A handler or a system may change what the player controls.
	var controlled [world.MaxControlled]*Member
	count := copy(controlled[:], set.Controlled)
	for request := requests.NextRequest(); request != nil; request = requests.NextRequest() {
		r.run.Self = controlled[0]
		r.Game.RunRequest(r.space.Ask(set.First(), number), request)
	}
	if count == 0 {
		r.Game.RunIdle(r.space.Ask(world.Entity{}, number))
	}
	for _, m := range controlled[:count] {
		if r.world.Alive(m.Entity) && set.Controlling(m.ID) == m {
			r.run.Self = m
			r.Game.RunSystems(r.space.Ask(m.Entity, number))
		}
	}

	r.record(set, number)
	r.side.EndCommand(&r.run)
	r.running = false
}

// record notes where a command has left the predicted set. A bot's state can wait for the end of the tick.
func (r *Runner) record(set *Set, command int64) {
	w := r.world
	if !r.run.Bot {
		r.side.Quantise(&set.Player)
	}
	for _, m := range set.Controlled {
		if !w.Alive(m.Entity) {
			continue
		}
		r.space.Follow(m.Entity, command)
		if !r.run.Bot {
			r.side.Quantise(m)
		}
		if !w.Prop.Has(m.Entity) { // a prop's trail is marked when the prop moves
			m.Mark(r.space, command)
		}
	}
	r.markTouched(set, command)
}

// Emit raises an event of the running command: at once for its player, and from the server for those who see
// the command's entity.
func (r *Runner) Emit(eventType int, value unsafe.Pointer) {
	def := r.world.Def
	t := def.Events[eventType]
	if def.Timings[eventType] == world.Reliably {
		panic("the event " + t.Name + " is reliable and cannot be predicted: use game.Send on the server")
	}
	r.words = slices.Grow(r.words[:0], len(t.Words))[:len(t.Words)]
	r.world.CheckRange(t.Capture(value, r.words))
	r.side.Emit(&r.run, eventType, r.words)
}

// Eye returns where the running command's entity looked from in the picture that the command was made in.
func (r *Runner) Eye() physics.Vec3 {
	if r.run.Self == nil {
		return physics.Vec3{}
	}
	r.Look(&r.eyeView, 0)
	return r.eyeView.EyeOf(&r.run.Self.Trail)
}

// Look makes a view that of the running command's picture, for a kind of shot.
func (r *Runner) Look(view *rewind.View, kind uint8) {
	run := &r.run
	*view = rewind.View{Space: r.space, Stamp: run.Trusted, Viewer: run.Set, PresentTick: run.Command.Number}
	view.Clamped = run.Clamped
	r.side.Compensate(run, view, kind)
}

// LookAsDrawn makes a view that of the stamp that the running command claims, whatever the server believes of it.
func (r *Runner) LookAsDrawn(view *rewind.View) {
	run := &r.run
	*view = rewind.View{Space: r.space, Stamp: run.Command.Stamp, Viewer: run.Set, PresentTick: run.Command.Number}
	r.side.AsDrawn(run, view)
}

// Rewind hands a function a query of the past that the running command's player saw.
func (r *Runner) Rewind(q space.Query, kind uint8, during func(past space.Query)) {
	run := &r.run
	run.shot = Shot{Player: run.Set.PlayerID(), Command: run.Command.Number, Index: run.shots, open: true}
	run.shots++
	defer func() { run.shot.open = false }()

	shoot := func(past space.Query) {
		during(past)
		r.reportShot(past)
	}
	if run.Bot {
		shoot(q)
		return
	}
	r.Look(&r.view, kind)
	r.shifter.Shift(q, &r.view, shoot)
}
