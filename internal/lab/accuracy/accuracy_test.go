package accuracy

import (
	"errors"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/lab/rig"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type none struct{}

// yard is walkers on a floor. rule, if set, runs on the server for each of them in every tick.
func yard(rule func(s *game.Server, e game.Entity, at *components.Transform)) *game.Game[none] {
	g := game.New[none]("yard")
	g.Collision = physics.NewWorld([]physics.Brush{
		physics.BoxBrush(physics.Box{Min: physics.Vec3{X: -9000, Y: -9000, Z: -16}, Max: physics.Vec3{X: 9000, Y: 9000}}, physics.LayerSolid),
	})
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(physics.Vec3{X: 50 * float64(p.ID), Z: 30}))
	}
	g.Command.Add("Move", func(c *game.Command[none]) { c.Walk(physics.MoveInput{}) })
	if rule != nil {
		g.Server.Add("Rule", func(s *game.Server) {
			for e := range game.Each[components.Walker](s) {
				rule(s, e, game.Get[components.Transform](s, e))
			}
		})
	}
	return g
}

func roundTrip(millis time.Duration) transport.Link {
	return transport.Symmetric(transport.Conditions{Delay: millis * time.Millisecond / 2}, 1)
}

func run(t *testing.T, g *game.Game[none], server game.ServerConfig, config Config) Report {
	t.Helper()
	host, err := rig.NewMemory(g, server)
	if err != nil {
		t.Fatal(err)
	}
	config.Shots = 400
	config.FrameRate = 75
	r, err := Run(t.Context(), g, host, config)
	if err != nil {
		t.Fatal(err)
	}
	c := r.Causes
	if caused := c.Clamped + c.ShooterMispredicted + c.ShooterDead + c.TargetGone + c.TargetMispredicted + c.Mover + c.CommandLost + c.InexactRewind + c.Unexplained; caused != r.Disagreements() ||
		r.Shots != 400 || r.SeenHits+r.SeenMisses != r.Shots {
		t.Errorf("the counts do not add up: %+v", r)
	}
	return r
}

func TestModes(t *testing.T) {
	bad := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}, 1)
	for _, c := range []struct {
		mode        netsync.Mode
		link        transport.Link
		least, most int64
	}{
		{netsync.ModeExact, bad, 0, 0}, {netsync.ModeTimestamp, roundTrip(100), 0, 0}, {netsync.ModeTimestamp, bad, 1, 80}, {netsync.ModeOff, bad, 120, 280},
	} {
		r := run(t, yard(nil), game.ServerConfig{Mode: c.mode}, Config{Link: c.link})
		if wrong := r.Disagreements(); wrong < c.least || wrong > c.most || wrong != r.Causes.InexactRewind || (r.MaxErrorUnits < 1e-9) != (c.most == 0) {
			t.Errorf("%s on %+v: %+v", c.mode, c.link.Up, r)
		}
	}
}

func TestEachCauseIsFound(t *testing.T) {
	every := func(s *game.Server, e game.Entity) bool { return (s.Tick()+7*int64(s.ID(e)))%60 == 0 }
	pushed := yard(func(s *game.Server, e game.Entity, at *components.Transform) {
		if every(s, e) {
			at.Velocity.Z += 100
		}
	})
	reborn := yard(func(s *game.Server, e game.Entity, at *components.Transform) {
		if every(s, e) {
			at.Respawn(at.Origin.Add(physics.Vec3{Z: 20}))
		}
	})
	// A roof that jumps about unannounced, and is never rewound.
	roofed := yard(nil)
	roofed.OnLevel = func(s *game.Server) {
		e := s.Spawn(physics.Vec3{})
		game.Set(s, e, components.Hitbox{Shape: physics.AlignedBox(physics.Vec3{X: -4000, Y: -4000}, physics.Vec3{X: 4000, Y: 4000, Z: 1}), Layers: physics.LayerTarget})
		*game.Local[game.Entity](s) = e
	}
	roofed.Server.Add("Roof", func(s *game.Server) {
		game.Get[components.Transform](s, *game.Local[game.Entity](s)).Origin.Z = 30 + float64(s.Tick()/15%2*500)
	})
	outages := roundTrip(100)
	outages.Up.Loss = 0.4
	outages.Up.Burst = 50

	for name, c := range map[string]struct {
		game   *game.Game[none]
		server game.ServerConfig
		link   transport.Link
		count  func(Causes) int64
	}{
		"clamped":      {yard(nil), game.ServerConfig{MaxRewind: 100 * time.Millisecond}, roundTrip(200), func(c Causes) int64 { return c.Clamped }},
		"mispredicted": {pushed, game.ServerConfig{}, roundTrip(200), func(c Causes) int64 { return c.ShooterMispredicted }},
		"dead or gone": {reborn, game.ServerConfig{}, roundTrip(200), func(c Causes) int64 { return min(c.ShooterDead, c.TargetGone) }},
		"mover":        {roofed, game.ServerConfig{}, roundTrip(200), func(c Causes) int64 { return c.Mover }},
		"lost":         {yard(nil), game.ServerConfig{}, outages, func(c Causes) int64 { return c.CommandLost }},
	} {
		r := run(t, c.game, c.server, Config{Link: c.link})
		if err := r.Exact(); err != nil || c.count(r.Causes) == 0 {
			t.Errorf("%s: the causes are %s: %v", name, r.Causes, err)
		}
	}
}

func TestABrokenRewindIsNotExplainedAway(t *testing.T) {
	r := run(t, yard(nil), game.ServerConfig{Off: netsync.History}, Config{Link: roundTrip(100)})
	if r.Exact() == nil || r.Causes.Unexplained < 100 || r.Causes.Unexplained != r.Disagreements() || len(r.Evidence) == 0 {
		t.Errorf("got %+v", r)
	}
}

func TestEveryShotIsWithinATenthOfAUnitOfTheEdge(t *testing.T) {
	g := game.New[none]("balls")
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.Spawn(physics.Vec3{X: 60 * float64(p.ID*p.ID%31+1)}))
	}
	g.OnLevel = func(s *game.Server) { s.MakeShiftable(s.Spawn(physics.Vec3{}), physics.Sphere(16)) }
	inside := 0
	outside := 0
	g.Command.Add("Watch", func(c *game.Command[none]) {
		ray, fired := clickOf(c)
		if !fired {
			return
		}
		switch off := ray.From.Cross(ray.Dir).Len() - 16; {
		case off < 0 && off > -0.1:
			inside++
		case off > 0 && off < 0.1:
			outside++
		}
	})
	run(t, g, game.ServerConfig{}, Config{})
	if inside != 200 || outside != 200 {
		t.Errorf("of 400 shots, %d passed just inside and %d just outside", inside, outside)
	}
}

func clickOf(c *game.Command[none]) (physics.Ray, bool) {
	w := (*engine.Handle)(c.World).State()
	p := probeOf(w.Core, w.Commands.Last().Command)
	return rayOf(c.Eye(), p.Aim), p.Fire.Pressed() && w.Server != nil
}

func TestAGameWithNothingToShootAtIsTold(t *testing.T) {
	g := game.New[none]("empty")
	host, err := rig.NewMemory(g, game.ServerConfig{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), g, host, Config{Players: 1, FrameRate: 30}); !errors.Is(err, errNoTarget) {
		t.Errorf("got %v", err)
	}
}
