package main

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

type input struct {
	Move physics.Vec2   `net:"range=-1:1,step=1"`
	Aim  physics.Angles `net:"aim"`
	Fire netsync.Button
}

// Target is the model on show, and the server's word on the shots at it.
type Target struct {
	Hits     uint16
	LastLimb uint8
}

const (
	heightUnits, lapUnits = 56, 70
	lapSeconds            = 4
	// Each clip is shown for this long.
	clipTime = 6 * time.Second
)

var floor = physics.Box{Min: physics.Vec3{X: -1500, Y: -1500, Z: -16}, Max: physics.Vec3{X: 1500, Y: 1500}}

// open makes a model as tall as a player. One with no limbs of its own has them fitted.
func open(path string) (*model.Model, error) {
	files := os.DirFS(filepath.Dir(path))
	name := filepath.Base(path)
	raw, err := model.Open(files, name, model.Config{Scale: 1})
	if err != nil {
		return nil, err
	}
	bones := (&model.Figure{Model: raw}).Bones(nil)
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, mesh := range raw.Meshes() {
		for _, v := range mesh.Vertices {
			low, high = min(low, v.Skin(bones).Z), max(high, v.Skin(bones).Z)
		}
	}
	scale := heightUnits / (high - low)
	return model.Open(files, name, model.Config{Scale: scale, Offset: physics.Vec3{Z: -low * scale}, Fit: raw.Reach() == 0})
}

func newGame(m *model.Model) *game.Game[input] {
	g := game.New[input]("gallery")
	id := g.AddModel(m)
	game.Replicate[Target](g)
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})
	g.OnLevel = func(s *game.Server) {
		e := s.Spawn(physics.Vec3{})
		s.MakeShiftable(e, physics.Sphere(16))
		game.Set(s, e, components.Animation{Model: id})
		game.Set(s, e, Target{})
	}
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(physics.Vec3{X: -200, Y: s.Rand().Range(-40, 40), Z: 32}))
	}
	g.Server.Add("Parade", func(s *game.Server) { parade(s, m.Clips()) })
	g.Command.Add("Walk", func(c *game.Command[input]) {
		c.Walk(physics.MoveInput{Forward: c.Input.Move.Y, Right: c.Input.Move.X, Aim: c.Input.Aim})
	})
	g.Command.Add("Shoot", shoot)
	return g
}

// parade takes the target round a circle, and through its clips from the last to the first.
func parade(s *game.Server, clips []model.Clip) {
	for e := range game.Each[Target](s) {
		at := game.Get[components.Transform](s, e)
		degrees := 360 * float64(s.Tick()) * s.TickSeconds() / lapSeconds
		at.Origin = physics.Vec3{Y: -lapUnits}.RotateZ(degrees)
		at.Angles.Yaw = degrees
		at.Velocity = at.Angles.Forward().Scale(2 * math.Pi * lapUnits / lapSeconds)
		if len(clips) > 0 {
			index := len(clips) - 1 - int(s.Tick()/s.Ticks(clipTime))%len(clips)
			s.Animate(e, model.Play{Clip: cmp.Or(clips[index].Name, strconv.Itoa(index)), Fade: 300 * time.Millisecond})
		}
	}
}

func shoot(c *game.Command[input]) {
	if !c.Input.Fire.Pressed() {
		return
	}
	c.Rewind(func() {
		hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 4000}})
		target := game.Get[Target](c, hit.Entity)
		if _, onServer := c.Server(); onServer && target != nil {
			target.Hits = target.Hits + 1
			target.LastLimb = hit.Limb
		}
	})
}
