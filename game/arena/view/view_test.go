package view

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/sound"
)

const framePeriod = time.Second / 144

func armedGame(t testing.TB) *game.Game[arena.Input] {
	g := arena.New()
	for _, setting := range g.Settings {
		if setting.Name == "loadout" {
			if err := setting.Value.Set("all"); err != nil {
				t.Fatal(err)
			}
		}
	}
	return g
}

// rig is a player alone at 200 ms, with the view running but not drawing.
type rig struct {
	*gametest.Match[arena.Input]
	*stage
	client *gametest.Client[arena.Input]
	game   *game.Game[arena.Input]
}

func newRig(t *testing.T, weapon arena.Weapon) rig {
	g := armedGame(t)
	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond}, 1)})
	v := stageOf(&scene{Client: c.Client, Sound: sound.NewMixer(), Elapsed: framePeriod}, &freeCamera{})
	v.Input.Weapon = weapon
	c.Script(func() arena.Input {
		v.Time = v.Time + framePeriod
		v.Input.Aim = v.Look
		v.update()
		return v.Input
	})
	m.Run(2 * time.Second)
	return rig{m, v, c, g}
}

func TestAShotShowsAtOnceAndGoesIfItNeverHappened(t *testing.T) {
	for _, refused := range []bool{false, true} {
		r := newRig(t, arena.Railgun)
		if refused {
			game.Get[arena.Arsenal](r.Server, r.client.OnServer(r.Self())).ReadyTick = r.Server.Tick() + 600
		}
		r.Look.Pitch = 60
		r.Input.Fire = netsync.Hold(true)
		r.Run(50 * time.Millisecond)
		if len(r.effects) != 1 || len(r.marks) != 1 {
			t.Fatalf("a click showed %d trails and %d marks", len(r.effects), len(r.marks))
		}
		r.Run(500 * time.Millisecond)
		want := 1
		if refused {
			want = 0
		}
		if len(r.effects) != want || len(r.marks) != want {
			t.Errorf("refused %v: %d trails and %d marks remain", refused, len(r.effects), len(r.marks))
		}
	}
}

func TestTheBeamStaysOnTheCrosshairAndBobLeavesTheEye(t *testing.T) {
	r := newRig(t, arena.LightningGun)
	r.Input.Fire = netsync.Hold(true)
	r.Input.Forward = 1
	r.Run(100 * time.Millisecond)
	grips := map[vec]bool{}
	for range 100 {
		r.Look.Yaw += 3
		r.Run(framePeriod)
		a := r.actors[r.ID(r.Self())]
		if off := a.beamEnd.Sub(r.camera.Position).Normalize().Dist(r.camera.Angles.Forward()); !a.Beaming || off > 1e-9 {
			t.Fatalf("beaming %v, %g off the crosshair", a.Beaming, off)
		}
		grips[r.hand.grip] = true
		if r.camera.Position != r.Eye(r.Self()) {
			t.Fatal("the camera left the eye")
		}
	}
	if len(grips) < 50 {
		t.Errorf("the weapon took only %d places", len(grips))
	}
}

func TestTheViewTurnsWithASpawn(t *testing.T) {
	r := newRig(t, arena.NoWeapon)
	r.Look = physics.Angles{Pitch: 30, Yaw: 12.3}
	transform := game.Get[components.Transform](r.Server, r.client.OnServer(r.Self()))
	life := transform.Life
	transform.Teleport(vec{Z: -10000})
	r.RunUntil(10*time.Second, func() bool { return game.Get[components.Transform](r.stage, r.Self()).Life != life })
	if want := (physics.Angles{Yaw: game.Get[arena.Vitals](r.stage, r.Self()).SpawnYaw}); r.Look != want {
		t.Errorf("the view faces %v, want %v", r.Look, want)
	}
	if len(r.feed) != 1 || r.feed[0].cause != "fell" {
		t.Errorf("the feed is %+v", r.feed)
	}
}

func TestASpectatorFollowsAPlayer(t *testing.T) {
	r := newRig(t, arena.NoWeapon)
	bot, err := r.Server.AddBot("Bot")
	if err == nil {
		err = game.Ask(r, arena.ChooseSide{Spectate: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	r.Run(2 * time.Second)
	a := r.actors[r.ID(r.subject)]
	if a == nil || a.player != bot.ID || r.camera.Angles != a.pose.Angles || r.camera.Position.Dist(a.pose.Origin) > 32 {
		t.Errorf("the camera is at %+v, and follows %+v", r.camera, a)
	}
}

// BenchmarkFrame times all of a client's frame but the drawing, among 16 players at 100 ms and 5% loss: reading
// input, Advance, the view's update, the camera and Present. The server and the bot that plays are left out.
func BenchmarkFrame(b *testing.B) {
	g := armedGame(b)
	network := memory.NewNetwork()
	view := New()
	server, err := game.NewServer(g, network, game.ServerConfig{Bots: 15, Seed: 1})
	if err != nil {
		b.Fatal(err)
	}
	link := transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}, 1)
	client, err := game.NewClient(g, network.Dial(link), game.ClientConfig{})
	if err != nil {
		b.Fatal(err)
	}
	s := &scene{Client: client, Sound: sound.NewMixer(), Elapsed: framePeriod}
	think := g.NewBot()
	frame := func() time.Duration {
		s.Time += framePeriod
		network.SetTime(s.Time)
		server.Advance(s.Time)
		if client.Phase() == game.Playing {
			s.Input = think(client.Senses())
		}
		start := time.Now()
		client.Advance(s.Time, s.Input)
		if client.Phase() == game.Playing {
			view.Input(s)
			view.Update(s)
			view.Camera(s)
		}
		client.Present(s.Input)
		return time.Since(start)
	}
	for s.Time < 3*time.Second {
		frame()
	}
	var spans []time.Duration
	var total time.Duration
	for b.Loop() {
		spans = append(spans, frame())
		total += spans[len(spans)-1]
	}
	slices.Sort(spans)
	b.ReportMetric(float64(total)/float64(len(spans)), "ns/op")
	b.ReportMetric(float64(spans[len(spans)/2]), "p50-ns")
	b.ReportMetric(float64(spans[len(spans)*99/100]), "p99-ns")
}
