package lab

import (
	"context"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/lab/rig"
)

const (
	// warmUp lets clocks settle and buffers grow before anything is measured.
	warmUp       = 2 * time.Second
	samplePeriod = 250 * time.Millisecond
)

// crowd is clients that the game's bot plays.
type crowd[I any] struct {
	host    rig.Host[I]
	clients []*game.Client[I]
}

// gather joins the players, and warms up.
func gather[I any](ctx context.Context, g *game.Game[I], host rig.Host[I], config *matchFlags, progress *progress) (*crowd[I], error) {
	if g.NewBot == nil {
		return nil, rig.ErrNoBot
	}
	c := &crowd[I]{host: host}
	for i := range config.players {
		client, err := host.Join(rig.Seat[I]{Name: fmt.Sprint("Player ", i+1), Link: config.link, FrameRate: config.frameRate, Script: rig.Bot(g)})
		if err != nil {
			return nil, fmt.Errorf("player %d could not join: %w", i+1, err)
		}
		c.clients = append(c.clients, client)
		progress.tell("players joined", float64(i+1), float64(config.players))
	}
	start := host.Now()
	run := func(span time.Duration) {
		host.Run(span)
		progress.tell("percent warmed up", 100*min(float64(host.Now()-start)/float64(warmUp), 1), 100)
	}
	if err := rig.Await(ctx, run, c.clients); err != nil {
		return nil, err
	}
	for end := host.Now() + warmUp; host.Now() < end && ctx.Err() == nil; {
		run(samplePeriod)
	}
	return c, ctx.Err()
}

// played is what the clients measured. Bytes are the game's own.
type played struct {
	Players   int     `json:"players"`
	DownBytes float64 `json:"down_bytes_per_client_s"`
	UpBytes   float64 `json:"up_bytes_per_client_s"`
	// PlayersSeen is how many other players the mean client draws, and EntitiesSeen how many entities of any kind.
	PlayersSeen    float64 `json:"players_seen"`
	EntitiesSeen   float64 `json:"entities_seen"`
	FrozenShare    float64 `json:"frozen_frame_share"`
	Mispredictions int64   `json:"mispredictions"`
	Disconnects    int     `json:"disconnects"`

	clientSeconds float64
}

func (c *crowd[I]) play(ctx context.Context, duration time.Duration, progress *progress) (played, error) {
	p := played{Players: len(c.clients)}
	before := c.totals()
	start := c.host.Now()
	samples := 0.0
	for ; c.host.Now()-start < duration && p.Disconnects < p.Players; samples += float64(len(c.clients)) {
		c.host.Run(min(samplePeriod, duration-(c.host.Now()-start)))
		if ctx.Err() != nil {
			return p, ctx.Err()
		}
		p.Disconnects = 0
		for _, client := range c.clients {
			if client.Err() != nil {
				p.Disconnects++
			} else {
				p.look(client.World, client.Player())
			}
		}
		progress.tell("seconds played", (c.host.Now() - start).Seconds(), duration.Seconds())
	}
	after := c.totals()
	p.clientSeconds = (c.host.Now() - start).Seconds() * float64(len(c.clients))
	p.DownBytes = float64(after.BytesDown-before.BytesDown) / p.clientSeconds
	p.UpBytes = float64(after.BytesUp-before.BytesUp) / p.clientSeconds
	p.PlayersSeen = p.PlayersSeen / samples
	p.EntitiesSeen = p.EntitiesSeen / samples
	p.Mispredictions = after.Mispredictions - before.Mispredictions
	p.FrozenShare = float64(after.FrozenSightings-before.FrozenSightings) / float64(max(after.Sightings-before.Sightings, 1))
	return p, nil
}

func (p *played) look(w *game.World, self game.Player) {
	others := map[components.ID]bool{}
	for e, drawn := range game.Each[components.Drawn](w) {
		if !drawn.Visible {
			continue
		}
		p.EntitiesSeen++
		if controlled := game.Get[components.Controlled](w, e); controlled != nil && controlled.Player != self.ID {
			others[controlled.Player] = true
		}
	}
	p.PlayersSeen += float64(len(others))
}

// totals is what the clients have counted, together.
type totals struct {
	session.Traffic
	screen.Counts
	Mispredictions int64
}

func (c *crowd[I]) totals() (sum totals) {
	for _, client := range c.clients {
		state := (*engine.Handle)(client.World).State().Client
		traffic := state.Session.Traffic()
		sum.BytesDown += traffic.BytesDown
		sum.BytesUp += traffic.BytesUp
		sum.Mispredictions += client.Stats().Mispredictions
		sum.Sightings += state.Screen.Counts.Sightings
		sum.FrozenSightings += state.Screen.Counts.FrozenSightings
	}
	return sum
}
