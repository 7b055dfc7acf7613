package render_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render"
)

// A ball with a label, seen from above, that moves while D is held.
func Example() {
	window, err := render.Open(render.WindowConfig{Title: "Ball", Samples: 4})
	if err != nil {
		log.Fatal(err)
	}
	defer window.Close()

	var ball physics.Vec3
	for window.Poll() && !window.Input().Pressed(render.KeyEscape) {
		if window.Input().Down(render.KeyD) {
			ball.X++
		}
		f := window.Begin(render.TopDown(physics.Vec3{}, 600))
		f.Sphere(ball, 16, render.Style{Color: render.RGB(0xff8800), Gloss: 0.5})
		if at, onScreen := f.Project(ball.Add(physics.Vec3{Y: -20})); onScreen {
			f.Text("you", at, render.TextStyle{Align: render.AlignCenter, Shadow: true})
		}
		window.Present()
	}
}

// A picture of a map from its first spawn.
func ExampleNewLevel() {
	source, err := maps.Open("castle.pk3", "")
	if err != nil {
		log.Fatal(err)
	}
	m, err := maps.Read(source.Name, source.Data)
	if err != nil {
		log.Fatal(err)
	}
	level, err := render.NewLevel(m, render.LevelConfig{Assets: source.Assets})
	if err != nil {
		log.Fatal(err)
	}
	window, err := render.Open(render.WindowConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer window.Close()

	f := window.Begin(render.Camera{Position: m.Spawns[0].Origin, Angles: physics.Angles{Yaw: m.Spawns[0].Yaw}})
	f.Level(level)
	for i, mover := range m.Movers {
		f.Mover(level, i, mover.Rest)
	}
	if err := window.SaveScreenshot("castle.png"); err != nil {
		log.Print(err)
	}
}

func ExampleParticles() {
	var sparks render.Particles
	sparks.Emit(render.Burst{
		Count: 30, Speed: 400, Gravity: 800, Life: 400 * time.Millisecond,
		Radius: 1.5, Streak: 30 * time.Millisecond, Color: render.RGB(0xffa030),
	})
	// In each frame, advance them and pass them to Frame.Particles.
	sparks.Advance(16 * time.Millisecond)
	fmt.Println(sparks.Len())
	sparks.Advance(time.Second)
	fmt.Println(sparks.Len())
	// Output:
	// 30
	// 0
}

func ExampleParseKey() {
	key, err := render.ParseKey("MOUSE1")
	fmt.Println(key, key == render.MouseLeft, err)
	// Output: mouse1 true <nil>
}
