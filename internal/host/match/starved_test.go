package match_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

// busyPage is a browser that queues datagrams, and while its page is busy hands over only a few in each frame.
type busyPage struct {
	transport.Conn
	queue [][]byte
	// allowed is how many more the frame gets.
	allowed int
	// repeat, if set, takes the place of every datagram.
	repeat, last []byte
}

func (p *busyPage) ReceiveDatagram() (data []byte, waited time.Duration, ok bool) {
	const queued = 256
	for data, _, ok := p.Conn.ReceiveDatagram(); ok; data, _, ok = p.Conn.ReceiveDatagram() {
		p.queue = append(p.queue, slices.Clone(data))
	}
	p.queue = p.queue[max(len(p.queue)-queued, 0):]
	if len(p.queue) == 0 || p.allowed == 0 {
		return nil, 0, false
	}
	p.allowed--
	data, p.queue = p.queue[0], p.queue[1:]
	p.last = data
	if p.repeat != nil {
		data = p.repeat
	}
	return data, 0, true
}

func joinBusyPage(t *testing.T, seed uint64) (*match.Match[arena.Input], *match.Client[arena.Input], *busyPage) {
	m, err := match.New(arena.New(), game.ServerConfig{Bots: 3, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	page := &busyPage{allowed: -1}
	c, err := m.Join(match.Joining{FrameRate: 60, Wrap: func(conn transport.Conn) transport.Conn {
		page.Conn = conn
		return page
	}})
	if err != nil || !m.AwaitPlay(c, 5*time.Second) {
		t.Fatal("the client did not get in: ", err)
	}
	m.Run(2 * time.Second)
	return m, c, page
}

func TestAClientRecoversFromBeingStarvedOfDatagrams(t *testing.T) {
	for _, perFrame := range []int{1, 2, 5, 20, 50} {
		t.Run(fmt.Sprint(perFrame, " a second"), func(t *testing.T) {
			m, c, page := joinBusyPage(t, uint64(perFrame))
			c.FramePeriod = time.Second
			c.Hand = func() { page.allowed = perFrame }
			m.Run(45 * time.Second)

			c.FramePeriod = time.Second / 60
			c.Hand = func() { page.allowed = -1 }
			m.Run(4 * time.Second)
			before := c.Stats()
			m.Run(time.Second)
			after := c.Stats()
			if c.Err() != nil || after.Holding || after.Snapshots-before.Snapshots < 55 || after.Commands-before.Commands < 50 {
				t.Errorf("error %v; from %+v to %+v", c.Err(), before, after)
			}
		})
	}
}

func TestAClientThatGetsOnlyStaleDatagramsTimesOut(t *testing.T) {
	m, c, page := joinBusyPage(t, 1)
	page.repeat = page.last
	m.Run(9 * time.Second)
	if c.Err() != nil {
		t.Fatal("it gave up early: ", c.Err())
	}
	m.Run(2 * time.Second)
	if closed, ok := errors.AsType[*transport.Closed](c.Err()); !ok || closed.Reason != transport.ReasonTimeout {
		t.Errorf("the connection has ended with %v", c.Err())
	}
}
