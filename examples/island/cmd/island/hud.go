package main

import (
	"fmt"

	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

// Places and sizes in this file are in pixels, from the top left corner.
const margin = 16

var (
	rifleNames = [...]string{island.Carbine: "Carbine", island.Marksman: "Marksman's rifle"}
	lootNames  = [...]string{island.MedicalKit: "take the medical kit", island.Planks: "take the planks", island.MarksmanRifle: "take the marksman's rifle"}
)

// label is a line of text that is formatted again only when it changes, so that most frames allocate nothing.
type label[T comparable] struct {
	format, text string
	value        T
}

func (l *label[T]) of(format string, value T) string {
	if format != l.format || value != l.value {
		*l = label[T]{format: format, value: value, text: fmt.Sprintf(format, value)}
	}
	return l.text
}

type labels struct {
	alive, kills, health, walls, storm, detail label[int32]
	key                                        label[string]
}

func drawHUD(s *scene, f *render.Frame) {
	record := game.Get[island.Record](s, s.Player().Entity)
	if record != nil {
		drawCounts(s, f, record)
		drawBanner(s, f, record)
	}
	if soldier := game.Get[island.Soldier](s, s.Self()); soldier != nil {
		drawStormWarning(s, f)
		drawSoldierPanel(s, f, soldier)
		drawPrompt(s, f)
	}
}

// drawCounts goes under the map.
func drawCounts(s *scene, f *render.Frame, record *island.Record) {
	text := game.Local[labels](s)
	width, _ := f.Size()
	at := render.Point{X: width - margin, Y: 1.5*margin + mapSize(f)}
	f.Text(text.alive.of("%d alive", game.Single[island.Match](s).Alive), at, bold(20, render.AlignRight, white))
	at.Y += 26
	f.Text(text.kills.of("Kills: %d", record.Kills), at, bold(16, render.AlignRight, gold))
}

func drawBanner(s *scene, f *render.Frame, record *island.Record) {
	text := game.Local[labels](s)
	match := game.Single[island.Match](s)
	switch {
	case match.Decided() && match.Winner == island.SquadOf(s, s.Player().Entity):
		banner(f, gold, "Your squad wins the island", text.detail.of("The next match starts in %d s", secondsUntil(s, match.NextTick)))
	case match.Decided() && match.Winner == island.NoSquad:
		banner(f, white, "No one is left alive", text.detail.of("The next match starts in %d s", secondsUntil(s, match.NextTick)))
	case match.Decided():
		banner(f, white, "Another squad wins the island", text.detail.of("The next match starts in %d s", secondsUntil(s, match.NextTick)))
	case record.Match != match.Number && game.Single[island.Storm](s).Stage > 0:
		banner(f, white, "This match is under way", "You will land in the next one.")
	case record.Place != 0 && game.Local[signs](s).epitaph == "": // after a rejoin
		banner(f, red, "You are dead", "You will land again in the next match.")
	case record.Place != 0:
		banner(f, red, game.Local[signs](s).epitaph, text.detail.of("You placed #%d. Watch the rest, or start again from the menu.", record.Place))
	case game.Single[island.Storm](s).Stage == 0 && secondsUntil(s, game.Single[island.Storm](s).StartTick) > 45:
		banner(f, white, "Be the last squad alive", "Your squad is blue. Loot the village ahead, then get inside the white circle on the map.")
	}
}

func banner(f *render.Frame, color render.Color, headline, detail string) {
	width, _ := f.Size()
	f.Text(headline, render.Point{X: width / 2, Y: 70}, bold(36, render.AlignCenter, color))
	f.Text(detail, render.Point{X: width / 2, Y: 118}, bold(16, render.AlignCenter, white))
}

func drawStormWarning(s *scene, f *render.Frame) {
	text := game.Local[labels](s)
	storm := game.Single[island.Storm](s)
	width, height := f.Size()
	var warning string
	switch {
	case !storm.SafeAt(s.Tick()).Holds(s.Eye(s.Self())):
		f.Rect(render.Rect{Width: width, Height: height}, stormColor.Fade(0.2))
		warning = "You are in the storm: run to the white circle"
	case s.Tick() < storm.StartTick:
		warning = text.storm.of("The storm closes in %d s", secondsUntil(s, storm.StartTick))
	default:
		warning = text.storm.of("The storm is closing: %d s", secondsUntil(s, storm.EndTick))
	}
	f.Text(warning, render.Point{X: width / 2, Y: margin}, bold(18, render.AlignCenter, white))
}

func drawSoldierPanel(s *scene, f *render.Frame, soldier *island.Soldier) {
	const barWidth, barHeight = 320, 14
	text := game.Local[labels](s)
	width, height := f.Size()
	bar := render.Rect{X: (width - barWidth) / 2, Y: height - 2*margin - barHeight, Width: barWidth, Height: barHeight}
	above := bar.Y - 28
	f.Text(text.health.of("+ %d", soldier.Health), render.Point{X: bar.X, Y: above - 2}, bold(20, render.AlignLeft, white))
	f.Text(rifleNames[soldier.Rifle], render.Point{X: width / 2, Y: above + 2}, bold(16, render.AlignCenter, white))
	f.Text(text.walls.of("Walls: %d", soldier.Walls), render.Point{X: bar.X + barWidth, Y: above + 2}, bold(16, render.AlignRight, white))

	share := float64(soldier.Health) / island.FullHealth
	f.RoundRect(bar, 4, shade)
	bar.Width *= share
	f.RoundRect(bar, 4, red.Mix(green, share))
}

// drawPrompt says what the use key would do.
func drawPrompt(s *scene, f *render.Frame) {
	var deed string
	if _, seated := island.JeepOf(s.World, s.Self()); seated {
		deed = "get out"
	} else if loot, inReach := island.LootInReach(s.World, s.Self()); inReach {
		deed = lootNames[game.Get[island.Loot](s, loot).Kind]
	} else if _, inReach := island.JeepInReach(s.World, s.Self()); inReach {
		deed = "get in"
	} else {
		return
	}

	width, height := f.Size()
	key := game.Local[labels](s).key.of("[%s] ", s.KeyName("use"))
	at := render.Point{X: width/2 + 60, Y: height - 140}
	at.X += f.Text(key, at, bold(20, render.AlignLeft, gold))
	f.Text(deed, at, bold(20, render.AlignLeft, white))
}

func secondsUntil(s *scene, tick int64) int32 {
	return int32(float64(max(tick-s.Tick(), 0))*s.TickSeconds()) + 1
}

func bold(size float64, align render.Align, color render.Color) render.TextStyle {
	return render.TextStyle{Font: render.FontBold, Size: size, Align: align, Color: color, Shadow: true}
}
