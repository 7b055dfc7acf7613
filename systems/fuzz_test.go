package systems_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// A fuzz input is what one end receives: records of a flag byte and a length, then that many bytes. The flag says
// whether it is a message or a datagram, and whether a tick or frame runs after it.
const (
	isMessage = 1 << iota
	endsStep
)

func appendRecord(out []byte, flags byte, p []byte) []byte {
	return append(binary.LittleEndian.AppendUint16(append(out, flags), uint16(len(p))), p...)
}

// transcript records both directions of an honest connection, as seeds.
type transcript struct {
	transport.Conn
	up, down []byte
}

func (c *transcript) SendDatagram(p []byte) {
	c.up = appendRecord(c.up, endsStep, p)
	c.Conn.SendDatagram(p)
}

func (c *transcript) SendMessage(p []byte) error {
	c.up = appendRecord(c.up, isMessage|endsStep, p)
	return c.Conn.SendMessage(p)
}

func (c *transcript) ReceiveDatagram() ([]byte, time.Duration, bool) {
	p, waited, ok := c.Conn.ReceiveDatagram()
	if ok {
		c.down = appendRecord(c.down, endsStep, p)
	}
	return p, waited, ok
}

func (c *transcript) ReceiveMessage() ([]byte, bool) {
	p, ok := c.Conn.ReceiveMessage()
	if ok {
		c.down = appendRecord(c.down, isMessage|endsStep, p)
	}
	return p, ok
}

// scripted is a connection, and its listener, that delivers a fuzz input.
type scripted struct {
	messages, datagrams [][]byte
	accepted            bool
	err                 error
}

func pop(queue *[][]byte) (first []byte, ok bool) {
	ok = len(*queue) > 0
	if ok {
		first = (*queue)[0]
		*queue = (*queue)[1:]
	}
	return first, ok
}

func (c *scripted) ReceiveDatagram() ([]byte, time.Duration, bool) {
	p, ok := pop(&c.datagrams)
	return p, 0, ok
}
func (c *scripted) ReceiveMessage() ([]byte, bool) { return pop(&c.messages) }
func (*scripted) SendDatagram([]byte)              {}
func (*scripted) SendMessage([]byte) error         { return nil }
func (*scripted) Budget(int) int                   { return transport.MaxDatagramBytes }
func (*scripted) RemoteAddr() string               { return "fuzz" }
func (c *scripted) Err() error                     { return c.err }
func (c *scripted) Close(reason transport.Reason, text string) {
	c.err = &transport.Closed{Reason: reason, Text: text}
}

type listenerOf struct{ conn *scripted }

func (listenerOf) Close() error { return nil }
func (l listenerOf) Accept() (transport.Conn, bool) {
	fresh := !l.conn.accepted
	l.conn.accepted = true
	return l.conn, fresh
}

func (c *scripted) play(data []byte, step func(now time.Duration)) {
	for now := time.Duration(0); len(data) >= 3 && now < 3*second; {
		flags := data[0]
		length := min(int(binary.LittleEndian.Uint16(data[1:])), len(data)-3)
		if p := data[3 : 3+length]; flags&isMessage != 0 {
			c.messages = append(c.messages, p)
		} else {
			c.datagrams = append(c.datagrams, p[:min(length, transport.MaxDatagramBytes)])
		}
		data = data[3+length:]
		if flags&endsStep != 0 || len(data) < 3 {
			step(now)
			now += second/60 + 1
		}
	}
}

type (
	purchase struct{ Item netsync.Name }
	notice   struct{ Items netsync.List[uint8] }
)

// everyFeature uses each kind of thing that crosses the wire.
func everyFeature() *game.Game[input] {
	g := newGame(box(300, -500, 0, 310, 500, 500))
	withHead(g)
	withRockets(g, 700, components.Missile{Bounce: 0.5, SplashRadius: 100, Compensation: components.Rewound})
	game.DefineEvent[notice](g, game.Reliably)
	game.DefineRequest(g, func(c *command, _ purchase) {
		if s, onServer := c.Server(); onServer {
			game.Send(s, game.Everyone(), notice{})
		}
	})
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(vec{X: float64(p.ID) * 40, Z: floorZ}))
	}
	g.OnLevel = func(s *game.Server) {
		lift, rider := s.Spawn(vec{}), s.Spawn(vec{})
		s.MakeShiftable(lift, physics.AlignedBox(vec{X: -99, Y: -99}, vec{X: 999, Y: 99, Z: 4}))
		game.Set(s, lift, components.Mover{})
		game.Set(s, lift, components.Trajectory{Kind: physics.PathSine, Rate: vec{Z: 4}, Seconds: 1})
		game.Set(s, rider, components.Attached{Parent: s.ID(lift)})
	}
	g.NewBot = func() func(*game.Senses) input {
		return func(s *game.Senses) input {
			return input{Right: 1, Fire: netsync.Hold(s.Tick()%4 == 0), Alt: netsync.Hold(s.Tick()%9 == 0), Aim: physics.Angles{Yaw: 180}}
		}
	}
	g.LineOfSight = true
	return g
}

var fuzzConfig = game.ServerConfig{Bots: 1, Seed: 1}

func honestTranscript(f *testing.F, g *game.Game[input]) *transcript {
	r := start(f, g, fuzzConfig)
	conn := &transcript{}
	p := r.watch(match.Joining{FrameRate: 60, Wrap: func(inner transport.Conn) transport.Conn { conn.Conn = inner; return conn }})
	if err := errors.Join(r.Autoplay(p.Client), game.Ask(p, purchase{netsync.NewName("hat")})); err != nil {
		f.Fatal(err)
	}
	r.Run(300 * ms)
	return conn
}

// FuzzHostileClient feeds a whole server everything that a client can send.
func FuzzHostileClient(f *testing.F) {
	g := everyFeature()
	up := honestTranscript(f, g).up
	f.Add(up)
	f.Add(slices.Concat(up, appendRecord(nil, isMessage, []byte(`P{"GiveUp":5000000,"DebugShots":true}`)), appendRecord(nil, isMessage, []byte(`w{"Epoch":0}`))))
	f.Fuzz(func(t *testing.T, data []byte) {
		conn := &scripted{}
		server, err := game.NewServer(g, listenerOf{conn}, fuzzConfig)
		if err != nil {
			t.Fatal(err)
		}
		conn.play(data, func(now time.Duration) { server.Advance(now) })
		if state := (*engine.Handle)(server.World).State(); len(state.World.Faults()) > 0 || state.World.Arche.IsLocked() {
			t.Fatalf("the server is left locked, or with faults: %v", state.World.Faults())
		}
	})
}

// FuzzHostileServer feeds a whole client everything that a server can send.
func FuzzHostileServer(f *testing.F) {
	g := everyFeature()
	f.Add(honestTranscript(f, g).down)
	f.Fuzz(func(t *testing.T, data []byte) {
		conn := &scripted{}
		client, err := game.NewClient(g, conn, game.ClientConfig{})
		if err != nil {
			t.Fatal(err)
		}
		think := g.NewBot()
		in := input{}
		conn.play(data, func(now time.Duration) {
			client.Advance(now, in)
			in = think(client.Senses())
			client.Cast(game.Cast{Ray: physics.Ray{Dir: vec{X: 1}, Length: 999}})
			client.Present(in)
		})
		for _, fault := range (*engine.Handle)(client.World).State().World.Faults() {
			if _, panicked := errors.AsType[runtime.Error](fault); panicked {
				t.Fatal(fault)
			}
		}
		if client.Arche().IsLocked() {
			t.Fatal("the client is left locked")
		}
	})
}
