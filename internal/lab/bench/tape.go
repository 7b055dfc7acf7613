//go:build linux

package main

import (
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// tape holds all that the clients of a match sent. Played to a new server, it repeats the match without them, so
// that the server has the machine's caches to itself, as it has in use.
type tape struct {
	Seed       uint64
	Links      []transport.Link
	Sends      []taped
	Bytes      []byte
	Start, End time.Duration // of the measured span
	// StateHash is of the server's world at the end.
	StateHash uint64
	// Checksum is of every datagram that a client sent or received. A change that is meant to alter no behaviour
	// must leave both as they are.
	Checksum uint32
}

type taped struct {
	At       time.Duration
	Client   int
	From, To int // in Bytes
	Reliable bool
}

func (t *tape) fingerprint() string {
	// The prefixes keep a comparison of two commits from reading these as figures.
	return fmt.Sprintf("state hash 0x%016x, checksum of all datagrams 0x%08x", t.StateHash, t.Checksum)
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
	t.Sends = append(t.Sends, taped{*c.now, c.client, len(t.Bytes), len(t.Bytes) + len(p), reliable})
	t.Bytes = append(t.Bytes, p...)
}

func (c *tapingConn) addToChecksum(datagram []byte) {
	c.tape.Checksum = crc32.Update(c.tape.Checksum, crc32.IEEETable, datagram)
}

func (c *tapingConn) SendDatagram(p []byte) {
	c.note(p, false)
	c.addToChecksum(p)
	c.Conn.SendDatagram(p)
}

func (c *tapingConn) ReceiveDatagram() (p []byte, waited time.Duration, ok bool) {
	p, waited, ok = c.Conn.ReceiveDatagram()
	c.addToChecksum(p)
	return p, waited, ok
}

func (c *tapingConn) SendMessage(p []byte) error {
	c.note(p, true)
	return c.Conn.SendMessage(p)
}

func stateHash(s *game.Server) uint64 { return (*engine.Handle)(s.World).State().World.Hash() }

// newGame returns the game that the tape was made of.
func (t *tape) newGame() *game.Game[arena.Input] { return onField(aimingRunners(), len(t.Links)) }

// tickFunc runs the ticks that are due, as game.Server.Advance does.
type tickFunc func(s *game.Server, now time.Duration) (next time.Duration)

// play repeats the match, and runs the ticks of the measured span through a function.
func (t *tape) play(g *game.Game[arena.Input], measured tickFunc) (*game.Server, error) {
	m, err := match.New(g, game.ServerConfig{Seed: t.Seed, MaxPlayers: len(t.Links)})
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
			return measured(m.Server, now)
		}
		return m.Server.Advance(now)
	}
	for _, send := range t.Sends {
		m.Run(send.At - m.Now)
		payload := t.Bytes[send.From:send.To]
		if !send.Reliable {
			conns[send.Client].SendDatagram(payload)
		} else if err := conns[send.Client].SendMessage(payload); err != nil {
			return nil, err
		}
	}
	m.Run(t.End - m.Now)
	if stateHash(m.Server) != t.StateHash {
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

// save writes the tape for another process of the same program.
func (t *tape) save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(t), file.Close())
}

func loadTape(path string) (*tape, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t := &tape{}
	return t, errors.Join(gob.NewDecoder(file).Decode(t), file.Close())
}
