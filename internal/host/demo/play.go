package demo

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics/maps"
)

// Playback shows a demo to a client that controls nothing. It stands in for a server on a perfect link.
type Playback[I any] struct {
	game     *game.Game[I]
	file     *File
	position time.Duration
	err      error

	client *game.Client[I]
	state  *client.Client
	relay  *relay
	level  *levelData
	source maps.Source

	// The reader's place: the world holds the last frame that it read.
	world  worldState
	chunk  int
	reader bitio.Reader
}

// Play starts at the beginning of a demo.
func Play[I any](g *game.Game[I], file *File) (*Playback[I], error) {
	if len(file.chunks) == 0 {
		return nil, errors.New("the demo ends before its first frame")
	}
	if file.Game != netsync.NewName(g.Name()).String() {
		return nil, fmt.Errorf("the demo is of the game %q, not %q", file.Game, g.Name())
	}
	p := &Playback[I]{game: g, file: file}
	p.world.Format = snapshot.Format{Schema: &schema.Schema{}, Events: file.head.Events, TickRate: file.TickRate}
	for _, t := range file.head.Components {
		p.world.Schema.Add(t)
	}
	if err := p.Seek(0); err != nil {
		return nil, err
	}
	return p, nil
}

// Client returns the client to draw. Seek makes a new one.
func (p *Playback[I]) Client() *game.Client[I] { return p.client }

// Position returns the time since the start of the demo.
func (p *Playback[I]) Position() time.Duration { return p.position }

// Length returns how long the demo plays.
func (p *Playback[I]) Length() time.Duration {
	return netsync.AtTick(p.file.Ticks()).Duration(p.file.TickRate)
}

// Err says why playback has stopped early, if it has.
func (p *Playback[I]) Err() error { return p.err }

func (p *Playback[I]) time() netsync.Time {
	return netsync.AtTick(p.file.FirstTick) + netsync.Time(p.position.Seconds()*float64(p.file.TickRate)*float64(netsync.OneTick))
}

// Seek goes to a position. The world there is the same as if it had been played up to, and no event fires.
func (p *Playback[I]) Seek(to time.Duration) error {
	p.position = min(max(to, 0), p.Length())
	p.err = nil
	p.level = nil
	p.relay = &relay{}
	client, err := game.NewClient(p.game, p.relay, game.ClientConfig{FindMap: p.findMap})
	if err != nil {
		return err
	}
	p.client, p.state = client, (*engine.Handle)(client.World).State().Client
	rules := p.file.Rules
	rules.Off = 0
	p.relay.open(p.state.World.Def, rules, &p.world.Format)

	// The client is shown the last second too, so that it has samples on both sides of the position.
	warmTick := p.time().Tick() - int64(p.file.TickRate)
	start := 0
	for i, chunk := range p.file.chunks {
		if chunk.keyframe && chunk.baseTick <= warmTick {
			start = i
		}
	}
	p.enter(start)
	p.feed(warmTick, false)
	p.draw()
	return p.err
}

// Advance plays on by a span, which may be zero, and runs one frame of the client.
func (p *Playback[I]) Advance(span time.Duration) {
	if span > time.Second || span < 0 {
		p.err = p.Seek(p.position + span)
		return
	}
	p.position = min(p.position+span, p.Length())
	p.feed(0, true)
	p.draw()
}

func (p *Playback[I]) draw() {
	var nothing I
	p.state.Timeline.PlayBack(p.time())
	p.state.Timeline.Know(p.world.tick, p.position)
	p.client.Advance(p.position, nothing)
	if p.err == nil {
		p.err = p.client.Err()
	}
}

func (p *Playback[I]) enter(chunk int) {
	p.chunk, p.reader = chunk, bitio.NewReader(p.file.chunks[chunk].frames)
	if c := &p.file.chunks[chunk]; c.keyframe {
		p.world.reset(c.baseTick)
	}
}

// feed reads up to the first frame after the position, and sends the client those from firstTick on.
func (p *Playback[I]) feed(firstTick int64, withEvents bool) {
	for p.err == nil && netsync.AtTick(p.relay.tick) <= p.time() {
		if !p.reader.Bool() {
			if p.chunk+1 == len(p.file.chunks) {
				p.reader = bitio.Reader{}
				return
			}
			p.enter(p.chunk + 1)
			continue
		}
		events := p.world.read(&p.reader)
		if p.world.tick > p.file.chunks[p.chunk].lastTick || p.world.tick <= p.relay.tick {
			p.reader.Fail(errors.New("frames are out of order"))
		}
		if err := p.reader.Err(); err != nil {
			p.err = fmt.Errorf("the demo is damaged near tick %d: %w", p.world.tick, err)
			return
		}
		if p.world.tick < firstTick && p.world.tick < p.file.LastTick {
			continue
		}
		if level := p.file.chunks[p.chunk].level; level != p.level {
			p.err = p.offer(level)
		}
		if !withEvents {
			events = nil
		}
		p.relay.send(&p.world, events)
	}
}

func (p *Playback[I]) offer(next *levelData) error {
	data, err := level.Unpack(next.packed, control.MaxMapBytes)
	if err != nil {
		return fmt.Errorf("the demo's map is damaged: %w", err)
	}
	p.level, p.source = next, maps.Source{Name: next.name, Data: slices.Clip(data)}
	p.relay.messages = append(p.relay.messages, control.Encode(control.KindLevel, control.Level{
		Tick: p.world.tick - 1, Name: next.name, SHA256: level.Digest(data), Bytes: len(data),
	}))
	return nil
}

func (p *Playback[I]) findMap(name string) (maps.Source, bool) {
	if p.file.FindMap != nil {
		if local, found := p.file.FindMap(name); found && bytes.Equal(local.Data, p.source.Data) {
			return local, true
		}
	}
	return p.source, true
}
