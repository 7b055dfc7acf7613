package view

import (
	"errors"
	"fmt"
	"image/color"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/plumbing/xvfb"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// This looks at the real picture: what the view draws of a fighting bot, through the graphics driver.
func TestTheFigureIsDrawnWhereItIsHit(t *testing.T) {
	const side, poses = 160, 24
	t.Setenv("DISPLAY", xvfb.Start(t, 2*side, 2*side).Name)
	screen, err := render.Open(render.WindowConfig{Width: side, Height: side, MaxFPS: -1})
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	r := newRig(t, arena.NoWeapon)
	if err := errors.Join(game.Ask(r, arena.ChooseSide{Spectate: true}), addBots(r.Server, 4)); err != nil {
		t.Fatal(err)
	}
	var drawn, hittable, both float64
	random := physics.NewRand(1, 0)
	for range poses {
		r.Run(400 * time.Millisecond)
		var a actor
		for _, id := range slices.Sorted(maps.Keys(r.actors)) {
			if other := r.actors[id]; !other.Dead && (a.entity.IsZero() || random.IntN(2) == 0) {
				a = *other
			}
		}
		a.Weapon = arena.NoWeapon
		a.Beaming = false
		a.fired = moment{}
		look := physics.Angles{Pitch: random.Range(-15, 30), Yaw: random.Range(0, 360)}
		f := screen.Begin(render.Camera{Position: a.pose.Origin.AddScaled(look.Forward(), -300), Angles: look, FOV: 19})
		f.Background(render.RGB(0))
		r.drawFigure(f, &a)
		picture := screen.Screenshot()
		for i := range side * side {
			x, y := i%side, i/side
			from, direction := f.Unproject(render.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5})
			_, met := r.Cast(game.Cast{
				Ray: physics.Ray{From: from, Dir: direction, Length: 600}, Layers: physics.LayerTarget, Filter: func(e game.Entity) bool { return e == a.entity },
			})
			inked := picture.RGBAAt(x, y) != color.RGBA{A: 255}
			if inked {
				drawn++
			}
			if met {
				hittable++
			}
			if met && inked {
				both++
			}
		}
	}
	empty := 1 - both/hittable
	unhittable := 1 - both/drawn
	t.Logf("%.1f%% of hittable pixels are empty, and %.1f%% of drawn ones cannot be hit", 100*empty, 100*unhittable)
	if !(empty <= 0.10 && unhittable <= 0.05) {
		t.Error("want at most 10% and 5%")
	}
}

func addBots(s *game.Server, count int) (err error) {
	for i := 0; i < count && err == nil; i++ {
		_, err = s.AddBot(fmt.Sprint("Bot ", i))
	}
	return err
}
