package main

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

const (
	hitTime   = 300 * time.Millisecond
	woundTime = 1200 * time.Millisecond
	feedTime  = 6 * time.Second
)

var hitSound = sound.Synthesize(sound.Tone{Pitch: sound.Sweep{From: 1400, To: 1100}, Decay: 70 * time.Millisecond})

// signs keeps hits, wounds and kills on screen for a while. An event itself lasts only one frame.
type signs struct {
	hitUntil, woundUntil time.Duration
	headshot             bool
	woundYaw             float64
	// feed has the newest kill first.
	feed [5]feedLine
	// epitaph says who last killed this player.
	epitaph string
}

type feedLine struct {
	text  string
	color render.Color
	until time.Duration
}

func updateSigns(s *scene) {
	shown := game.Local[signs](s)

	// The client finds its own bullets' impacts at once, without waiting for the server.
	for impact := range s.Impacts() {
		isEnemy := game.Get[island.Soldier](s, impact.Entity) != nil && island.SquadOf(s, impact.Entity) != island.SquadOf(s, s.Player().Entity)
		if isEnemy && !impact.Withdrawn {
			shown.hitUntil = s.Time + hitTime
			shown.headshot = impact.Zone.String() == island.HeadZone
			s.Sound.Play(hitSound, sound.Options{Volume: 0.5})
		}
	}
	for event := range game.Events[island.Wounded](s) {
		shown.woundUntil = s.Time + woundTime
		shown.woundYaw = event.Value.FromYaw
	}
	for event := range game.Events[island.Killed](s) {
		shown.addKill(s, &event.Value)
	}
}

func (shown *signs) addKill(s *scene, kill *island.Killed) {
	line := feedLine{text: kill.KillerName.String() + " killed " + kill.VictimName.String(), color: white, until: s.Time + feedTime}
	switch s.Player().ID {
	case kill.Killer:
		line.color = gold
	case kill.Victim:
		line.color = red
		shown.epitaph = kill.KillerName.String() + " killed you"
	}
	copy(shown.feed[1:], shown.feed[:])
	shown.feed[0] = line
}

func drawSigns(s *scene, f *render.Frame) {
	shown := game.Local[signs](s)
	width, height := f.Size()
	middle := render.Point{X: width / 2, Y: height / 2}

	if !s.Self().IsZero() && !island.IsDriver(s.World, s.Self()) {
		f.Circle(middle, 3, shade)
		f.Circle(middle, 2, white)
	}
	if s.Time < shown.hitUntil {
		drawHitMarker(f, middle, shown.headshot)
	}
	if left := shown.woundUntil - s.Time; left > 0 {
		const radius, sweepDegrees = 120, 50
		bearing := s.Input.Aim.Yaw - shown.woundYaw // clockwise from straight ahead
		f.Arc(middle, radius, 8, bearing-sweepDegrees/2, sweepDegrees, red.Fade(float64(left)/float64(woundTime)))
	}
	for row, line := range shown.feed {
		if s.Time < line.until {
			f.Text(line.text, render.Point{X: width - margin, Y: 2*margin + mapSize(f) + 56 + 20*float64(row)}, bold(14, render.AlignRight, line.color))
		}
	}
	drawSquadMarkers(s, f)
}

func drawHitMarker(f *render.Frame, middle render.Point, headshot bool) {
	color := white
	if headshot {
		color = red
	}
	for corner := range 4 {
		y, x := math.Sincos(math.Pi / 4 * float64(2*corner+1))
		f.Stroke(render.Point{X: middle.X + 8*x, Y: middle.Y + 8*y}, render.Point{X: middle.X + 18*x, Y: middle.Y + 18*y}, 3, color)
	}
}

// drawSquadMarkers points at each squad-mate, even through hills: the server sends those whatever is in between.
func drawSquadMarkers(s *scene, f *render.Frame) {
	for body := range game.Each[island.Soldier](s) {
		if body == s.Self() || island.SquadOf(s, body) != island.SquadOf(s, s.Player().Entity) {
			continue
		}
		if at, onScreen := f.Project(s.Eye(body).Add(vec{Z: 0.45 * metre})); onScreen {
			f.Triangle(at, render.Point{X: at.X - 6, Y: at.Y - 9}, render.Point{X: at.X + 6, Y: at.Y - 9}, mateColor)
		}
	}
}
