package accuracy

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/predict"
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
	format := w.CommandFormat()
	input := *format.Input
	input.Words, input.Fields = slices.Concat(input.Words, probeType.Words), slices.Clone(input.Fields)
	for _, field := range probeType.Fields {
		field.First += len(format.Input.Words)
		input.Fields = append(input.Fields, field)
	}
	format.Input = &input
	return format
}

// probeClient must come before the client's first frame.
func probeClient(c *client.Client) {
	c.SetCommandFormat(probed(&c.Core))
}

// hold is what the next frame samples, and the aim that the host's Present, which follows, shows with its stamp.
func (p *probe) hold(c *client.Client) {
	_ = probeType.Capture(unsafe.Pointer(p), c.Input[len(c.Def.Input.Words):]) // clamping is all that is wanted
	c.Sampler.Present(command.Stamp{}, command.Camera{}, c.Input)
}

// probeOf is zero for the command of a server's bot.
func probeOf(w *core.Core, c *command.Command) (p probe) {
	if words := c.Input[len(w.Def.Input.Words):]; len(words) > 0 {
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
	*core.Core
	around func(p probe, systems func())
	// stride is where the lab has walked the running command's entity, while steering is set.
	stride   stride
	steering bool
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
func hook(w *core.Core, around func(p probe, systems func())) {
	p := &prober{Game: w.Commands.Game, Core: w, around: around}
	w.Commands.Game = p
	w.SystemEnded.Listen(func(string) { p.keepStride() })
}

func (p *prober) RunSystems() {
	run := &p.Commands.Run
	if p.Space.Self != run.Pilot.First() || run.Instant {
		p.Game.RunSystems()
		return
	}
	input := probeOf(p.Core, run.Command)
	p.around(input, func() {
		if input.Steers {
			p.walk(input)
		}
		p.Game.RunSystems()
		p.steering = false
	})
}

// walk moves the entity as the probe says, ahead of the game's systems.
func (p *prober) walk(input probe) {
	e := p.Space.Self
	wish := physics.Vec3{X: input.Wish.X, Y: input.Wish.Y}.RotateZ(-input.Aim.Yaw)
	_, p.steering = p.Walkers.Walk(e, physics.MoveInput{Forward: wish.X, Right: -wish.Y, Up: float64(input.Up), Aim: input.Aim})
	if p.steering {
		p.stride = stride{*p.Transform.Get(e), *p.Walker.Get(e), *p.Eye.Get(e), p.Hitbox.Get(e).Shape}
	}
}

// keepStride undoes the game's own walk after the system that made it, so that its later systems see the lab's.
func (p *prober) keepStride() {
	e := p.Space.Self
	if !p.steering || !p.Alive(e) {
		return
	}
	transform := p.Transform.Get(e)
	walker := p.Walker.Get(e)
	eye := p.Eye.Get(e)
	hitbox := p.Hitbox.Get(e)
	if transform != nil && walker != nil && eye != nil && hitbox != nil && transform.Life == p.stride.transform.Life {
		*transform, *walker, *eye, hitbox.Shape = p.stride.transform, p.stride.walker, p.stride.eye, p.stride.shape
		p.Changes.Note(e)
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

func (f *footings) note(w *core.Core) {
	if !w.Alive(w.Space.Self) {
		return
	}
	now := footing{number: w.Tick, began: f.began}
	if t := w.Transform.Get(w.Space.Self); t != nil {
		now.origin = t.Origin
		now.teleports = t.Teleports
	}
	if eye := w.Eye.Get(w.Space.Self); eye != nil {
		now.eye = eye.Offset
	}
	if attached := w.Attached.Get(w.Space.Self); attached != nil {
		now.attached = *attached
	}
	*f.at(w.Tick) = now
}

func (f *footings) around(eye netsync.Time) [2]footing {
	both := [2]footing{*f.at(eye.Tick()), *f.at(eye.Tick() + 1)}
	both[0].began, both[1].began = 0, 0
	return both
}
