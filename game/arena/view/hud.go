package view

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// Places and sizes on the HUD are in the units of a [screen].

// lowHealth is the health at which its gauge turns red.
const lowHealth = 30

// vitals returns the subject's vitals, or nil if this client is not sent them.
func (v *stage) vitals() *arena.Vitals {
	if vitals := game.Get[arena.Vitals](v, v.subject); vitals != nil && *vitals != (arena.Vitals{}) {
		return vitals
	}
	return nil
}

func (v *stage) drawHUD(s screen) {
	subject := v.actors[v.ID(v.subject)]
	standings := v.standings()
	v.drawWaterTint(s)
	v.drawBadges(s)
	v.drawWounds(s)

	board := v.over || v.Down("scores")
	switch {
	case subject == nil || v.over:
	case subject.Dead:
		v.drawDeath(s, board)
	default:
		v.drawVitals(s)
		v.drawArsenal(s, subject.Weapon)
		v.drawCrosshair(s)
		v.drawNotice(s, v.feedback.frag, s.height*0.27, 24)
		v.drawNotice(s, v.feedback.pickup, s.height-104, 18)
	}
	if score := game.Get[arena.Score](v, v.Player().Entity); score != nil && score.Spectating {
		v.drawSpectating(s, subject)
	}

	v.drawFeed(s)
	v.drawChat(s)
	if board {
		v.drawScoreboard(s, standings)
	} else {
		v.drawClock(s, standings)
		v.drawCountdown(s)
	}
}

func (v *stage) drawWaterTint(s screen) {
	if v.level == nil {
		return
	}
	eye := physics.Sweep{From: v.camera.Position, To: v.camera.Position, Layers: physics.LayerWater}
	if v.level.Collision.Trace(eye).StartSolid {
		s.box(0, 0, s.width, s.height, render.RGB(0x14506e).Fade(0.45))
	}
}

// drawBadges names the allies in sight, or everyone for a free camera, and marks those whose connection is interrupted.
func (v *stage) drawBadges(s screen) {
	team := arena.TeamOf(v, v.subject)
	for _, a := range v.actors {
		if a.entity == v.subject || a.Dead {
			continue
		}
		ally := team != arena.NoTeam && team == arena.TeamOf(v, a.entity)
		named := ally || v.subject.IsZero()
		if !named && !a.interrupted {
			continue
		}

		above := a.pose.Origin.Add(vec{Z: a.pose.Shape.B.Z + 6})
		at, onScreen := s.frame.Project(above)
		sightLine := physics.Sweep{From: v.camera.Position, To: above, Layers: physics.LayerSolid}
		if !onScreen || v.Trace(sightLine).Fraction < 1 {
			continue
		}

		x, y := at.X/s.unit, at.Y/s.unit
		if named {
			y -= 20
			s.write(v.PlayerName(a.player), x, y, 14, a.color.Mix(white, 0.55), render.AlignCenter)
		}
		if a.interrupted {
			drawConnectionIcon(s, x-16, y-32)
		}
	}
}

// drawConnectionIcon is signal bars, struck through.
func drawConnectionIcon(s screen, x, y float64) {
	s.plate(x, y, 32, 28, night.Fade(0.8))
	for bar := range 3 {
		height := 6 * float64(bar+1)
		s.box(x+6+7.5*float64(bar), y+23-height, 5, height, amber)
	}
	s.frame.Stroke(s.at(x+5, y+5), s.at(x+28, y+24), 3*s.unit, blood)
}

func (v *stage) drawVitals(s screen) {
	vitals := v.vitals()
	if vitals == nil {
		return
	}
	healthColor := mint
	if vitals.Health <= lowHealth {
		healthColor = blood
	}
	drawGauge(s, 22, "HP", vitals.Health, healthColor)
	drawGauge(s, 166, "AR", vitals.Armour, amber)
}

// drawGauge fills a bar in colour for the first 100 points, and again in white for the next 100.
func drawGauge(s screen, x float64, label string, points int16, color render.Color) {
	const barWidth, padding = 112, 12
	y := s.height - 92
	left := x + padding
	s.plate(x, y, barWidth+2*padding, 70, night.Fade(0.6))
	s.write(strconv.Itoa(int(points)), left, y+3, 38, white, render.AlignLeft)
	s.write(label, left+barWidth, y+29, 11, color, render.AlignRight)

	bars := float64(points) / 100
	s.box(left, y+53, barWidth, 6, white.Fade(0.15))
	s.box(left, y+53, barWidth*min(bars, 1), 6, color)
	s.box(left, y+53, barWidth*max(bars-1, 0), 6, white)
}

func ammoText(rounds int16) string {
	if rounds == arena.Endless {
		return "∞"
	}
	return strconv.Itoa(int(rounds))
}

func (v *stage) drawArsenal(s screen, held arena.Weapon) {
	arsenal := game.Get[arena.Arsenal](v, v.subject)
	if arsenal == nil || arsenal.Owned == 0 {
		return
	}

	x, y := s.width-186, s.height-92
	s.plate(x, y, 164, 70, night.Fade(0.6))
	s.write(ammoText(arsenal.Ammo[held]), x+152, y+3, 38, white, render.AlignRight)
	s.write(capital(held.String()), x+152, y+47, 13, looks[held].color, render.AlignRight)

	x, y = max(s.width/2-4*weaponSlotWidth, 320), s.height-62
	for w := arena.Gauntlet; w <= arena.PlasmaGun; w++ {
		drawWeaponSlot(s, x, y, arsenal, w)
		x += weaponSlotWidth
	}
}

const weaponSlotWidth = 42

func drawWeaponSlot(s screen, x, y float64, arsenal *arena.Arsenal, w arena.Weapon) {
	const width, height = weaponSlotWidth - 4, 40
	look := &looks[w]
	middle := x + width/2
	if !arsenal.Has(w) {
		s.plate(x, y, width, height, night.Fade(0.25))
		s.write(look.tag, middle, y+4, 13, white.Fade(0.25), render.AlignCenter)
		return
	}

	s.plate(x, y, width, height, night.Fade(0.6))
	if w == arsenal.Next {
		s.plate(x, y, width, height, look.color.Fade(0.25))
		s.box(x+4, y+height-2, width-8, 2, look.color)
	}
	s.write(look.tag, middle, y+4, 13, look.color, render.AlignCenter)
	s.write(ammoText(arsenal.Ammo[w]), middle, y+20, 12, white, render.AlignCenter)
}

func (v *stage) drawDeath(s screen, underBoard bool) {
	s.box(0, 0, s.width, s.height, render.RGB(0x300808).Fade(0.4))
	if underBoard {
		return
	}
	text := "Destroyed"
	if v.feedback.killer != "" {
		text = "Fragged by " + v.feedback.killer
	}
	s.write(text, s.width/2, s.height*0.36, 36, white, render.AlignCenter)
	if v.subject == v.Self() {
		s.write("Fire to respawn", s.width/2, s.height*0.36+52, 18, grey, render.AlignCenter)
	}
}

func (v *stage) drawSpectating(s screen, subject *actor) {
	text := "Spectating"
	if subject != nil {
		text = "Following " + v.PlayerName(subject.player)
	}
	hint := fmt.Sprintf("%s: next player     %s: free camera     %s: play",
		v.KeyName("watch-next"), v.KeyName("free-camera"), v.KeyName("spectate"))
	s.plate(s.width/2-210, s.height-84, 420, 62, night.Fade(0.6))
	s.write(text, s.width/2, s.height-78, 20, white, render.AlignCenter)
	s.write(hint, s.width/2, s.height-48, 13, grey, render.AlignCenter)
}

// clock is the time left, or with no limit the time played.
func (v *stage) clock() string {
	match := game.Single[arena.Match](v)
	now := max(v.ViewTime().Tick(), match.StartTick)
	ticks := now - match.StartTick
	if end := cmp.Or(match.NextTick, match.EndTick); end != 0 {
		ticks = end - now
	}
	seconds := int(float64(max(ticks, 0)) * v.TickSeconds())
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// drawClock puts the time between two scores: the teams', or the subject's and the best rival's.
func (v *stage) drawClock(s screen, standings []standing) {
	match := game.Single[arena.Match](v)
	x := s.width / 2
	s.plate(x-44, 18, 88, 36, night.Fade(0.6))
	s.write(v.clock(), x, 22, 22, white, render.AlignCenter)

	score := func(side float64, frags int32, color render.Color) {
		s.plate(x+side*76-28, 18, 56, 36, night.Mix(color, 0.55).Fade(0.8))
		s.write(strconv.Itoa(int(frags)), x+side*76, 22, 22, white, render.AlignCenter)
	}
	if match.Mode == arena.TeamDeathmatch {
		score(-1, match.TeamFrags[arena.Red], v.teamColor(arena.Red))
		score(1, match.TeamFrags[arena.Blue], v.teamColor(arena.Blue))
		return
	}

	me, _ := v.Controller(v.subject)
	rivalShown := false
	for _, row := range standings {
		if row.id == me.ID {
			score(-1, row.Frags, v.colorOf(row.id))
		} else if !rivalShown && !row.Spectating {
			rivalShown = true
			score(1, row.Frags, grey.Mix(night, 0.5))
		}
	}
}
