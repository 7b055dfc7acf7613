package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

var (
	teamNames  = [3]string{"No one", "Blue", "Orange"}
	teamColors = [3]render.Color{render.RGB(0xffffff), render.RGB(0x3d9bff), render.RGB(0xff8a2b)}

	white, stone, sand, wood, fog = render.RGB(0xffffff), render.RGB(0xc9bda5), render.RGB(0x8d8270), render.RGB(0x94602f), render.RGB(0xaab0b5)
)

func draw(s *scene, f *render.Frame) {
	width, height := f.Size()
	if replay, playing := s.Replay(); playing && s.Self().IsZero() {
		drawWorld(f, replay.World, replay.Self, replay.Eye)
		if replay.Ray.Length > 0 {
			f.Beam(replay.Eye.Add(vec{Z: -5}), replay.Ray.End(), 1.5, render.RGB(0xff3030))
		}
		killer, _ := game.Seen[components.Controlled](replay, replay.Self)
		f.Rect(render.Rect{Width: width, Height: 64}, render.RGB(0x500808).Fade(0.85))
		label(f, "KILL-CAM: what "+s.PlayerName(killer.Player)+" saw", width/2, 16, 26, render.AlignCenter, white)
	} else {
		drawWorld(f, s.World, watched(s), camera(s).Position)
		drawEffects(s, f)
		drawRadar(s, f)
		drawStatus(s, f)
	}
	f.Circle(render.Point{X: width / 2, Y: height / 2}, 2, render.RGB(0x60ff90))
}

// drawWorld draws the match or a replay alike.
func drawWorld(f *render.Frame, w *game.World, self game.Entity, eye vec) {
	f.Sky(render.Daylight())
	for _, wall := range tactical.Walls {
		style := render.Style{Color: stone, Bevel: 1}
		if wall.Layers&tactical.Wood != 0 {
			style.Color = wood
		} else if wall.Max.Z == 0 {
			style.Color = sand
		}
		f.Box(wall.Center(), wall.Max.Sub(wall.Min), style)
	}
	for e := range game.Each[components.Transform](w) {
		pose, shown := w.Pose(e)
		switch figure, posed := w.Figure(e); {
		case !shown:
		case e == self:
			f.ViewModel(70, func() {
				f.Box(vec{X: 15, Y: -5, Z: -5}, vec{X: 14, Y: 1.4, Z: 2}, render.Style{Color: render.RGB(0x394048), Bevel: 0.3})
			})
		case posed:
			f.Figure(figure, render.Style{}, render.Paint{Material: "armour", Style: render.Style{Color: teamColors[tactical.Team(w, e)%3], Glow: 0.2}})
			f.Shadow(pose.Origin.Add(vec{Z: -24}), 20)
		case game.Get[components.Mover](w, e) != nil:
			f.Shape(pose.Shape, pose.Origin, pose.Angles, render.Style{Color: render.RGB(0x6e3f1c), Bevel: 1})
		case game.Get[tactical.Grenade](w, e) != nil:
			f.Sphere(pose.Origin, 3, render.Style{Color: render.RGB(0x2f4a22)})
		case game.Get[tactical.Smoke](w, e) != nil:
			drawSmoke(f, tactical.SmokeBox.Translate(pose.Origin), eye)
		}
	}
}

// drawSmoke is opaque over the whole box, from outside and in, as the server sends no one through it.
func drawSmoke(f *render.Frame, box physics.Box, eye vec) {
	size := box.Max.Sub(box.Min)
	random := physics.NewRand(1, 0)
	if width, height := f.Size(); box.Grow(4).Contains(eye) {
		f.Rect(render.Rect{Width: width, Height: height}, fog)
	}
	f.Box(box.Center(), size, render.Style{Color: fog, Glow: 1})
	for range 90 {
		out := physics.Angles{Pitch: random.Range(-70, 20), Yaw: random.Range(0, 360)}.Forward()
		f.Billboard(render.SpriteSmoke, box.Grow(12).Nearest(box.Center().AddScaled(out, size.Len())), 75, random.Range(0, 360), fog)
	}
}

func drawEffects(s *scene, f *render.Frame) {
	fx := game.Local[effects](s)
	for _, t := range fx.tracers {
		f.Beam(t.value.From.Add(vec{Z: -5}), t.value.To, 0.8, render.RGB(0xffd890))
		f.Billboard(render.SpriteStar, t.value.To, 6, 0, render.RGB(0xffd890))
	}
	for _, b := range fx.blasts {
		left := float64(b.until-s.Time) / float64(blastTime)
		f.Billboard(render.SpriteGlow, b.value.At, 220-140*left, 0, render.RGB(0xff9030).Fade(left))
	}
}

func drawRadar(s *scene, f *render.Frame) {
	const scale, margin = 0.08, 16
	place := func(v vec) render.Point {
		return render.Point{X: margin + (v.X+tactical.HalfLength)*scale, Y: margin + (tactical.HalfWidth-v.Y)*scale}
	}
	for _, wall := range tactical.Walls {
		low := place(wall.Min)
		high := place(wall.Max)
		color := white.Fade(0.6)
		if wall.Max.Z == 0 {
			color = render.RGB(0x101418).Fade(0.7)
		}
		f.Rect(render.Rect{X: low.X, Y: high.Y, Width: high.X - low.X, Height: low.Y - high.Y}, color)
	}
	team := tactical.Team(s, watched(s))
	for e := range game.Each[tactical.Soldier](s) {
		if pose, shown := s.Pose(e); shown && tactical.Team(s, e) == team {
			f.Circle(place(pose.Origin), 3, teamColors[team%3])
			if e == watched(s) {
				f.Stroke(place(pose.Origin), place(pose.Origin.AddScaled(pose.Angles.Forward(), 130)), 2, white)
			}
		}
	}
}

func label(f *render.Frame, text string, x, y, size float64, align render.Align, color render.Color) {
	f.Text(text, render.Point{X: x, Y: y}, render.TextStyle{Font: render.FontBold, Size: size, Align: align, Color: color, Shadow: true})
}

func drawStatus(s *scene, f *render.Frame) {
	width, height := f.Size()
	round := game.Single[tactical.Round](s)
	fx := game.Local[effects](s)
	until := round.EndTick
	banner := ""
	player, _ := s.Controller(watched(s))
	switch {
	case round.NextTick != 0:
		until = round.NextTick
		banner = teamNames[round.Winner%3] + " wins the round"
	case fx.buying:
		until, banner = round.LiveTick, "Press "+strings.ToUpper(s.KeyName("buy"))+" to buy"
	case s.Self().IsZero() && player.ID != 0:
		banner = "Watching " + s.PlayerName(player.ID) + ": click for the next"
	}
	label(f, fmt.Sprintf("%.0f", math.Ceil(float64(max(until-s.Tick(), 0))*s.TickSeconds())), width/2, 14, 28, render.AlignCenter, white)
	for i, score := range round.Score {
		label(f, fmt.Sprint(score), width/2+float64(120*i-60), 14, 28, render.AlignCenter, teamColors[i+1])
	}
	label(f, banner, width/2, height/4, 26, render.AlignCenter, white)
	for i, note := range fx.notes[max(len(fx.notes)-6, 0):] {
		label(f, note.value, width-16, 16+22*float64(i), 16, render.AlignRight, white)
	}
	if soldier := game.Get[tactical.Soldier](s, watched(s)); soldier != nil {
		label(f, fmt.Sprintf("+ %d", soldier.Health), 24, height-56, 32, render.AlignLeft, white)
	}
	if kit := game.Get[tactical.Kit](s, player.Entity); kit != nil {
		text := fmt.Sprintf("$%d", kit.Money)
		for item, carried := range kit.Carried {
			if carried {
				text = tactical.Shop[item].Name + "   " + text
			}
		}
		label(f, text, width-24, height-48, 22, render.AlignRight, white)
	}
}
