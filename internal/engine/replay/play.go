package replay

import (
	arche "github.com/mlange-42/arche/ecs"

	"fmt"
	"math/bits"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
)

// lastHold is how long the last picture stays.
const lastHold = time.Second

// Player shows a replay in a world of its own, which no server feeds and no system runs in.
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
	pictures, err := decode(c.Def, data)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	stage := client.New(c.Def, c.Conn, c.Log)
	p := &Player{Stage: stage, pictures: pictures, startedAt: c.Now, clocks: map[world.Entity]netsync.Time{}, placed: stage.With(stage.Drawn.ID)}
	stage.Rules = c.Rules
	stage.Level = c.Level
	stage.Space.Picture = screen{stage.Space.Now(), p}
	return p, nil
}

// Show sets the stage for a time on the client's clock, and returns nil once the replay is over.
func (p *Player) Show(now time.Duration) *Picture {
	if len(p.pictures) == 0 {
		return nil
	}
	due := p.pictures[0].Command + p.Stage.Ticks(now-p.startedAt)
	if due > p.pictures[len(p.pictures)-1].Command+p.Stage.Ticks(lastHold) {
		return nil
	}
	next := sort.Search(len(p.pictures), func(i int) bool { return p.pictures[i].Command > due })
	if picture := &p.pictures[max(next-1, 0)]; picture != p.shown {
		p.set(picture)
	}
	return p.shown
}

func (p *Player) set(picture *Picture) {
	stage := p.Stage
	types := &p.Stage.Def.Schema
	for _, slot := range stage.Slots {
		if slot.ID != 0 && !slices.ContainsFunc(picture.things, func(t thing) bool { return t.id == slot.ID }) {
			stage.Unbind(slot.ID)
		}
	}
	clear(p.clocks)
	for i := range picture.things {
		t := &picture.things[i]
		e := stage.Materialise(t.id)
		blends := t.blends
		stage.Reshape(e, t.record.Mask|1<<world.TransformIndex)
		stage.Apply(e, &t.record, false)
		for left := t.record.Mask; left != 0; left &= left - 1 {
			shown := types.Types[bits.TrailingZeros64(left)]
			eachBlend(shown, stage.Arche.Get(e, stage.TypeID(shown.Go)), func(v *float64) {
				if len(blends) > 0 {
					*v = blends[0]
					blends = blends[1:]
				}
			})
		}
		*stage.Drawn.Ensure(e) = components.Drawn{Pose: t.pose, Visible: true}
		*stage.Transform.Get(e), p.clocks[e] = space.TransformOf(&t.pose), t.clock
		stage.Changes.Note(e)
	}
	stage.Space.Self, _ = stage.Entity(picture.Self)
	p.shown = picture
	stage.Tick = picture.Command
	stage.EndFrame()
}

// screen is the stage as a space.Picture. Its components are the stage's present ones.
type screen struct {
	space.Picture
	*Player
}

func (s screen) Pose(e world.Entity) (components.Pose, bool) {
	if drawn := s.Stage.Drawn.Get(e); drawn != nil {
		return drawn.Pose, true
	}
	return components.Pose{}, false
}

func (s screen) Clock(e world.Entity) netsync.Time { return s.clocks[e] }

func (s screen) Near(_ *space.Probe, found []world.Entity) []world.Entity {
	return rewind.AllColliders(s.Stage.World, s.placed, found)
}
