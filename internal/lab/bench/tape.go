//go:build linux

package main

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/match"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// tape holds all that the clients of a match sent. Played to a new server, it repeats the match without them, so
// that the server has the machine's caches to itself, as it has in use.
type tape struct {
	Links      []transport.Link
	Sends      []taped
	Bytes      []byte
	Start, End time.Duration // of the measured span
	Hash       uint64        // of the server's state at the end
}

type taped struct {
	At       time.Duration
	Client   int
	From, To int // in Bytes
	Reliable bool
}

// tapingConn is a client's end of a connection.
type tapingConn struct {
	transport.Conn
	tape   *tape
	client int
	now    *time.Duration
}

func (t *tape) wrap(conn transport.Conn, now *time.Duration) transport.Conn {
	t.Links = append(t.Links, conn.(*memory.Conn).Link())
	return &tapingConn{conn, t, len(t.Links) - 1, now}
}

func (c *tapingConn) note(p []byte, reliable bool) {
	t := c.tape
	t.Sends, t.Bytes = append(t.Sends, taped{*c.now, c.client, len(t.Bytes), len(t.Bytes) + len(p), reliable}), append(t.Bytes, p...)
}

func (c *tapingConn) SendDatagram(p []byte) {
	c.note(p, false)
	c.Conn.SendDatagram(p)
}

func (c *tapingConn) SendMessage(p []byte) error {
	c.note(p, true)
	return c.Conn.SendMessage(p)
}

func stateHash(s *game.Server) uint64 { return (*engine.Handle)(s.World).State().Hash() }

// play repeats the match, and runs the ticks of the measured span through a function.
func (t *tape) play(g *game.Game[arena.Input], config game.ServerConfig, tick func(*game.Server, time.Duration) time.Duration) (*game.Server, error) {
	config.MaxPlayers = len(t.Links)
	m, err := match.New(g, config)
	if err != nil {
		return nil, err
	}
	conns := make([]*memory.Conn, len(t.Links))
	for i, link := range t.Links {
		conns[i] = m.Network.Dial(link)
	}
	m.Tick = func(now time.Duration) time.Duration {
		for _, conn := range conns {
			drainClient(conn)
		}
		if now > t.Start {
			return tick(m.Server, now)
		}
		return m.Server.Advance(now)
	}
	for _, send := range t.Sends {
		m.Run(send.At - m.Now)
		if p := t.Bytes[send.From:send.To]; !send.Reliable {
			conns[send.Client].SendDatagram(p)
		} else if err := conns[send.Client].SendMessage(p); err != nil {
			return nil, err
		}
	}
	if m.Run(t.End - m.Now); stateHash(m.Server) != t.Hash {
		return m.Server, errors.New("the taped match did not repeat")
	}
	return m.Server, m.Faults()
}

func drainClient(conn *memory.Conn) {
	for more := true; more; {
		_, _, more = conn.ReceiveDatagram()
	}
	for more := true; more; {
		_, more = conn.ReceiveMessage()
	}
}
