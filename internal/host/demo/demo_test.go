package demo

import (
	"encoding/binary"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

var writeGolden = flag.Bool("write-golden", false, "write the golden demo of a new format version")

type input struct {
	Aim  physics.Angles `net:"aim"`
	Fire netsync.Button
}

type (
	laps  struct{ Count uint16 }
	fired struct{}
)

// circles is a game whose players run in circles and shoot at each other.
func circles() *game.Game[input] {
	g := game.New[input]("circles")
	game.Replicate[laps](g)
	game.DefineEvent[fired](g, game.OnArrival)
	g.OnJoin = func(s *game.Server, p game.Player) {
		e := s.Spawn(physics.Vec3{})
		s.MakeShiftable(e, physics.Sphere(16))
		s.Control(p, e)
	}
	g.Command.Add("Run", func(c *game.Command[input]) {
		game.Get[components.Transform](c, c.Self).Origin = physics.Vec3{X: 200, Z: 50 * float64(c.Player.ID)}.RotateZ(float64(c.Tick()))
		game.Set(c, c.Self, laps{uint16(c.Tick() / 360)})
		if c.Input.Fire.Pressed() {
			c.Rewind(func() { c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 900}}) })
			c.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: c.Eye(), Rate: physics.Vec3{X: 100}}, components.Missile{Shooter: c.ID(c.Self), Seconds: 1})
			game.Emit(c, fired{})
		}
	})
	g.NewBot = func() func(*game.Senses) input {
		return func(s *game.Senses) (in input) {
			for e := range game.Each[components.Shiftable](s) {
				if pose, shown := s.Pose(e); shown && e != s.Self {
					in = input{physics.AnglesOf(pose.Origin.Sub(s.Eye)), netsync.Hold(s.Tick()%30 < 3)}
				}
			}
			return in
		}
	}
	return g
}

type recording struct {
	server, client string
	places         map[int64]physics.Vec3 // of the bot, by tick
	bot            components.ID
	stats          game.Stats
}

func must[T any](t testing.TB) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func record(t testing.TB, span time.Duration) recording {
	m := must[*match.Match[input]](t)(match.New(circles(), game.ServerConfig{Bots: 1}))
	c := must[*match.Client[input]](t)(m.Join(match.Joining{
		Link: transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond}, 1), ClientConfig: game.ClientConfig{Name: "<b>\x1b[31m"},
	}))
	r := recording{server: filepath.Join(t.TempDir(), "server.demo"), client: filepath.Join(t.TempDir(), "client.demo"), places: map[int64]physics.Vec3{}}
	recorders := []*Recorder{must[*Recorder](t)(Record(r.server, m.Server.World)), must[*Recorder](t)(Record(r.client, c.World))}
	if err := m.Autoplay(c); err != nil {
		t.Fatal(err)
	}
	bot := (*engine.Handle)(m.Server.World).State().Server.Roster.All()[0].Predicted.Controlled[0]
	m.RunUntil(span, func() bool {
		r.places[m.Server.Tick()] = game.Get[components.Transform](m.Server, bot.Entity).Origin
		return false
	})
	for _, recorder := range recorders {
		if err := recorder.Close(); err != nil {
			t.Fatal(err)
		}
	}
	r.bot, r.stats = bot.ID, c.Stats()
	return r
}

func play(t testing.TB, g *game.Game[input], path string) (*File, *Playback[input]) {
	file := must[*File](t)(Open(path))
	return file, must[*Playback[input]](t)(Play(g, file))
}

func drawn(p *Playback[input]) (poses []components.Pose) {
	for _, d := range game.Each[components.Drawn](p.Client()) {
		if d.Visible {
			poses = append(poses, d.Pose)
		}
	}
	return poses
}

func TestPlayingShowsTheMatchAndSeekingGivesTheSameWorld(t *testing.T) {
	r := record(t, 35*time.Second)
	for _, path := range []string{r.server, r.client} {
		file, played := play(t, circles(), path)
		_, sought := play(t, circles(), path)
		events := 0
		for frame := 1; played.Position() < played.Length(); frame++ {
			played.Advance(13 * time.Millisecond)
			for range game.Events[fired](played.Client()) {
				events++
			}
			view := played.Client().ViewTime()
			bot, _ := played.Client().Entity(r.bot)
			if pose, _ := played.Client().Pose(bot); pose.Origin.Dist(r.places[view.Tick()].Lerp(r.places[view.Tick()+1], view.Fraction())) > 0.3 {
				t.Fatalf("at %v the bot is drawn at %v, and was at %v", played.Position(), pose.Origin, r.places[view.Tick()])
			}
			if frame%37 != 0 && played.Position() < played.Length() {
				continue
			}
			if err := sought.Seek(played.Position()); err != nil || sought.state.World.Hash() != played.state.World.Hash() || !slices.Equal(drawn(sought), drawn(played)) {
				t.Fatalf("seeking to %v gives another world (%v):\n%v\n%v", played.Position(), err, drawn(sought), drawn(played))
			}
		}
		if file.Truncated || played.Err() != nil || played.Length() < 34*time.Second || events < 135 {
			t.Errorf("%v long, %d events, truncated %v, error %v", played.Length(), events, file.Truncated, played.Err())
		}
		hits := 0
		for _, shot := range file.Shots {
			if shot.ShooterName == "<b>?[31m" && shot.Hit == r.bot && shot.SeenHit == r.bot && shot.TargetName == "Bot 1" &&
				shot.Tested.Origin.Dist(shot.Seen.Origin) < 0.002 && shot.Present.Origin.Dist(shot.Seen.Origin) > 10 {
				hits++
			}
		}
		if hits < int(r.stats.HitsConfirmed)-1 || hits < 60 {
			t.Errorf("%d of the client's %d hits are in the demo", hits, r.stats.HitsConfirmed)
		}
	}
}

func TestACutDemoPlaysUpToTheCutAndDamageIsNamed(t *testing.T) {
	data := must[[]byte](t)(os.ReadFile(record(t, 4*time.Second).server))
	var longest int64
	for cut := 0; cut < len(data); cut += 1 + min(cut/60, 64) {
		file, err := Read(data[:cut])
		if err != nil || !file.Truncated || file.Ticks() < longest {
			t.Fatalf("cut at %d: %v", cut, err)
		}
		longest = file.Ticks()
		if longest > 0 {
			p := must[*Playback[input]](t)(Play(circles(), file))
			p.Advance(time.Minute)
			if p.Err() != nil || len(drawn(p)) < 2 {
				t.Fatalf("cut at %d: %v", cut, p.Err())
			}
		}
		damaged := slices.Clone(data)
		damaged[cut] ^= 0x10
		if _, err := Read(damaged); err == nil {
			t.Fatalf("damage at %d goes unnoticed", cut)
		}
	}
	data[len(magic)] = Version + 1
	if _, err := Read(data); longest < 120 || err == nil || !strings.Contains(err.Error(), "update to play it") {
		t.Errorf("the longest cut held %d ticks; a newer version gives %v", longest, err)
	}
}

func TestRecordingKeepsAnEarlierDemoAndSurvivesAFullDisk(t *testing.T) {
	m := must[*match.Match[input]](t)(match.New(circles(), game.ServerConfig{Bots: 2}))
	path := record(t, time.Second).server
	if err := must[*Recorder](t)(Record(path, m.Server.World)).Close(); err != nil || must[*File](t)(Open(path+".1")).Ticks() < 50 {
		t.Errorf("the earlier demo is lost (%v)", err)
	}
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	recorder := must[*Recorder](t)(Record("/dev/full", m.Server.World))
	before := m.Server.Tick()
	m.Run(3 * time.Second)
	if err := recorder.Close(); err == nil || !strings.Contains(err.Error(), "no space left") || m.Server.Tick()-before < 180 {
		t.Errorf("on a full disk: %v", err)
	}
}

// Every version's golden demo must play in every later build, even after its game has changed.
func TestGoldenDemosPlay(t *testing.T) {
	const golden = "testdata/v1.demo"
	if *writeGolden {
		if err := os.WriteFile(golden, must[[]byte](t)(os.ReadFile(record(t, 3*time.Second).server)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	type laps struct {
		Best  float64
		Count int32
	}
	changed := game.New[input]("circles")
	game.Replicate[struct{ New bool }](changed)
	game.Replicate[laps](changed)
	file, p := play(t, changed, golden)
	p.Advance(2 * time.Second)
	bot, _ := p.Client().Entity(3)
	pose, _ := p.Client().Pose(bot)
	want := physics.Vec3{X: 200, Z: 100}.RotateZ(float64(file.FirstTick + 120))
	if file.Version != 1 || file.Ticks() != 180 || len(file.Shots) != 12 || pose.Origin.Dist(want) > 0.2 || *game.Get[laps](p.Client(), bot) != (laps{Count: 3}) {
		t.Errorf("version %d, %d ticks, %d shots; the bot is at %v with %+v", file.Version, file.Ticks(), len(file.Shots), pose.Origin, game.Get[laps](p.Client(), bot))
	}
}

// FuzzDemo mends the checksums, so that changes reach the decoders behind them.
func FuzzDemo(f *testing.F) {
	data := must[[]byte](f)(os.ReadFile(record(f, 600*time.Millisecond).server))
	var chunks [][]byte
	for rest := data[len(magic)+1:]; len(rest) > 0; {
		end := chunkHeadBytes + binary.LittleEndian.Uint32(rest[1:])
		chunks = append(chunks, rest[chunkHeadBytes:end])
		rest = rest[end:]
	}
	f.Add(chunks[0], chunks[1], chunks[2], chunks[3], data[:40])
	g := circles()
	f.Fuzz(func(_ *testing.T, head, level, frames, shots, raw []byte) {
		_, _ = Read(raw)
		data := appendChunk(appendChunk(append([]byte(magic), Version), headerChunk, head), levelChunk, level)
		file, err := Read(appendChunk(appendChunk(data, keyframeChunk, frames), shotsChunk, shots))
		if err != nil {
			return
		}
		if p, err := Play(g, file); err == nil {
			p.Advance(300 * time.Millisecond)
			_ = p.Seek(p.Length())
		}
	})
}
