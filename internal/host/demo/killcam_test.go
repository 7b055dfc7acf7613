package demo_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// The killer's screen, the victim's kill-cam and the shot inspector each come by a way of their own.
func TestKillCamIsTheKillersPictureAndTheInspectorsShot(t *testing.T) {
	bad := gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: 0.05}, 1)}
	m := gametest.New(t, tactical.New(), game.ServerConfig{})
	path := filepath.Join(t.TempDir(), "kill.demo")
	recorder, err := demo.Record(path, m.Server.World)
	if err != nil {
		t.Fatal(err)
	}
	killer, victim, _, _ := m.Join(bad), m.Join(bad), m.Join(bad), m.Join(bad)
	game.Single[tactical.Round](m.Server).LiveTick = 0
	game.Get[components.Transform](m.Server, killer.OnServer(killer.Self())).Teleport(physics.Vec3{X: -150, Y: 580, Z: 25})
	game.Get[components.Transform](m.Server, victim.OnServer(victim.Self())).Teleport(physics.Vec3{X: 150, Y: 580, Z: 25})
	victimID := victim.ID(victim.Self())
	sway := func() float64 { return float64(m.Now()/(400*time.Millisecond)%2*2 - 1) }

	drawn := map[physics.Vec3][]model.PosedLimb{} // by the killer's eye
	killer.Script(func() tactical.Input {
		target, _ := killer.Entity(victimID)
		figure, shown := killer.Figure(target)
		if !shown {
			return tactical.Input{}
		}
		eye := killer.Eye(killer.Self())
		drawn[eye] = figure.Limbs(nil)
		aim := physics.AnglesOf(figure.Origin.Add(physics.Vec3{Z: 10}).Sub(eye))
		return tactical.Input{Aim: aim, Forward: 0.6 * min(max(sway()+0.5, -1), 1), Right: sway(), Fire: netsync.Hold(m.Now() > 4*time.Second)}
	})
	victim.Script(func() tactical.Input { return tactical.Input{Right: sway(), Lean: sway()} })

	var last game.Replay[tactical.Input]
	var pictures, exact int
	m.RunUntil(20*time.Second, func() bool {
		replay, playing := victim.Replay()
		if !playing || replay.Eye == last.Eye {
			return !playing && pictures > 0
		}
		last = replay
		for e := range game.Each[tactical.Soldier](replay) {
			if e != replay.Self && tactical.Team(replay, e) == tactical.Team(replay, replay.Self) {
				t.Fatal("the kill-cam gives away the killer's team-mate, behind a wall")
			}
		}
		body, _ := replay.Entity(victimID)
		figure, _ := replay.Figure(body)
		pictures++
		if slices.Equal(figure.Limbs(nil), drawn[replay.Eye]) {
			exact++
		}
		return false
	})
	// A command that was lost has no picture of the killer's own.
	t.Logf("%d of %d pictures have the killer's eye and limbs, to the bit", exact, pictures)
	if pictures < 150 || exact < pictures*9/10 {
		t.Error("too few")
	}

	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := demo.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(file.Shots, func(shot demo.Shot) bool { return shot.Command == last.Tick() })
	if at < 0 {
		t.Fatal("the inspector has no shot at the kill-cam's last picture")
	}
	const storedUnits = 1.0 / 64
	shot := file.Shots[at]
	if shot.Hit != victimID || last.ID(last.Hit) != victimID || shot.Ray.From.Dist(last.Ray.From) > storedUnits || shot.Ray.End().Dist(last.Ray.End()) > storedUnits {
		t.Errorf("the inspector has %v hitting %d, and the kill-cam %v hitting %d", shot.Ray, shot.Hit, last.Ray, last.ID(last.Hit))
	}
	hit, _ := last.Cast(game.Cast{Ray: physics.Ray{From: last.Eye, Dir: last.Input.Aim.Forward(), Length: 400}})
	if hit.Entity != last.Hit || hit.Distance != last.Ray.Length || hit.Zone != shot.Zone {
		t.Errorf("the kill-cam's crosshair is on %+v, and the shot went %v", hit, last.Ray.Length)
	}
}

type rifleInput struct {
	Aim  physics.Angles `net:"aim"`
	Fire netsync.Button
}

func TestABulletIsInTheKillCamAndTheInspector(t *testing.T) {
	g := game.New[rifleInput]("rifles")
	g.ReplayLength = time.Second
	g.Collision = physics.NewWorld([]physics.Brush{
		physics.BoxBrush(physics.Box{Min: physics.Vec3{X: -9000, Y: -9000, Z: -99}, Max: physics.Vec3{X: 9000, Y: 9000, Z: -24}}, physics.LayerSolid),
	})
	var players []game.Player
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(physics.Vec3{X: 3000 * float64(len(players)), Z: 1}))
		players = append(players, p)
	}
	g.Command.Add("Rifle", func(c *game.Command[rifleInput]) {
		if c.Input.Fire.Pressed() {
			path := physics.Path{Kind: physics.PathLinear, Base: c.Eye(), Rate: c.Input.Aim.Forward().Scale(28000)}
			c.SpawnMissile(path, components.Missile{Shooter: c.ID(c.Self), Compensation: components.Rewound, FromMuzzle: true})
		}
	})
	g.Server.Add("KillCam", func(s *game.Server) {
		for range s.Impacts() {
			s.ShowReplay(players[1], players[0])
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	path := filepath.Join(t.TempDir(), "bullet.demo")
	recorder, err := demo.Record(path, m.Server.World)
	if err != nil {
		t.Fatal(err)
	}
	killer, victim := m.Join(gametest.JoinConfig{}), m.Join(gametest.JoinConfig{})
	victimID := victim.ID(victim.Self())
	m.Run(2 * time.Second)
	killer.Hold(rifleInput{Fire: netsync.Hold(true)})
	m.RunUntil(5*time.Second, func() bool {
		replay, playing := victim.Replay()
		return playing && replay.ID(replay.Hit) == victimID
	})

	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := demo.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if len(file.Shots) != 1 || file.Shots[0].Hit != victimID || file.Shots[0].SeenHit != victimID || !file.Shots[0].SeenOK {
		t.Errorf("the demo has the shots %+v", file.Shots)
	}
}
