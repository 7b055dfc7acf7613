package view

import (
	"time"

	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/render"
)

const (
	feedLines, chatLines = 5, 6
	feedLife, chatLife   = 6 * time.Second, 10 * time.Second
	maxWounds            = 6
	woundLife            = 900 * time.Millisecond
	hitMarkerLife        = 280 * time.Millisecond
	noticeLife           = 2 * time.Second
)

// feedback is what the server has told the player about the fight. None of it is predicted.
type feedback struct {
	hit          arena.Hit
	hitAt        moment
	wounds       []wound
	pickup, frag notice
	killer       string
}

type wound struct {
	arena.Hurt
	born moment
}

type notice struct {
	key   uint64
	text  string
	color render.Color
	born  moment
}

// killLine is a line of the kill feed. It keeps names and colours as they were, as the players may leave.
type killLine struct {
	killer, cause, victim                string
	killerColor, causeColor, victimColor render.Color
	mine                                 bool
	born                                 moment
}

type chatLine struct {
	name, text string
	color      render.Color
	born       moment
}

// colon is drawn apart from the name, as it would go to the left of a name that runs from the right.
func (l chatLine) colon() string {
	if l.name == "" {
		return ""
	}
	return ": "
}

func (v *stage) onHit(hit arena.Hit) {
	if a := v.actors[hit.Body]; a != nil {
		a.struck = v.now()
		v.sparks(a.pose.Origin.Add(vec{Z: 10}), vec{Z: 0.5}, a.color, 3+int(hit.Points)/8)
	}
	if v.vitals() == nil {
		return
	}

	v.feedback.hit = hit
	v.feedback.hitAt = v.now()
	if hit.Head {
		v.play(sounds().headshot, 0.7, 0)
	} else {
		v.play(sounds().hit, 0.7, 0)
	}
}

func (v *stage) onHurt(hurt arena.Hurt) {
	if v.vitals() != nil {
		v.feedback.wounds = push(v.feedback.wounds, wound{hurt, v.now()}, maxWounds)
		v.play(sounds().hurt, 0.4+float64(hurt.Points)/200, 0)
	}
}

var hazardWords = [...]string{arena.NoHazard: "died", arena.Burned: "hazard", arena.Fell: "fell", arena.Crushed: "crushed"}

func (v *stage) onKilled(killed arena.Killed) {
	me, _ := v.Controller(v.subject)
	line := killLine{
		victim:      v.PlayerName(killed.Victim),
		victimColor: v.colorOf(killed.Victim),
		cause:       hazardWords[killed.Hazard],
		causeColor:  grey,
		mine:        me.ID == killed.Killer || me.ID == killed.Victim,
		born:        v.now(),
	}
	if killed.Weapon != arena.NoWeapon {
		line.cause = killed.Weapon.String()
		line.causeColor = white
	}
	if killed.Head {
		line.cause += ", head"
	}
	if killed.Killer != killed.Victim {
		line.killer = v.PlayerName(killed.Killer)
		line.killerColor = v.colorOf(killed.Killer)
	}
	v.feed = push(v.feed, line, feedLines)

	switch me.ID {
	case killed.Victim:
		v.feedback.killer = line.killer
	case killed.Killer:
		v.feedback.frag = notice{text: "Fragged " + line.victim, color: white, born: v.now()}
		v.play(sounds().frag, 0.7, 0)
	}
}

func (v *stage) onSaid(said arena.Said) {
	line := chatLine{text: said.Text.String(), color: amber}
	if said.Player != 0 {
		line.name = said.Name.String()
		line.color = v.colorOf(said.Player)
	}
	if said.TeamOnly {
		line.name = "(team) " + line.name
	}
	v.addChat(line)
	v.play(sounds().chat, 0.5, 0)
}

func (v *stage) addChat(line chatLine) {
	line.born = v.now()
	v.chat = push(v.chat, line, chatLines)
	v.Print("chat: " + line.name + line.colon() + line.text)
}

// drawWounds points an arc at where each recent hit came from, and reddens the edges of the screen.
func (v *stage) drawWounds(s screen) {
	const arcDegrees = 44
	var pain float64
	for _, w := range v.feedback.wounds {
		if left := v.left(w.born, woundLife); left > 0 {
			pain = max(pain, left*left*min(0.2+float64(w.Points)/120, 0.6))
			start := v.camera.Angles.Yaw - w.FromYaw - arcDegrees/2
			s.frame.Arc(s.at(s.width/2, s.height/2), 110*s.unit, 7*s.unit, start, arcDegrees, blood.Fade(0.85*left))
		}
	}
	if pain > 0 {
		s.frame.Gradient(s.area(0, 0, s.width, s.height/5), blood.Fade(pain), blood.Fade(0))
		s.frame.Gradient(s.area(0, s.height*4/5, s.width, s.height/5), blood.Fade(0), blood.Fade(pain))
	}
}

func (v *stage) drawCrosshair(s screen) {
	dot := func(radius float64, c render.Color) {
		s.frame.Circle(s.at(s.width/2, s.height/2), max(radius*s.unit, 1), c)
	}
	switch v.Preference("crosshair") {
	case "none":
	case "dot":
		dot(3.5, night.Fade(0.55))
		dot(2.2, white)
	case "ring":
		for turn := 0.0; turn < 360; turn += 10 {
			s.spoke(turn, 9, 11, 2, white)
		}
		dot(1.2, white)
	default:
		for turn := 0.0; turn < 360; turn += 90 {
			s.spoke(turn, 4, 12, 4, night.Fade(0.55))
			s.spoke(turn, 5, 11, 2, white)
		}
		dot(1.2, white)
	}
	v.drawHitMarker(s)
}

// drawHitMarker flashes a diagonal cross when the server confirms a hit.
func (v *stage) drawHitMarker(s screen) {
	left := v.left(v.feedback.hitAt, hitMarkerLife)
	if left == 0 {
		return
	}

	color := white
	if hit := v.feedback.hit; hit.Fatal {
		color = blood
	} else if hit.Head {
		color = amber
	}
	for turn := 45.0; turn < 360; turn += 90 {
		s.spoke(turn, 14-3*left, 24-3*left, 2.6, color.Fade(min(2*left, 1)))
	}
}

func (v *stage) drawNotice(s screen, n notice, y, size float64) {
	alpha := min(4*v.left(n.born, noticeLife), 1)
	s.write(n.text, s.width/2, y, size, n.color.Fade(alpha), render.AlignCenter)
}

func (v *stage) drawFeed(s screen) {
	const size, gap = 15, 9
	y := 18.0
	for _, line := range v.feed {
		alpha := min(8*v.left(line.born, feedLife), 1)
		if alpha == 0 {
			continue
		}

		width := s.measure(line.victim, size) + s.measure(line.cause, size-2) + gap
		if line.killer != "" {
			width += s.measure(line.killer, size) + gap
		}
		x := s.width - 30 - width
		s.plate(x-10, y, width+20, 26, night.Fade(0.6*alpha))
		if line.mine {
			s.box(x+width+7, y+4, 3, 18, amber.Fade(alpha))
		}

		if line.killer != "" {
			x += s.write(line.killer, x, y+4, size, line.killerColor.Mix(white, 0.3).Fade(alpha), render.AlignLeft) + gap
		}
		x += s.write(line.cause, x, y+6, size-2, line.causeColor.Fade(0.85*alpha), render.AlignLeft) + gap
		s.write(line.victim, x, y+4, size, line.victimColor.Mix(white, 0.3).Fade(alpha), render.AlignLeft)
		y += 30
	}
}

func (v *stage) drawChat(s screen) {
	const size, columns, margin, rowHeight = 16, 80, 28, 22
	y := s.height - 160
	for i := len(v.chat) - 1; i >= 0; i-- {
		line := v.chat[i]
		alpha := min(8*v.left(line.born, chatLife), 1)
		if alpha == 0 {
			return
		}

		text := []rune(line.text)
		rows := (len(text) + columns - 1) / columns
		y -= rowHeight * float64(rows)
		x := margin + s.write(line.name, margin, y, size, line.color.Fade(alpha), render.AlignLeft)
		x += s.write(line.colon(), x, y, size, line.color.Fade(alpha), render.AlignLeft)
		for row := range rows {
			part := text[row*columns : min((row+1)*columns, len(text))]
			s.write(string(part), x, y+rowHeight*float64(row), size, white.Fade(alpha), render.AlignLeft)
		}
	}
}
