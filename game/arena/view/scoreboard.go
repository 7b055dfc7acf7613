package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/render"
)

const boardRows = 16

type standing struct {
	arena.Score
	id         components.ID
	team       arena.Team
	connection components.Connection
}

// standings lists the players by team and frags, with spectators last.
func (v *stage) standings() (rows []standing) {
	for e, score := range game.Each[arena.Score](v) {
		if connection := game.Get[components.Connection](v, e); connection != nil {
			rows = append(rows, standing{*score, v.ID(e), arena.TeamOf(v, e), *connection})
		}
	}
	group := func(row standing) int {
		if row.Spectating {
			return int(arena.Blue) + 1
		}
		return int(row.team)
	}
	slices.SortStableFunc(rows, func(a, b standing) int {
		return cmp.Or(group(a)-group(b), cmp.Compare(b.Frags, a.Frags), cmp.Compare(a.Deaths, b.Deaths))
	})
	return rows
}

func (v *stage) headline(match *arena.Match) (string, render.Color) {
	switch {
	case !match.Over() && match.Mode == arena.TeamDeathmatch:
		return fmt.Sprintf("Red %d : %d Blue", match.TeamFrags[arena.Red], match.TeamFrags[arena.Blue]), white
	case !match.Over():
		return capital(match.Mode.String()), white
	case match.WinningTeam != arena.NoTeam:
		name := map[arena.Team]string{arena.Red: "Red", arena.Blue: "Blue"}[match.WinningTeam]
		return fmt.Sprintf("%s wins, %d : %d", name, match.TeamFrags[arena.Red], match.TeamFrags[arena.Blue]), v.teamColor(match.WinningTeam)
	case match.Winner != 0:
		return cmp.Or(v.PlayerName(match.Winner), "Someone who left") + " wins", amber
	}
	return "A draw", white
}

func (v *stage) drawScoreboard(s screen, rows []standing) {
	const width, rowHeight = 780, 29
	match := game.Single[arena.Match](v)
	total := len(rows)
	me, _ := v.Controller(v.subject)
	if total > boardRows {
		if at := slices.IndexFunc(rows, func(row standing) bool { return row.id == me.ID }); at >= boardRows {
			rows[boardRows-1] = rows[at]
		}
		rows = rows[:boardRows]
	}
	height := 132 + float64(len(rows))*rowHeight
	x, y := (s.width-width)/2, max((s.height-height)/2-50, 16)
	s.plate(x, y, width, height, night.Fade(0.88))
	title, color := v.headline(match)
	s.write(title, x+24, y+16, 30, color, render.AlignLeft)
	s.write(v.subtitle(match, total), x+24, y+56, 14, grey, render.AlignLeft)

	cells := func(y, size float64, color render.Color, texts ...string) {
		for i, text := range texts {
			s.write(text, x+width-384+90*float64(i), y, size, color, render.AlignRight)
		}
	}
	cells(y+90, 12, grey, "FRAGS", "DEATHS", "DAMAGE", "ACCURACY", "PING")
	y += 112
	for _, row := range rows {
		color := v.colorOf(row.id)
		ping := strconv.Itoa(int(row.connection.PingMillis))
		if row.connection.Bot {
			ping = "bot"
		}
		if row.id == me.ID {
			s.plate(x+12, y, width-24, rowHeight-2, white.Fade(0.12))
		}
		if row.Spectating {
			color = grey
			cells(y+4, 16, grey, "", "", "", "spectating", ping)
		} else {
			cells(y+4, 16, white, strconv.Itoa(int(row.Frags)), strconv.Itoa(int(row.Deaths)), strconv.Itoa(int(row.Damage)), fmt.Sprintf("%d%%", row.AccuracyPercent), ping)
		}
		s.box(x+24, y+6, 4, rowHeight-14, color)
		s.write(v.PlayerName(row.id), x+38, y+4, 16, color.Mix(white, 0.55), render.AlignLeft)
		if row.connection.Interrupted {
			drawConnectionIcon(s, x+width-96, y)
		}
		y += rowHeight
	}
}

func (v *stage) subtitle(match *arena.Match, players int) string {
	var parts []string
	if v.level != nil {
		parts = append(parts, v.level.Name)
	}
	if players > boardRows {
		parts = append(parts, fmt.Sprintf("%d of %d players", boardRows, players))
	}
	if match.Over() {
		return strings.Join(append(parts, "next match in "+v.clock()), "  ·  ")
	}
	if match.FragLimit > 0 {
		parts = append(parts, fmt.Sprintf("first to %d", match.FragLimit))
	}
	return strings.Join(append(parts, v.clock()), "  ·  ")
}
