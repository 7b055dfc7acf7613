package tactical

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type (
	match  = gametest.Match[Input]
	client = gametest.Client[Input]
)

// bad is a round trip of 150 ms, with jitter and 5% loss.
var bad = gametest.JoinConfig{
	Link:      transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.05}, 1),
	FrameRate: 72,
}

// duel returns two enemies who stand at two places, once buying is over.
func duel(t *testing.T, here, there vec) (m *match, blue, orange *client) {
	t.Helper()
	m = gametest.New(t, New(), game.ServerConfig{})
	blue, orange = m.Join(bad), m.Join(bad)
	game.Single[Round](m.Server).LiveTick = 0
	put(m, blue, here)
	put(m, orange, there)
	m.Run(time.Second)
	return m, blue, orange
}

func put(m *match, c *client, at vec) {
	body, _ := m.Server.Self(c.Player())
	game.Get[components.Transform](m.Server, body).Teleport(at.Add(vec{Z: 25}))
}

func health(m *match, c *client) int32 {
	if body, alive := m.Server.Self(c.Player()); alive {
		return game.Get[Soldier](m.Server, body).Health
	}
	return 0
}

// click aims at a point, presses a button briefly, and waits for the result.
func click(m *match, c *client, at vec, press func(*Input)) {
	in := Input{Aim: physics.AnglesOf(at.Sub(c.Eye(c.Self())))}
	c.Hold(in)
	m.Run(100 * time.Millisecond)
	pressed := in
	press(&pressed)
	c.Hold(pressed)
	m.Run(50 * time.Millisecond)
	c.Hold(in)
	m.Run(500 * time.Millisecond)
}

func fire(in *Input) { in.Fire = netsync.Hold(true) }

// holds reports whether a client has been sent another's body.
func holds(c, other *client) bool {
	_, sent := c.Entity(other.ID(other.Self()))
	return sent
}

func TestWholeRoundsOnABadLink(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{Bots: 6})
	var clients []*client
	var purchases, kills, replayFrames, watchedFrames int
	for range 4 {
		c := m.Join(bad)
		think := newBot()
		team := Team(c, c.Player().Entity)
		c.Script(func() Input {
			for e := range game.Events[Bought](c) {
				buyer, _ := m.Server.Entity(e.Value.Player)
				purchases++
				if Team(m.Server, buyer) != team {
					t.Fatal("a client heard of an enemy's purchase")
				}
			}
			for e := range game.Each[Kit](c) {
				if Team(c, e) != team {
					t.Fatal("a client holds an enemy's kit")
				}
			}
			for range game.Events[Killed](c) {
				kills++
			}
			if _, playing := c.Replay(); playing {
				replayFrames++
			}
			mate, watching := c.Entity(game.Get[Kit](c, c.Player().Entity).Watched)
			if watching && game.Get[components.Walker](c, mate) != nil {
				watchedFrames++
			}
			return think(c.Senses())
		})
		clients = append(clients, c)
	}
	m.RunUntil(4*time.Minute, func() bool { return game.Single[Round](m.Server).Number == 4 })
	m.Run(time.Second)
	round := *game.Single[Round](m.Server)
	for _, c := range clients {
		if got := *game.Single[Round](c); got != round || c.Err() != nil {
			t.Errorf("a client has %+v and the server %+v: %v", got, round, c.Err())
		}
	}
	t.Logf("%v of play: score %v, %d kills, %d purchases heard of", m.Now(), round.Score, kills/len(clients), purchases)
	if kills/len(clients) < 15 || purchases == 0 || replayFrames == 0 || watchedFrames == 0 {
		t.Errorf("too little happened: %d frames of kill-cam and %d of spectating", replayFrames, watchedFrames)
	}
}

func TestAccuracy(t *testing.T) {
	report := gametest.Accuracy(t, New(), gametest.AccuracyConfig{Shots: 3000, Link: bad.Link, FrameRate: bad.FrameRate, MaxWrong: 0.001})
	t.Logf("%+v", report)
}

func TestHiddenEnemyIsNeverHeld(t *testing.T) {
	for name, place := range map[string]struct {
		here, there vec
		smoke       bool
	}{
		"behind a wall":   {here: vec{X: -400, Y: 200}, there: vec{X: 300, Y: 250}},
		"behind the door": {here: vec{X: -300}, there: vec{X: 300}},
		"in smoke":        {vec{X: -600, Y: 580}, vec{X: 300, Y: 580}, true},
		"behind smoke":    {vec{X: -600, Y: 580}, vec{X: 520, Y: 580}, true},
	} {
		t.Run(name, func(t *testing.T) {
			m, blue, orange := duel(t, place.here, place.there)
			if place.smoke {
				if !holds(blue, orange) {
					t.Fatal("the enemy is hidden with no smoke")
				}
				SpawnSmoke(m.Server, vec{X: 300, Y: 580})
				m.Run(time.Second)
			}
			orange.Script(func() Input { // wiggles from side to side, leaning
				const stepTime = 150 * time.Millisecond
				return Input{Right: float64(m.Now()/stepTime%2*2 - 1), Lean: 1}
			})
			blue.Script(func() Input {
				_, cloudy := first[Smoke](blue)
				covered := cloudy || !place.smoke
				if covered && holds(blue, orange) && m.Now() < smokeTime {
					t.Fatalf("the enemy is held at %v", m.Now())
				}
				if _, drawn := blue.Pose(bodyOf(blue, orange)); !covered && !drawn {
					t.Fatalf("the smoke has gone at %v, and the enemy is not yet drawn", m.Now())
				}
				return Input{}
			})
			m.Run(smokeTime)
		})
	}
}

func first[T any](w game.Scope) (game.Entity, bool) {
	for e := range game.Each[T](w) {
		return e, true
	}
	return game.Entity{}, false
}

// bodyOf returns another's body in a client's world.
func bodyOf(c, other *client) game.Entity {
	e, _ := c.Entity(other.ID(other.Self()))
	return e
}

func TestBulletsPassThinWoodAlone(t *testing.T) {
	for name, wall := range map[string]struct {
		here, there vec
		health      int32
	}{
		"nothing": {vec{X: -100, Y: 580}, vec{X: 100, Y: 580}, 74},
		"panel":   {vec{X: -100, Y: 210}, vec{X: 100, Y: 210}, 87},
		"door":    {vec{X: -200}, vec{X: 100}, 87},
		"crate":   {vec{X: 350}, vec{X: 600}, 100},
		"stone":   {vec{X: -100, Y: 380}, vec{X: 100, Y: 380}, 100},
	} {
		m, blue, orange := duel(t, wall.here, wall.there)
		click(m, blue, wall.there.Add(vec{Z: 34}), fire)
		if health(m, orange) != wall.health {
			t.Errorf("through %s: health is %d, want %d", name, health(m, orange), wall.health)
		}
	}
}

func TestBulletsDrop(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{})
	hit, _ := traceBullet(m.Server.World, vec{X: -900, Y: 580, Z: 100}, vec{X: 1}, pistol)
	if drop := 100 - hit.Point.Z; drop < 20 || drop > 35 {
		t.Errorf("a bullet falls %.1f units in 2,000", drop)
	}
}

func TestDoorSwingsOpen(t *testing.T) {
	m, blue, orange := duel(t, vec{X: -80}, vec{X: 300})
	click(m, blue, vec{Z: 50}, func(in *Input) { in.Use = netsync.Hold(true) })
	m.Run(time.Second)
	click(m, blue, vec{X: 300, Z: 34}, fire)
	if !holds(blue, orange) || health(m, orange) != 74 {
		t.Errorf("through the open door the enemy is sent: %v, and has health %d", holds(blue, orange), health(m, orange))
	}
}

func TestGrenadePassesAnEnemyAndWaitsForItsFuse(t *testing.T) {
	m, blue, orange := duel(t, vec{X: 800, Y: 580}, vec{X: 900, Y: 580})
	game.Get[Kit](m.Server, blue.OnServer(blue.Player().Entity)).Carried[FragGrenade] = true
	click(m, blue, vec{X: 900, Y: 580, Z: 20}, func(in *Input) { in.Frag = netsync.Hold(true) })
	m.Run(time.Second)
	if health(m, orange) != 100 {
		t.Error("it went off early")
	}
	m.Run(time.Second)
	if health(m, orange) == 100 {
		t.Error("it hurt no one")
	}
}

func TestDeadPlayerClicksThroughTeamMates(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{Bots: 4})
	c := m.Join(bad)
	m.Server.Despawn(c.OnServer(c.Self()))
	m.Run(time.Second)
	before := game.Get[Kit](c, c.Player().Entity).Watched
	click(m, c, vec{X: 1}, fire)
	mate, _ := c.Entity(game.Get[Kit](c, c.Player().Entity).Watched)
	player, _ := c.Controller(mate)
	if kit := game.Get[Kit](c, player.Entity); c.ID(mate) == before || kit == nil || !kit.Carried[Rifle] {
		t.Errorf("it watched %d and then %d, whose kit is %+v", before, c.ID(mate), kit)
	}
}

func TestAHitIsToldToItsShooterAndItsVictim(t *testing.T) {
	m, blue, orange := duel(t, vec{X: -100, Y: 580}, vec{X: 100, Y: 580})
	var wounds []Wounded
	orange.Script(func() Input {
		for event := range game.Events[Wounded](orange) {
			wounds = append(wounds, event.Value)
		}
		for range game.Events[Struck](orange) {
			t.Error("the victim was given a hit marker")
		}
		return Input{}
	})
	var hits []Struck
	aim := physics.AnglesOf(vec{X: 100, Y: 580, Z: 34}.Sub(blue.Eye(blue.Self())))
	blue.Script(func() Input {
		for event := range game.Events[Struck](blue) {
			hits = append(hits, event.Value)
		}
		return Input{Aim: aim, Fire: netsync.Hold(true)}
	})
	m.Run(3 * time.Second)

	if want := []Struck{{}, {}, {}, {Fatal: true}}; !slices.Equal(hits, want) {
		t.Errorf("the shooter heard of %+v", hits)
	}
	if len(wounds) != 4 || math.Abs(wounds[0].FromYaw) != 180 {
		t.Errorf("the victim heard of %+v", wounds)
	}
}

func TestAGrenadeGivesAKillCamThatShowsIt(t *testing.T) {
	m, blue, orange := duel(t, vec{X: 800, Y: 580}, vec{X: 900, Y: 580})
	game.Get[Kit](m.Server, blue.OnServer(blue.Player().Entity)).Carried[FragGrenade] = true
	game.Get[Soldier](m.Server, orange.OnServer(orange.Self())).Health = 1
	var death Killed
	var grenadeShown bool
	orange.Script(func() Input {
		for event := range game.Events[Killed](orange) {
			death = event.Value
		}
		if replay, playing := orange.Replay(); playing {
			_, inPicture := first[Grenade](replay)
			grenadeShown = grenadeShown || inPicture
		}
		return Input{}
	})
	click(m, blue, vec{X: 900, Y: 580, Z: 20}, func(in *Input) { in.Frag = netsync.Hold(true) })
	m.Run(5 * time.Second)
	if death.Weapon != ByGrenade || !grenadeShown {
		t.Errorf("the death was %+v, and a replay showed the grenade: %v", death, grenadeShown)
	}
}

func TestABotIsNotTrappedBehindTheDoor(t *testing.T) {
	for _, start := range []vec{{X: 400, Y: -200}, {X: 300}, {X: 400, Y: 200}, {X: 900, Y: -400}} {
		m := gametest.New(t, New(), game.ServerConfig{})
		m.Join(gametest.JoinConfig{})
		orange := m.Join(gametest.JoinConfig{})
		game.Single[Round](m.Server).LiveTick = 0
		put(m, orange, start)
		m.Run(time.Second)

		b := &bot{body: orange.Self(), route: patrols[1], mirrorY: 1}
		orange.Script(func() Input { return b.think(orange.Senses()) })
		if start.X > 800 { // it finds the door already open
			m.Run(time.Second)
			door, _ := first[components.Route](m.Server)
			game.Get[components.Trajectory](m.Server, door).StartTick = m.Server.Tick()
		}
		m.Run(4 * time.Second)
		if at := orange.Eye(orange.Self()); at.X > -50 {
			t.Errorf("from %v the bot got only to %v", start, at)
		}
	}
}

func TestAPlayerHasNoBodyUntilItHasLoaded(t *testing.T) {
	g := New()
	loadingTicks := 0
	g.Server.Add("Watch", func(s *game.Server) {
		for p := range s.Players() {
			if !s.Loading(p) {
				continue
			}
			loadingTicks++
			if _, embodied := s.Self(p); embodied {
				t.Fatal("a player that is loading has a body")
			}
		}
	})
	m := gametest.New(t, g, game.ServerConfig{Bots: 1})
	visitor := m.Join(bad)
	m.Run(time.Second)
	if round := game.Single[Round](m.Server); loadingTicks == 0 || health(m, visitor) == 0 || round.Decided() {
		t.Errorf("after %d ticks of loading: a health of %d, in %+v", loadingTicks, health(m, visitor), *round)
	}
}
