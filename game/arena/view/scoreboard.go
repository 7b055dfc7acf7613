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

const (
	boardRows = 16
	// These are in the units of a [screen].
	boardWidth     = 780
	boardRowHeight = 29
)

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
		name := "Red"
		if match.WinningTeam == arena.Blue {
			name = "Blue"
		}
		text := fmt.Sprintf("%s wins, %d : %d", name, match.TeamFrags[arena.Red], match.TeamFrags[arena.Blue])
		return text, v.teamColor(match.WinningTeam)
	case match.Winner != 0:
		return cmp.Or(v.PlayerName(match.Winner), "Someone who left") + " wins", amber
	}
	return "A draw", white
}

func (v *stage) drawScoreboard(s screen, rows []standing) {
	match := game.Single[arena.Match](v)
	total := len(rows)
	me, _ := v.Controller(v.subject)
	if total > boardRows {
		// The subject is always shown, if need be in the last row.
		if at := slices.IndexFunc(rows, func(row standing) bool { return row.id == me.ID }); at >= boardRows {
			rows[boardRows-1] = rows[at]
		}
		rows = rows[:boardRows]
	}

	height := 132 + float64(len(rows))*boardRowHeight
	x, y := (s.width-boardWidth)/2, max((s.height-height)/2-50, 16)
	s.plate(x, y, boardWidth, height, night.Fade(0.88))
	title, color := v.headline(match)
	s.write(title, x+24, y+16, 30, color, render.AlignLeft)
	s.write(v.subtitle(match, total), x+24, y+56, 14, grey, render.AlignLeft)
	drawBoardCells(s, x, y+90, 12, grey, "FRAGS", "DEATHS", "DAMAGE", "ACCURACY", "PING")

	y += 112
	for _, row := range rows {
		if row.id == me.ID {
			s.plate(x+12, y, boardWidth-24, boardRowHeight-2, white.Fade(0.12))
		}
		v.drawStanding(s, x, y, row)
		y += boardRowHeight
	}
}

func (v *stage) drawStanding(s screen, x, y float64, row standing) {
	ping := strconv.Itoa(int(row.connection.PingMillis))
	if row.connection.Bot {
		ping = "bot"
	}

	color := v.colorOf(row.id)
	if row.Spectating {
		color = grey
		drawBoardCells(s, x, y+4, 16, grey, "", "", "", "spectating", ping)
	} else {
		frags := strconv.Itoa(int(row.Frags))
		deaths := strconv.Itoa(int(row.Deaths))
		damage := strconv.Itoa(int(row.Damage))
		accuracy := fmt.Sprintf("%d%%", row.AccuracyPercent)
		drawBoardCells(s, x, y+4, 16, white, frags, deaths, damage, accuracy, ping)
	}

	s.box(x+24, y+6, 4, boardRowHeight-14, color)
	s.write(v.PlayerName(row.id), x+38, y+4, 16, color.Mix(white, 0.55), render.AlignLeft)
	if row.connection.Interrupted {
		drawConnectionIcon(s, x+boardWidth-96, y)
	}
}

// drawBoardCells fills the columns to the right of the names. x is the board's left edge.
func drawBoardCells(s screen, x, y, size float64, color render.Color, texts ...string) {
	const firstFromRight, columnWidth = 384, 90
	for i, text := range texts {
		s.write(text, x+boardWidth-firstFromRight+columnWidth*float64(i), y, size, color, render.AlignRight)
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
