// Package duel measures how latency favours the player who steps round a corner. Two clients play rounds on virtual
// time: the peeker steps out and goes back, and each fires for as long as it sees the other, once it has reacted.
package duel

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const (
	warmUp   = 3 * time.Second
	reaction = 200 * time.Millisecond
	// The peeker steps out for stepSpan, stands for standSpan, and goes back for twice stepSpan.
	stepSpan, standSpan = 400 * time.Millisecond, 1500 * time.Millisecond
	// restSpan lets all that a round has caused arrive, on any link.
	restSpan = 1500 * time.Millisecond
	// frameWander is by how much a frame's length varies, so that frames fall at every phase of a tick.
	frameWander = 0.02
)

var errNoRound = errors.New("in no round did both players see and hit each other: the link is too bad to measure")

// Config describes a run. Both players have the link and the frame rate.
type Config struct {
	Server    game.ServerConfig
	Link      transport.Link
	FrameRate float64
	Rounds    int
}

// Report gives means, in milliseconds.
type Report struct {
	// Rounds counts those in which both saw and hit the other.
	Rounds int `json:"rounds"`
	// PeekerSeesSooner is from the peeker's first frame with the holder in it to the holder's first with the peeker.
	PeekerSeesSooner float64 `json:"peeker_sees_sooner_ms"`
	// These are from the peeker's hand to the holder's first frame that shows it: a shot, and the start of a step.
	ClickToScreen float64 `json:"click_to_screen_ms"`
	StepToScreen  float64 `json:"step_to_screen_ms"`
	// Floor is what the links alone give those three: half of each round trip.
	Floor float64 `json:"floor_ms"`
	// HitBehindCover is from the peeker's last frame with the holder in it to the server's last hit on the peeker.
	HitBehindCover float64 `json:"hit_behind_cover_ms"`
	// CoverFloor is what the links alone give that: half of the peeker's round trip, and all of the holder's.
	CoverFloor float64 `json:"cover_floor_ms"`
}

// duellist is a client, and when things happened to it in this round. Zero is never.
type duellist struct {
	*match.Client[input]
	// On its screen the rival first showed, last showed, first moved, and first fired.
	firstSaw, lastSaw, sawStep, sawShot time.Duration
	lastHit                             time.Duration // by it, on the server
	rivalHome                           physics.Vec3
	sees                                bool
}

type duel struct {
	*match.Match[input]
	Config
	peeker, holder duellist
	rand           physics.Rand
	keyAt          time.Duration // when the peeker starts to step out
}

// Run plays the rounds.
func Run(ctx context.Context, config Config) (r Report, err error) {
	d := &duel{Config: config, rand: physics.NewRand(config.Server.Seed, 0)}
	if err := d.start(); err != nil {
		return r, err
	}
	for range config.Rounds {
		if err := errors.Join(ctx.Err(), d.peeker.Err(), d.holder.Err()); err != nil {
			return r, err
		}
		d.playRound()
		peeker, holder := &d.peeker, &d.holder
		if peeker.lastHit == 0 || holder.lastHit == 0 || holder.sawShot == 0 {
			continue
		}
		r.Rounds++
		addTo := func(mean *float64, span time.Duration) { *mean += (millis(span) - *mean) / float64(r.Rounds) }
		addTo(&r.PeekerSeesSooner, holder.firstSaw-peeker.firstSaw)
		addTo(&r.ClickToScreen, holder.sawShot-peeker.firstSaw-reaction)
		addTo(&r.StepToScreen, holder.sawStep-d.keyAt)
		addTo(&r.HitBehindCover, holder.lastHit-peeker.lastSaw)
	}
	if r.Rounds == 0 {
		return r, errNoRound
	}
	up, down := config.Link.Up.Delay, config.Link.Down.Delay
	r.Floor = millis(up + down)
	r.CoverFloor = millis(up + down + up)
	return r, d.Faults()
}

func millis(span time.Duration) float64 { return span.Seconds() * 1000 }

func (d *duel) start() (err error) {
	g := newGame(func(by game.Player) {
		for _, p := range []*duellist{&d.peeker, &d.holder} {
			if p.Player().ID == by.ID {
				p.lastHit = d.Now
			}
		}
	})
	d.Match, err = match.New(g, d.Config.Server)
	if err != nil {
		return err
	}
	for _, p := range []*duellist{&d.peeker, &d.holder} {
		p.Client, err = d.Join(match.Joining{Link: d.Link, FrameRate: d.FrameRate})
		if err != nil {
			return err
		}
		if !d.AwaitPlay(p.Client, time.Minute) || p.Err() != nil {
			return errors.Join(errors.New("a player could not join"), p.Err())
		}
	}
	d.Run(warmUp)
	return nil
}

func (d *duel) playRound() {
	body, _ := d.Match.Server.Self(d.peeker.Player())
	at := game.Get[components.Transform](d.Match.Server, body)
	at.Teleport(peekerHome)
	at.Velocity = physics.Vec3{}
	d.Run(restSpan)

	d.keyAt = d.Now + time.Duration(d.rand.Range(0.1, 0.2)*float64(time.Second))
	for _, p := range []*duellist{&d.peeker, &d.holder} {
		*p = duellist{Client: p.Client}
		pose, _ := p.Pose(p.rival())
		p.rivalHome = pose.Origin
		p.Hand = func() { d.act(p) }
		p.Script = func() input { return d.look(p) }
	}
	d.Run(d.keyAt - d.Now + 3*stepSpan + standSpan + restSpan)
	for _, p := range []*duellist{&d.peeker, &d.holder} {
		p.Hand = nil
		p.Script = nil
	}
}

func (p *duellist) rival() (rival game.Entity) {
	for e := range game.Each[components.Shiftable](p) {
		if e != p.Self() {
			rival = e
		}
	}
	return rival
}

// act comes before a frame, and so puts in it what the hand has done since the last.
func (d *duel) act(p *duellist) {
	p.Input.Fire = netsync.Hold(p.sees && d.Now >= p.firstSaw+reaction)
	p.Input.Step = 0
	switch since := d.Now - d.keyAt; {
	case p != &d.peeker || since < 0:
	case since < stepSpan:
		p.Input.Step = 1
	case since >= stepSpan+standSpan && since < 3*stepSpan+standSpan:
		p.Input.Step = -1
	}
}

// look notes what a frame shows, and aims at the rival's eye.
func (d *duel) look(p *duellist) input {
	p.FramePeriod = time.Duration(d.rand.Range(1-frameWander, 1+frameWander) * float64(time.Second) / d.FrameRate)
	eye := p.Eye(p.Self())
	pose, shown := p.Pose(p.rival())
	line := physics.Vec3{X: pose.Origin.X - eye.X, Y: pose.Origin.Y - eye.Y}
	_, blocked := p.Cast(game.Cast{Ray: physics.Ray{From: eye, Dir: line.Normalize(), Length: line.Len()}, Layers: physics.LayerSolid})
	p.sees = shown && !blocked
	if p.sees {
		p.firstSaw = cmp.Or(p.firstSaw, d.Now)
		p.lastSaw = d.Now
	}
	if pose.Origin.Y != p.rivalHome.Y {
		p.sawStep = cmp.Or(p.sawStep, d.Now)
	}
	for event := range game.Events[gunshot](p) {
		if event.Value.By != p.Player().ID {
			p.sawShot = cmp.Or(p.sawShot, d.Now)
		}
	}
	p.Input.Aim = p.Aim(physics.AnglesOf(line))
	return p.Input
}
