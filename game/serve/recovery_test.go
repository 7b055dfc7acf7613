package serve

import (
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/netsync/transport"
)

var outage = transport.Symmetric(transport.Conditions{Loss: 1}, 1)

func (p *guest) id() game.Player { return see(p, (*game.Client[testgame.Input]).Player) }

// keepsPlaying waits until snapshots arrive and the server runs the player's commands.
func (s *running) keepsPlaying(p *guest) {
	s.t.Helper()
	commands := func() int64 { return look(s, func() int64 { return s.server.Counts(p.id()).Commands }) }
	snapshots := p.stats().Snapshots
	ran := commands()
	eventually(s.t, "play to go on", func() bool { return p.stats().Snapshots > snapshots+20 && commands() > ran+20 })
}

func TestFiveSecondOutage(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p := play(t, s.join, game.ClientConfig{})
	p.conn.SetLink(outage)
	time.Sleep(5 * time.Second)
	p.conn.SetLink(transport.Link{})
	s.keepsPlaying(p)
}

func TestRejoinKeepsWhatThePlayerHadEvenDuringADrain(t *testing.T) {
	t.Parallel()
	s := serve(t, "--idle-timeout=2s")
	play(t, s.join, game.ClientConfig{})
	p := play(t, s.join, game.ClientConfig{})
	was := p.id().ID
	key := see(p, (*game.Client[testgame.Input]).RejoinKey)
	look(s, func() bool {
		e, _ := s.server.Entity(was)
		game.Get[testgame.Tally](s.server, e).Found = 1000
		return true
	})
	p.conn.SetLink(outage)
	eventually(t, "the link to time out", func() bool { return look(s, func() bool { return len(s.state.Roster.Away()) == 1 }) })
	s.admin("drain")
	refusal(t, s.join, game.ClientConfig{RejoinKey: "a guess"}, transport.ReasonRefused)
	back := play(t, s.join, game.ClientConfig{RejoinKey: key})
	eventually(t, "the tally", func() bool {
		return see(back, func(c *game.Client[testgame.Input]) bool {
			tally := game.Get[testgame.Tally](c, c.Player().Entity)
			return c.Player().ID == was && tally != nil && tally.Found >= 1000
		})
	})
}

func TestDrain(t *testing.T) {
	t.Parallel()
	for want, finish := range map[string]func(*running, *guest){
		"the match is over":         func(s *running, _ *guest) { s.admin("set over true") },
		"no one is playing":         func(_ *running, p *guest) { p.leave() },
		"the time limit has passed": func(s *running, _ *guest) { s.admin("set drain-limit 1ms") },
	} {
		s := serve(t, "--bots=1")
		p := play(t, s.join, game.ClientConfig{})
		s.admin("drain")
		mustContain(t, refusal(t, s.join, game.ClientConfig{}, transport.ReasonRefused), "takes no new players")
		s.keepsPlaying(p)
		finish(s, p)
		eventually(t, want, s.hasEnded)
		mustContain(t, s.logged.String(), want)
		if want != "no one is playing" {
			mustContain(t, p.ending(t, transport.ReasonShutdown), "maintenance")
		}
	}
}

func TestAFullDiskStopsOnlyTheRecording(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	s := serve(t, "--record=/dev/full")
	s.keepsPlaying(play(t, s.join, game.ClientConfig{}))
	mustContain(t, s.admin("status"), "the recording has stopped")
	s.shutDown()
	mustContain(t, s.logged.String(), "the match goes on", "no space left")
}

type stuckWriter chan struct{}

func (w stuckWriter) Write(p []byte) (int, error) {
	<-w
	return len(p), nil
}

func TestAStuckLogReaderHoldsNothingUp(t *testing.T) {
	stuck := make(stuckWriter)
	q := newLogQueue(stuck)
	for range 3 * maxQueuedLogLines {
		_, _ = q.Write([]byte("line\n"))
	}
	if dropped := q.dropped.Load(); dropped < 2*maxQueuedLogLines-1 {
		t.Errorf("%d lines were counted as dropped", dropped)
	}
	close(stuck)
	q.close()
}
