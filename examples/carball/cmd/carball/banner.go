package main

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/game"
)

const briefingTime = 9 * time.Second

// briefing is when the player took the present seat.
type briefing struct {
	seat  game.Entity
	since time.Duration
}

func updateBriefing(s *scene) {
	if b := game.Local[briefing](s); b.seat != s.Self() {
		*b = briefing{seat: s.Self(), since: s.Time}
	}
}

// ownTeam is false while the camera is in no car.
func ownTeam(s *scene) (team uint8, seated bool) {
	car := game.Get[carball.Car](s, ownCar(s))
	if car == nil {
		return 0, false
	}
	return car.Team % 2, true
}

// currentBanner says what has just happened, or what the player should do.
func currentBanner(s *scene) layout.Banner {
	score := game.Single[carball.Score](s)
	b := game.Local[briefing](s)
	switch {
	case score.Won():
		return resultBanner(s, score)
	case s.Time < game.Local[effects](s).goalUntil:
		return goalBanner(s, score)
	case !b.seat.IsZero() && s.Time < b.since+briefingTime:
		return briefingBanner(s)
	default:
		return layout.Banner{}
	}
}

func briefingBanner(s *scene) layout.Banner {
	team, seated := ownTeam(s)
	if !seated {
		return layout.Banner{}
	}
	role := "YOU DRIVE FOR "
	if !isDriving(s) {
		role = "YOU SHOOT FOR "
	}
	controls := "Your partner has the turret. Press " + strings.ToUpper(s.KeyName("swap")) + " to take it."
	if !ownTurret(s).IsZero() {
		controls = "You aim the turret, whose shots push the ball and cars."
	}
	return layout.Banner{
		Title: role + strings.ToUpper(teamNames[team]),
		Color: teamColors[team],
		Lines: []string{
			fmt.Sprintf("Knock the ball into %s's goal. The first team to %d wins.", teamNames[1-team], carball.GoalsToWin),
			controls,
		},
	}
}

func goalBanner(s *scene, score *carball.Score) layout.Banner {
	scorer := score.Scorer % 2
	title := "GOAL!"
	if team, seated := ownTeam(s); seated && team != scorer {
		title = "GOAL AGAINST YOU"
	}
	return layout.Banner{Title: title, Color: teamColors[scorer], Lines: []string{teamNames[scorer] + " scores"}}
}

func resultBanner(s *scene, score *carball.Score) layout.Banner {
	winner := score.Scorer % 2
	title := "VICTORY"
	if team, seated := ownTeam(s); seated && team != winner {
		title = "DEFEAT"
	}
	seconds := math.Ceil(float64(max(score.RestartTick-s.Tick(), 0)) * s.TickSeconds())
	return layout.Banner{
		Title: title,
		Color: teamColors[winner],
		Lines: []string{
			fmt.Sprintf("%s wins by %d to %d", teamNames[winner], score.Goals[winner], score.Goals[1-winner]),
			fmt.Sprintf("The next match starts in %.0f s", seconds),
		},
	}
}
