package systems_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	wire "github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// tampering lets a test change or repeat what a client sends.
type tampering struct {
	transport.Conn
	send func(p []byte)
}

func (c *tampering) SendDatagram(p []byte) {
	if c.send == nil {
		c.Conn.SendDatagram(p)
	} else {
		c.send(p)
	}
}

func (r *rig) joinTampered() (*player, *tampering) {
	conn := &tampering{}
	return r.joinAs(match.Joining{Link: usual, Wrap: func(inner transport.Conn) transport.Conn { conn.Conn = inner; return conn }}, 0, 0), conn
}

func TestALyingStampIsClampedAndCounted(t *testing.T) {
	// The round trip and the wait for the acknowledgement, 200 ms of view delay, 100 ms for frames, and a tick.
	const tolerance = 100*ms + 40*ms + 200*ms + 100*ms + 17*ms
	for name, test := range map[string]struct {
		lie   func(c *wire.Command)
		count func(game.Counts) int64
	}{
		"from the future": {func(c *wire.Command) { c.Stamp.View += netsync.AtTick(100) }, func(c game.Counts) int64 { return c.FutureStamps }},
		"far older than its ping": {
			func(c *wire.Command) { c.Stamp.View -= netsync.AtTick(45) }, func(c game.Counts) int64 { return c.OldStamps },
		},
		"running backwards": {
			func(c *wire.Command) { c.Stamp.View -= netsync.AtTick(c.Number % 2 * 5) }, func(c game.Counts) int64 { return c.BackwardStamps },
		},
		"holding only old datagrams": {func(c *wire.Command) { c.Stamp.Held.Newest -= 50 }, func(c game.Counts) int64 { return c.OldStamps }},
		"holding unsent datagrams":   {func(c *wire.Command) { c.Stamp.Held.Newest += 500 }, func(c game.Counts) int64 { return c.UnsentStamps }},
		"with an old eye":            {func(c *wire.Command) { c.Stamp.Eye -= netsync.AtTick(30) }, func(c game.Counts) int64 { return c.BadEyes }},
	} {
		r := start(t, newGame(), game.ServerConfig{MaxRewind: second})
		liar, conn := r.joinTampered()
		target := r.join(usual, 400, 0)
		shots := r.shots()
		target.Input.Right = 1
		if honest := r.Server.Counts(liar.Player()); test.count(honest) != 0 {
			t.Errorf("%s: counted before any lie: %+v", name, honest)
		}
		told := liar.state.Controls.Outbox().Newest()
		conn.send = func([]byte) {
			for outbox := liar.state.Controls.Outbox(); told < outbox.Newest(); told++ {
				test.lie(outbox.Find(told + 1))
			}
			header := wire.Header{Held: liar.state.Replica.Receiver().Held()}
			conn.Conn.SendDatagram(liar.state.Controls.Outbox().Packet(header, liar.state.Replica.Receipt().Acked, transport.MaxDatagramBytes))
		}
		r.Run(2 * second)
		r.snipe(liar, target.id, 10, 50*ms, centre)
		for _, shot := range *shots {
			age := (netsync.AtTick(shot.Tick) - shot.Rewound).Duration(60)
			behind := time.Duration((shot.Tested.Origin.Y - shot.Present.Origin.Y) / 320 * float64(second))
			if age < 0 || age > tolerance || behind > tolerance {
				t.Errorf("%s: a shot went back %v, and met the target as it was %v ago", name, age, behind)
			}
		}
		if counts := r.Server.Counts(liar.Player()); test.count(counts) < 60 || len(*shots) != 10 {
			t.Errorf("%s: %d shots, and counts of %+v", name, len(*shots), counts)
		}
	}
}

func TestTwiceTheCommandRateIsNoFaster(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	honest, cheat := r.join(usual, 0, 100), r.join(usual, 0, 0)
	r.Forget(cheat.Client)
	honest.Input.Forward = 1
	outbox := cheat.state.Controls.Outbox()
	next := wire.Command{Input: slices.Clone(outbox.Find(outbox.Newest()).Input)}
	next.Input[0] = 31 // full speed ahead
	for range 600 {
		next.Number = outbox.Newest() + 1
		outbox.Add(&next)
		cheat.Conn.SendDatagram(outbox.Packet(wire.Header{Held: cheat.state.Replica.Receiver().Held()}, 0, transport.MaxDatagramBytes))
		r.Run(second / 120)
	}
	gain := r.transform(cheat.pawn).Origin.X - r.transform(honest.pawn).Origin.X
	if counts := r.Server.Counts(cheat.Player()); gain > 6 || r.transform(cheat.pawn).Origin.X < 1000 || counts.EarlyCommands == 0 {
		t.Errorf("the cheat gained %.0f units, with counts of %+v", gain, counts)
	}
}

func TestNaNAimNeverReachesTheServer(t *testing.T) {
	g := newGame()
	g.Command.Add("Check", func(c *command) {
		if aim := c.Input.Aim; aim != (physics.Angles{}) || c.Input.Forward > 1 {
			t.Fatalf("a command ran with %+v", c.Input)
		}
	}, ecs.Before("Walk"))
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	p.Input = input{Forward: math.Inf(1), Aim: physics.Angles{Pitch: math.NaN(), Yaw: math.NaN()}}
	r.Run(second)
	if x := r.transform(p.pawn).Origin.X; !(x > 100 && x < 330) || len((*engine.Handle)(p.World).State().World.Faults()) == 0 {
		t.Errorf("the walker is at %v, and the client reported %v", x, (*engine.Handle)(p.World).State().World.Faults())
	}
	r.Forget(p.Client)
}

func TestReplayedPacketsRunNothingTwice(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	p, conn := r.joinTampered()
	shots := r.shots()
	var sent [][]byte
	conn.send = func(packet []byte) {
		sent = append(sent, slices.Clone(packet))
		conn.Conn.SendDatagram(packet)
		conn.Conn.SendDatagram(sent[len(sent)/2])
	}
	r.tap(p, input{Fire: netsync.Hold(true)})
	r.Run(2 * second)
	if len(*shots) != 1 || r.Server.Counts(p.Player()).ReplayedPackets < 100 {
		t.Errorf("%d shots, with counts of %+v", len(*shots), r.Server.Counts(p.Player()))
	}
}

func TestGarbageAndFloodsCostOnlyTheirSenderTheConnection(t *testing.T) {
	for reason, abuse := range map[transport.Reason]func(conn transport.Conn, packet []byte){
		transport.ReasonProtocol: func(conn transport.Conn, packet []byte) { conn.SendDatagram(packet[:3]) },
		transport.ReasonFlood: func(conn transport.Conn, packet []byte) {
			for range 50 {
				conn.SendDatagram(packet)
			}
		},
	} {
		r := start(t, newGame(), game.ServerConfig{})
		p, conn := r.joinTampered()
		honest := r.join(usual, 400, 0)
		conn.send = func(packet []byte) { abuse(conn.Conn, packet) }
		r.Run(second)
		closed, _ := errors.AsType[*transport.Closed](p.Err())
		if _, remains := r.Server.Entity(p.id); closed == nil || closed.Reason != reason || remains || honest.Err() != nil {
			t.Errorf("want %v: the sender has %v, and the other client %v", reason, p.Err(), honest.Err())
		}
	}
}
