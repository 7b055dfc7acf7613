package replay

import (
	"fmt"
	"math/bits"
	"slices"
	"sort"
	"time"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// lastHold is how long the last picture stays.
const lastHold = time.Second

// Player shows a replay in a world of its own, which no server feeds and no system runs in. It is that world's
// space.Picture.
type Player struct {
	Stage *client.Client

	pictures  []Picture
	shown     *Picture
	startedAt time.Duration
	clocks    map[world.Entity]netsync.Time
	placed    *arche.CachedFilter
}

// Play starts, at its present time, the replay that a client has been sent.
func Play(c *client.Client, data []byte) (*Player, error) {
	pictures, err := decode(c.World.Def, data)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	stage := client.New(c.World.Def, c.Session.Conn(), control.Hello{}, c.World.Log)
	stage.World.Rules = c.World.Rules
	stage.World.Level = c.World.Level
	return &Player{
		Stage: stage, pictures: pictures, startedAt: c.Timeline.Now(),
		clocks: map[world.Entity]netsync.Time{}, placed: stage.World.With(stage.World.Drawn.ID),
	}, nil
}

// Show sets the stage for a time on the client's clock, and returns nil once the replay is over.
func (p *Player) Show(now time.Duration) *Picture {
	if len(p.pictures) == 0 {
		return nil
	}
	w := p.Stage.World
	due := p.pictures[0].Command + w.Ticks(now-p.startedAt)
	if due > p.pictures[len(p.pictures)-1].Command+w.Ticks(lastHold) {
		return nil
	}
	next := sort.Search(len(p.pictures), func(i int) bool { return p.pictures[i].Command > due })
	if picture := &p.pictures[max(next-1, 0)]; picture != p.shown {
		p.set(picture)
	}
	return p.shown
}

// Query returns that of the player whose picture is shown.
func (p *Player) Query() space.Query {
	self, _ := p.Stage.World.Entity(p.shown.Self)
	return space.Query{Space: p.Stage.Space, Picture: p, Asker: self, Tick: p.shown.Command}
}

func (p *Player) set(picture *Picture) {
	w := p.Stage.World
	for _, slot := range w.Slots {
		if slot.ID != 0 && !slices.ContainsFunc(picture.things, func(t thing) bool { return t.id == slot.ID }) {
			w.Unbind(slot.ID)
		}
	}
	clear(p.clocks)
	for i := range picture.things {
		p.place(&picture.things[i])
	}
	p.shown = picture
	w.SetTick(picture.Command)
	p.Stage.EndFrame()
}

func (p *Player) place(t *thing) {
	w := p.Stage.World
	e := p.Stage.Replica.Materialise(t.id)
	w.Reshape(e, t.record.Mask|w.Transform.Bit)
	w.Apply(e, &t.record, false)

	blends := t.blends
	for left := t.record.Mask; left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		eachBlend(w.Def.Schema.Types[index], w.Pointer(e, index), func(value *float64) {
			if len(blends) > 0 {
				*value = blends[0]
				blends = blends[1:]
			}
		})
	}
	*w.Drawn.Ensure(e) = components.Drawn{Pose: t.pose, Visible: true}
	*w.Transform.Get(e) = space.TransformOf(&t.pose)
	p.clocks[e] = t.clock
	w.Changes.Note(e)
}

// Pose implements space.Picture.
func (p *Player) Pose(_ space.Query, e world.Entity) (components.Pose, bool) {
	if drawn := p.Stage.World.Drawn.Get(e); drawn != nil {
		return drawn.Pose, true
	}
	return components.Pose{}, false
}

// Layers implements space.Picture.
func (p *Player) Layers(q space.Query, e world.Entity) physics.Layers { return q.Space.Layers(e) }

// Component implements space.Picture.
func (p *Player) Component(q space.Query, e world.Entity, component int, into unsafe.Pointer) bool {
	return q.Space.Component(e, component, into)
}

// Clock implements space.Picture.
func (p *Player) Clock(_ space.Query, e world.Entity) netsync.Time { return p.clocks[e] }

// Near implements space.Picture.
func (p *Player) Near(_ space.Query, _ *space.Probe, found []world.Entity) []world.Entity {
	return rewind.AllColliders(p.Stage.World, p.placed, found)
}
