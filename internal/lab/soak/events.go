package soak

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// A connection must survive trouble of up to shortTrouble. longTrouble ends one.
	shortTrouble = 5 * time.Second
	longTrouble  = 20 * time.Second
	// recovery is how soon after any trouble a client must be playing again.
	recovery       = 6 * time.Second
	maxServerStall = 3 * time.Second
	maxDrift       = 0.002
	recentEvents   = 8
)

// player is someone who stays through failed links, on one connection after another.
type player[I any] struct {
	*match.Client[I]
	name  string
	state *client.Client
	// troubledUntil is the end of its latest join, stall, outage or bad spell. mayDrop is set if that was long.
	troubledUntil time.Duration
	linkUpset     bool
	mayDrop       bool
	// was is the player that it must come back as.
	was components.ID
	watch
}

// upset makes one thing happen. The first player stays on one connection throughout, so that its counters wrap.
func (s *soak[I]) upset() {
	now := s.match.Now
	s.nextEvent = now + s.between(0, 2*time.Second+16*time.Second/time.Duration(s.Players))
	p := s.players[s.rand.IntN(len(s.players))]
	settled := now > p.troubledUntil+recovery
	stays := p == s.players[0]
	switch roll := s.rand.IntN(100); {
	case roll < 20:
		if len(s.players) < s.Players {
			s.join()
		}
	case roll < 27:
		if now > s.upsetUntil {
			span := s.between(20*time.Millisecond, maxServerStall)
			s.match.ServerStalledUntil = now + span
			s.upsetUntil = now + span
			s.note("server stall", span)
		}
	case roll < 30:
		if names := s.match.Game.MapNames(); len(names) > 0 {
			s.changeMap(names[s.rand.IntN(len(names))])
		}
	case roll < 31:
		s.match.Server.Reset()
		s.note("reset")
	case roll < 35 && s.Overload:
		s.startOverload()
	case roll < 41:
		p.Drift = (2*s.rand.Float64() - 1) * maxDrift
		s.note("drift", p.name, p.Drift)
	case roll < 48 && !stays:
		p.Close()
		s.remove(p, "leave")
	case roll < 51 && !stays:
		s.cut(p, longTrouble, 2)
		s.remove(p, "vanish")
	case !settled:
	case roll < 57 && !stays:
		p.mayDrop = true
		s.note("long outage", p.name, s.cut(p, longTrouble, s.rand.IntN(3)))
	case roll < 60 && !stays:
		p.mayDrop = true
		s.stall(p, longTrouble)
	case roll < 74:
		s.stall(p, s.between(20*time.Millisecond, shortTrouble))
	case roll < 88:
		s.note("outage", p.name, s.cut(p, s.between(50*time.Millisecond, shortTrouble), s.rand.IntN(3)))
	default:
		link := transport.Symmetric(transport.Conditions{Delay: s.between(0, 400*time.Millisecond) / 2, Jitter: s.between(0, 60*time.Millisecond), Loss: 0.25 * s.rand.Float64(), Burst: 3}, s.rand.Uint64())
		link.Up.Duplicate = 0.05
		link.Up.Reorder = 0.05
		link.Down.Duplicate = 0.05
		link.Down.Reorder = 0.05
		link.Down.BytesPerSecond = s.rand.IntN(2) * 12_000
		s.setLink(p, link, s.between(time.Second, 15*time.Second))
		s.note("bad link", p.name, link.Down)
	}
}

func (s *soak[I]) between(least, most time.Duration) time.Duration {
	return least + time.Duration(s.rand.Int64N(int64(most-least)+1)).Truncate(time.Millisecond)
}

func (s *soak[I]) note(kind string, details ...any) {
	s.report.Events[kind]++
	s.recent = append(s.recent[max(len(s.recent)-recentEvents+1, 0):], fmt.Sprintf("%v: %s %v", s.played().Round(time.Millisecond), kind, details))
}

func (s *soak[I]) stall(p *player[I], span time.Duration) {
	p.StalledUntil = s.match.Now + span
	p.troubledUntil = s.match.Now + span
	s.note("client stall", p.name, span)
}

// cut loses every packet up (0), down (1) or both ways (2), and says which.
func (s *soak[I]) cut(p *player[I], span time.Duration, way int) string {
	link := s.Link
	link.Seed = s.rand.Uint64()
	if way != 1 {
		link.Up.Loss = 1
	}
	if way != 0 {
		link.Down.Loss = 1
	}
	s.setLink(p, link, span)
	return fmt.Sprint([]string{"up", "down", "both ways"}[way], " for ", span)
}

func (s *soak[I]) setLink(p *player[I], link transport.Link, span time.Duration) {
	p.Conn.SetLink(link)
	p.linkUpset = true
	p.troubledUntil = s.match.Now + span
}

func (s *soak[I]) changeMap(name string) {
	if err := s.match.Server.ChangeMap(name); err != nil {
		s.violate("maps load", "%v", err)
	}
	s.noteLevel() // now, as clients may start to load before the next tick
	s.note("map change", name)
}

// noteLevel counts a new level as an upset, from which clients must recover.
func (s *soak[I]) noteLevel() {
	if epoch := s.server.World.LevelEpoch; epoch != s.epoch {
		s.epoch = epoch
		s.upsetUntil = max(s.upsetUntil, s.match.Now)
	}
}

// calmDown brings in everyone, on the first map.
func (s *soak[I]) calmDown() {
	if s.firstMap != "" && s.players != nil {
		s.changeMap(s.firstMap)
	}
	for len(s.players) < s.Players {
		s.join()
	}
}

func (s *soak[I]) join() {
	p := &player[I]{name: fmt.Sprintf("Player %d", s.report.Events["join"]+1)}
	s.players = append(s.players, p)
	s.connect(p, "")
	s.note("join", p.name)
}

func (s *soak[I]) connect(p *player[I], rejoinKey string) {
	client, err := s.match.Join(match.Joining{
		ClientConfig: game.ClientConfig{Name: p.name, RejoinKey: rejoinKey}, Link: s.Link, FrameRate: s.FrameRate * (1 + s.rand.Float64()/10),
	})
	if err == nil {
		err = s.match.Autoplay(client)
	}
	if err != nil {
		panic(err) // Run has checked the link, the bot and the game
	}
	*p = player[I]{Client: client, name: p.name, state: (*engine.Handle)(client.World).State().Client, troubledUntil: s.match.Now, was: p.was}
	s.watchClient(p)
}

func (s *soak[I]) remove(p *player[I], how string) {
	s.match.Forget(p.Client)
	s.players = slices.DeleteFunc(s.players, func(other *player[I]) bool { return other == p })
	s.note(how, p.name)
}

// tendPlayers ends the troubles that are over, and brings back those whom they cut off.
func (s *soak[I]) tendPlayers() {
	for _, p := range s.players {
		if s.match.Now < p.troubledUntil {
			continue
		}
		if p.linkUpset {
			link := s.Link
			link.Seed = s.rand.Uint64()
			p.linkUpset = false
			p.Conn.SetLink(link)
		}
		s.checkConnection(p)
		if p.Phase() != game.Ended {
			continue
		}
		p.was = p.Player().ID
		s.match.Forget(p.Client)
		s.connect(p, p.RejoinKey())
		s.note("rejoin", p.name)
	}
}
