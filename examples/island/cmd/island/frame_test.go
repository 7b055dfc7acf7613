package main

import (
	"errors"
	"flag"
	"runtime"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
	"github.com/hindsight/hindsight/systems"
)

var picture = flag.String("picture", "", "save the benchmark's last frame to this PNG `file`")

const frameTime = time.Second / 60

// meter adds up the time and the allocations between each start and stop.
type meter struct {
	spent       time.Duration
	allocations uint64
	began       time.Time
	memory      runtime.MemStats
}

func (m *meter) start() {
	runtime.ReadMemStats(&m.memory)
	m.allocations -= m.memory.Mallocs
	m.began = time.Now()
}

func (m *meter) stop() {
	m.spent += time.Since(m.began)
	runtime.ReadMemStats(&m.memory)
	m.allocations += m.memory.Mallocs
}

// busiestMatch has 99 bots run and fire in one village, among its sentries and jeeps, with the woods behind. No one dies.
func busiestMatch(b *testing.B, advancing *meter) (*gametest.Match[island.Input], *gametest.Client[island.Input]) {
	g := island.New()
	g.LineOfSight = false
	g.NewBot = func() func(*game.Senses) island.Input {
		input := island.Input{Forward: 1, Fire: netsync.Hold(true)}
		return func(s *game.Senses) island.Input {
			input.Aim.Yaw += s.Rand.Range(0, 2)
			return input
		}
	}
	g.Server.Add("Heal", func(s *game.Server) {
		for _, soldier := range game.Each[island.Soldier](s) {
			soldier.Health = island.FullHealth
		}
	})
	g.Client.Add("Start", func(*game.Client[island.Input]) { advancing.start() }, ecs.Before(systems.ReceiveSnapshots))
	g.Client.Add("Stop", func(*game.Client[island.Input]) { advancing.stop() })
	m := gametest.New(b, g, game.ServerConfig{Bots: 99, SnapshotRate: 30})
	c := m.Join(gametest.JoinConfig{FrameRate: 60})
	m.Run(time.Second)

	village := island.Villages()[0]
	for p := range m.Server.Players() {
		body, _ := m.Server.Self(p)
		at, _ := m.Server.RandomWalkable(m.Server.Rand(), village, 30*metre)
		if p.ID == c.Player().ID {
			at, _ = m.Server.NearestWalkable(village.Add(vec{X: -42 * metre}.RotateZ(45)))
		}
		game.Get[components.Transform](m.Server, body).Teleport(at)
	}
	return m, c
}

// BenchmarkBusiestView times the three parts of a frame: advancing the client, building the picture, and presenting it. The
// last includes the driver's time, which without a graphics card is nearly all of it.
func BenchmarkBusiestView(b *testing.B) {
	runtime.LockOSThread()
	window, err := render.Open(render.WindowConfig{MaxFPS: -1})
	if errors.Is(err, render.ErrNoDisplay) {
		b.Skip(err)
	} else if err != nil {
		b.Fatal(err)
	}
	defer window.Close()
	window.SetQuality(render.HighQuality)

	var advancing, building, presenting meter
	m, c := busiestMatch(b, &advancing)
	level, err := render.NewLevel(c.Map(), render.LevelConfig{})
	if err != nil {
		b.Fatal(err)
	}
	s := &scene{Client: c.Client, Window: window, Sound: sound.NewMixer(), Elapsed: frameTime, Input: island.Input{Aim: physics.Angles{Yaw: 45}}}
	c.Hold(s.Input)

	frame := func() {
		m.Run(frameTime)
		building.start()
		s.Time += frameTime
		update(s)
		f := window.Begin(camera(s))
		f.Level(level)
		draw(s, f)
		building.stop()
		presenting.start()
		window.Present()
		presenting.stop()
	}
	m.Run(40 * time.Second) // so that every buffer has grown
	for range 20 {
		frame()
	}

	advancing, building, presenting = meter{}, meter{}, meter{}
	for b.Loop() {
		frame()
	}
	for name, part := range map[string]*meter{"advance": &advancing, "build": &building, "present": &presenting} {
		b.ReportMetric(part.spent.Seconds()*1000/float64(b.N), name+"-ms")
		b.ReportMetric(float64(part.allocations)/float64(b.N), name+"-allocs")
	}
	b.ReportMetric(float64(window.Stats().DrawCalls), "draw-calls")
	b.ReportMetric(float64(window.Stats().Triangles), "triangles")
	if *picture != "" {
		if err := window.SaveScreenshot(*picture); err != nil {
			b.Fatal(err)
		}
	}
}
