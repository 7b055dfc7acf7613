package accuracy

import (
	"reflect"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// probe is the lab's own input. It rides behind the game's in every command, through the same sampler, packets and
// checks, so a game needs no aim or button of its own and never sees the lab's.
type probe struct {
	Aim  physics.Angles `net:"aim,bits=20"`
	Shot uint32         `net:"aim"` // names the click that was aimed in this picture
	Fire netsync.Button
	// Steers makes a walker follow Wish, a direction in the world, and Up, in place of the game's input.
	Steers bool         `net:"aim"`
	Wish   physics.Vec2 `net:"range=-1:1,bits=6"`
	Up     int8         `net:"range=-1:1"`
}

var probeType = func() *schema.Type {
	t, err := schema.Compile(reflect.TypeFor[probe]())
	if err != nil {
		panic(err)
	}
	return t
}()

// probed returns a world's command format with the probe after the game's input.
func probed(w *core.Core) command.Format {
	format := w.World.CommandFormat()
	format.Input = format.Input.Followed(probeType)
	return format
}

// probeClient must come before the client's first frame.
func probeClient(c *client.Client) {
	c.Controls.SetFormat(probed(c.Core))
}

// hold is what the next frame samples, and the aim that the host's Present, which follows, shows with its stamp.
func (p *probe) hold(c *client.Client) {
	_ = probeType.Capture(unsafe.Pointer(p), c.Controls.Held()[len(c.World.Def.Input.Words):]) // clamping is all that is wanted
	c.Controls.Present(command.Stamp{}, command.Camera{}, c.Controls.Held())
}

// probeOf is zero for the command of a server's bot.
func probeOf(w *core.Core, c *command.Command) (p probe) {
	if words := c.Input[len(w.World.Def.Input.Words):]; len(words) > 0 {
		probeType.Apply(unsafe.Pointer(&p), words)
	}
	return p
}

// quantised returns an aim as the server will read it.
func quantised(aim physics.Angles) physics.Angles {
	p := probe{Aim: aim}
	_ = probeType.Snap(unsafe.Pointer(&p)) // angles wrap, so none is out of range
	return p.Aim
}

func releaseButtons[I any](t *schema.Type, input *I) {
	for _, word := range t.Words {
		if word.Button {
			*(*netsync.Button)(unsafe.Add(unsafe.Pointer(input), word.Offset)) = netsync.Hold(false)
		}
	}
}

// prober stands between the engine and a game's command systems, and makes a world obey the probe.
type prober struct {
	predict.Game
	world  *world.World
	side   *core.Core
	around func(q *space.Query, p probe, systems func())
	// stride is where the lab has walked the running command's entity, steered, unless that is zero.
	stride  stride
	steered game.Entity
}

// stride is all that a walk writes.
type stride struct {
	transform components.Transform
	walker    components.Walker
	eye       components.Eye
	shape     physics.Shape
}

// hook makes a world obey the probe. around runs in place of the game's systems, which it must call, for the first
// entity of each player.
func hook(w *core.Core, around func(q *space.Query, p probe, systems func())) {
	p := &prober{Game: w.Commands.Game, world: w.World, side: w, around: around}
	w.Commands.Game = p
	w.SystemEnded.Listen(func(string) { p.keepStride() })
}

func (p *prober) RunSystems(q space.Query) {
	run := p.side.Commands.Running()
	if q.Asker != run.Set.First() || run.Bot {
		p.Game.RunSystems(q)
		return
	}
	input := probeOf(p.side, run.Command)
	p.around(&q, input, func() {
		if input.Steers {
			p.walk(q.Asker, q.Tick, input)
		}
		p.Game.RunSystems(q)
		p.steered = game.Entity{}
	})
}

// walk moves an entity as the probe says, ahead of the game's systems.
func (p *prober) walk(e game.Entity, tick int64, input probe) {
	w := p.world
	wish := physics.Vec3{X: input.Wish.X, Y: input.Wish.Y}.RotateZ(-input.Aim.Yaw)
	move := physics.MoveInput{Forward: wish.X, Right: -wish.Y, Up: float64(input.Up), Aim: input.Aim}
	if _, walked := p.side.Walkers.Walk(e, tick, move); walked {
		p.steered = e
		p.stride = stride{*w.Transform.Get(e), *w.Walker.Get(e), *w.Eye.Get(e), w.Hitbox.Get(e).Shape}
	}
}

// keepStride undoes the game's own walk after the system that made it, so that its later systems see the lab's.
func (p *prober) keepStride() {
	e := p.steered
	if !p.world.Alive(e) {
		return
	}
	transform := p.world.Transform.Get(e)
	walker := p.world.Walker.Get(e)
	eye := p.world.Eye.Get(e)
	hitbox := p.world.Hitbox.Get(e)
	if transform != nil && walker != nil && eye != nil && hitbox != nil && transform.Life == p.stride.transform.Life {
		*transform, *walker, *eye, hitbox.Shape = p.stride.transform, p.stride.walker, p.stride.eye, p.stride.shape
		p.world.Changes.Note(e)
	}
}

// footing is what a shooter's eye follows from, after one command.
type footing struct {
	number      int64
	origin, eye physics.Vec3
	teleports   uint8
	attached    components.Attached
	began       uint32
}

// footings is one side's record of a shooter, kept apart from the engine's own. Where the two sides' differ, the
// shooter was mispredicted.
type footings struct {
	ring [64]footing
	// began is the digest of the running command.
	began uint32
}

func (f *footings) at(number int64) *footing { return &f.ring[number%int64(len(f.ring))] }

func (f *footings) note(q *space.Query) {
	w := q.Space.World
	if !w.Alive(q.Asker) {
		return
	}
	now := footing{number: q.Tick, began: f.began}
	if t := w.Transform.Get(q.Asker); t != nil {
		now.origin = t.Origin
		now.teleports = t.Teleports
	}
	if eye := w.Eye.Get(q.Asker); eye != nil {
		now.eye = eye.Offset
	}
	if attached := w.Attached.Get(q.Asker); attached != nil {
		now.attached = *attached
	}
	*f.at(q.Tick) = now
}

func (f *footings) around(eye netsync.Time) [2]footing {
	both := [2]footing{*f.at(eye.Tick()), *f.at(eye.Tick() + 1)}
	both[0].began, both[1].began = 0, 0
	return both
}
