package game_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
	"github.com/hindsight/hindsight/physics"
)

type stride struct{ Forward bool }

func TestPlayIsNormalASecondAfterAServerStall(t *testing.T) {
	for _, stall := range []time.Duration{400 * time.Millisecond, 900 * time.Millisecond, 3 * time.Second, 14 * time.Second} {
		for _, snapshotRate := range []int{60, 20} {
			g := game.New[stride]("stall")
			g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
			m, _ := match.New(g, game.ServerConfig{SnapshotRate: snapshotRate})
			c, _ := m.Join(match.Joining{Link: transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond}, 1)})
			m.Run(3 * time.Second)
			m.ServerStalledUntil = m.Now + stall
			m.Run(stall + time.Second)
			before := m.Server.Counts(game.Player{})
			viewBefore := c.ViewTime().Tick()
			made := c.Stats().Commands
			m.Run(time.Second)
			after := m.Server.Counts(game.Player{})
			behind := m.Server.Tick() - c.ViewTime().Tick()
			made, viewed := c.Stats().Commands-made, c.ViewTime().Tick()-viewBefore
			if ran := after.Commands - before.Commands; c.Err() != nil || min(made, ran, viewed) < 53 || behind < 3 || behind > 15 || after.ExcessPackets > 0 {
				t.Errorf("%v at %d Hz: %d commands made and %d run, the view moved %d ticks and is %d behind: %v, %+v", stall, snapshotRate, made, ran, viewed, behind, c.Err(), after)
			}
		}
	}
}

// trickle takes one message in each period, as a very thin link would.
type trickle struct {
	transport.Conn
	now    *time.Duration
	nextAt time.Duration
}

func (c *trickle) SendMessage(message []byte) error {
	if *c.now < c.nextAt {
		return transport.ErrBacklog
	}
	c.nextAt = *c.now + 20*time.Second
	return c.Conn.SendMessage(message)
}

type trickleListener struct {
	transport.Listener
	now *time.Duration
}

func (l trickleListener) Accept() (transport.Conn, bool) {
	conn, ok := l.Listener.Accept()
	return &trickle{Conn: conn, now: l.now}, ok
}

func TestADownloadOutlastsTheTimeoutResumesAndIsKept(t *testing.T) {
	noise := make([]byte, 400_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	served := game.New[stride]("download")
	served.Maps = fstest.MapFS{"big.map": {Data: fmt.Appendf(nil, `// %x
{ "classname" "worldspawn" {
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1
( 9 0 0 ) ( 9 0 1 ) ( 9 1 0 ) a 0 0 0 1 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) a 0 0 0 1 1
( 0 9 0 ) ( 1 9 0 ) ( 0 9 1 ) a 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) a 0 0 0 1 1
( 0 0 9 ) ( 0 1 9 ) ( 1 0 9 ) a 0 0 0 1 1
} }`, noise)}}
	var now time.Duration
	network := memory.NewNetwork()
	folder := t.TempDir()
	server, err := game.NewServer(served, trickleListener{network, &now}, game.ServerConfig{Map: "big", TickRate: 10})
	if err != nil {
		t.Fatal(err)
	}
	visit := func(limit time.Duration) (playing bool, bytesDown int64) {
		c, _ := game.NewClient(game.New[stride]("download"), network.Dial(transport.Link{}), game.ClientConfig{})
		defer c.Close()
		(*engine.Handle)(c.World).State().Client.Session.Host.Downloads = &level.Downloads{Folder: folder}
		for end := now + limit; now < end && c.Phase() != game.Playing; now += 100 * time.Millisecond {
			network.SetTime(now)
			server.Advance(now)
			c.Advance(now, stride{})
			if c.Err() != nil {
				t.Fatal(c.Err())
			}
		}
		return c.Phase() == game.Playing, c.Stats().BytesDown
	}
	if playing, begun := visit(6 * time.Minute); playing || begun < 200_000 {
		t.Fatalf("the first visit got %d bytes", begun)
	}
	if playing, rest := visit(time.Hour); !playing || rest > 300_000 {
		t.Errorf("the second visit got %d bytes", rest)
	}
	if playing, again := visit(time.Hour); !playing || again > 4000 {
		t.Errorf("the third visit got %d bytes", again)
	}
	kept, _ := filepath.Glob(filepath.Join(folder, "*"))
	info, _ := os.Stat(kept[0])
	if err := os.WriteFile(kept[0], make([]byte, info.Size()), 0o600); err != nil {
		t.Fatal(err)
	}
	if playing, _ := visit(time.Hour); !playing {
		t.Error("a damaged copy was not replaced")
	}
}
