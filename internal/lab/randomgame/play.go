// Package randomgame builds a small game from a seed, out of all the engine's features at once, and plays it on bad
// links. What it checks must hold in any game, and is worked out apart from the code that it checks.
package randomgame

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const (
	busySpan = 3 * time.Second
	// quietSpan outlasts the wait for a lost command and for a predicted event's copy.
	quietSpan = 3 * time.Second
)

// Tally counts what the checks had to look at.
type Tally struct {
	Games    int64 `json:"games"`
	Queries  int64 `json:"queries_met"`
	Rewound  int64 `json:"poses_rewound"`
	Limbs    int64 `json:"limbs_rewound"`
	Replayed int64 `json:"poses_replayed"`
	Swept    int64 `json:"solids_swept"`
	Pushed   int64 `json:"walkers_pushed"`
	Withheld int64 `json:"entities_withheld"`
	Settled  int64 `json:"entities_settled"`
	Events   int64 `json:"events"`
	Recalled int64 `json:"events_withdrawn"`
}

// trial is one game, and what its checks remember.
type trial struct {
	*Tally
	rand    physics.Rand
	game    *game.Game[input]
	match   *match.Match[input]
	players []*player
	figure  components.ModelID
	queue   []game.Entity
	busy    bool
	serial  int32 // of the server's last event
	failure error
}

// player is one client, and what is known of it on both sides.
type player struct {
	*match.Client[input]
	state *client.Client
	seat  int
	// pictures holds what was drawn at each click.
	pictures []picture
	// withheld holds, for each entity, the spells in which the player may not be sent it.
	withheld map[components.ID][]spell
	// happened counts the events that the player should have seen, and shown holds those that stand, by key.
	happened map[noise]int
	shown    map[uint64]noise
	// replayed is the rewind that the player's replay ends on, and lastOfReplay what the player was last shown of it.
	replayed, lastOfReplay map[components.ID]vec
	secretInReplay         map[components.ID]bool
}

// Play plays the game of a seed, and returns the first broken invariant.
func Play(seed uint64, tally *Tally) (err error) {
	m := &trial{Tally: tally, rand: physics.NewRand(seed, 0)}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = fmt.Errorf("the game of seed %d: %w", seed, err)
		}
	}()
	m.Games++
	m.game = m.newGame()
	tickRate := pick(&m.rand, 20, 30, 60)
	config := game.ServerConfig{Seed: seed, TickRate: tickRate, SnapshotRate: tickRate / pick(&m.rand, 1, 1, 2), MaxRewind: time.Second}
	m.match, err = match.New(m.game, config)
	if err != nil {
		return err
	}
	for seat := range 2 + m.rand.IntN(2) {
		if err := m.join(seat); err != nil {
			return err
		}
	}
	failed := func() bool { return m.failure != nil }
	m.match.Run(time.Second)
	m.formQueue()
	m.busy = true
	m.match.RunUntil(busySpan, failed)
	m.calmDown()
	if !m.match.RunUntil(quietSpan, failed) {
		for _, p := range m.players {
			m.checkSettled(p)
			m.checkEvents(p)
			m.checkReplay(p)
		}
		m.checkQueue()
	}
	return errors.Join(m.failure, m.match.Faults())
}

func (m *trial) join(seat int) error {
	millis := func(most float64) time.Duration {
		return time.Duration(m.rand.Range(0, most) * float64(time.Millisecond))
	}
	bad := transport.Conditions{Delay: 20*time.Millisecond + millis(100), Jitter: millis(20), Loss: pick(&m.rand, 0, 0.05, 0.1), Burst: pick(&m.rand, 1.0, 2)}
	c, err := m.match.Join(match.Joining{
		ClientConfig: game.ClientConfig{Name: strconv.Itoa(seat)}, Link: transport.Symmetric(bad, 1), FrameRate: m.rand.Range(25, 75),
	})
	if err != nil {
		return err
	}
	p := &player{
		Client: c, state: (*engine.Handle)(c.World).State().Client, seat: seat,
		withheld: map[components.ID][]spell{}, happened: map[noise]int{}, shown: map[uint64]noise{},
	}
	p.state.Replica.Arrivals.Listen(func(d replica.Arrival) { m.checkArrival(p, &d) })
	c.Script = func() input { return m.frame(p) }
	m.players = append(m.players, p)
	if !m.match.AwaitPlay(c, time.Minute) {
		return errors.New("a client could not join")
	}
	return nil
}

// frame looks at what a client has drawn, and works its controls.
func (m *trial) frame(p *player) input {
	m.takeEvents(p)
	if replay, playing := p.Replay(); playing {
		p.lastOfReplay = originsIn(replay.World)
		delete(p.secretInReplay, replay.ID(replay.Self)) // a replay always holds these two
		delete(p.secretInReplay, replay.ID(replay.Hit))
	}
	if !m.busy {
		return input{Aim: p.Input.Aim}
	}
	in := p.Input
	if m.rand.IntN(8) == 0 {
		in = input{Forward: int8(m.rand.IntN(3) - 1), Jump: m.rand.IntN(4) == 0, Push: m.rand.IntN(3) == 0, Aim: physics.Angles{Yaw: m.rand.Range(0, 360)}}
		m.checkQueries(p.World, "on screen", p.Self())
	}
	in.Make = netsync.Hold(m.rand.IntN(25) == 0)
	in.Fire = netsync.Hold(!in.Fire.Down() && m.rand.IntN(6) == 0)
	if in.Fire.Down() {
		p.pictures = append(p.pictures, takePicture(p))
	}
	in.Picture = int16(len(p.pictures))
	return in
}

func (m *trial) playerOf(id components.ID) *player {
	return m.players[slices.IndexFunc(m.players, func(p *player) bool { return p.Player().ID == id })]
}

func (m *trial) fail(invariant string, detail error) {
	if m.failure == nil {
		m.failure = fmt.Errorf("%q is broken at tick %d: %w", invariant, m.match.Server.Tick(), detail)
	}
}

func pick[T any](r *physics.Rand, from ...T) T { return from[r.IntN(len(from))] }

// describe tells what an entity is, and what it hangs on, for a failure.
func (m *trial) describe(id components.ID) string {
	s := m.match.Server
	state := (*engine.Handle)(s.World).State()
	parts := []string{}
	e, alive := s.Entity(id)
	if !alive {
		return fmt.Sprintf("entity %d (gone)", id)
	}
	for _, link := range lineage(s, e) {
		var names []string
		for i, t := range state.World.Def.Schema.Types {
			if state.World.MaskOf(link)>>i&1 != 0 {
				names = append(names, t.Name)
			}
		}
		controller, _ := s.Controller(link)
		parts = append(parts, fmt.Sprintf("entity %d %v of player %d", s.ID(link), names, controller.ID))
	}
	return strings.Join(parts, " on ")
}
