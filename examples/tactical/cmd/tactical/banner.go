package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
)

// goSeconds is how long the start of a fight is announced for.
const goSeconds = 1.5

// currentBanner says what is going on, and what the player should do about it.
func currentBanner(s *scene) layout.Banner {
	round := game.Single[tactical.Round](s)
	fightSeconds := float64(s.Tick()-round.LiveTick) * s.TickSeconds()
	switch {
	case round.Decided():
		return resultBanner(s, round)
	case isDead(s):
		return spectatorBanner(s)
	case shopIsOpen(s):
		return briefingBanner(s)
	case fightSeconds < goSeconds:
		return layout.Banner{Title: "GO!", Color: white}
	default:
		return layout.Banner{}
	}
}

func ownTeam(s *scene) uint16 { return tactical.Team(s, s.Player().Entity) }

func keyName(s *scene, action string) string { return strings.ToUpper(s.KeyName(action)) }

func briefingBanner(s *scene) layout.Banner {
	name, color := teamLook(ownTeam(s))
	return layout.Banner{
		Title: "YOU ARE ON " + strings.ToUpper(name),
		Color: color,
		Lines: []string{
			"Wipe out the other team, or have more alive when time is up. One life a round.",
			fmt.Sprintf("Everyone waits at the base for %.0f s more. Press %s to buy.", math.Ceil(secondsLeftInPhase(s)), keyName(s, "buy")),
		},
	}
}

func resultBanner(s *scene, round *tactical.Round) layout.Banner {
	name, color := teamLook(round.Winner)
	result := layout.Banner{Color: color, Lines: []string{name + " wins the round"}}
	switch {
	case round.Winner == tactical.NoTeam:
		result.Title = "DRAW"
	case ownTeam(s) == tactical.NoTeam: // as in a server's demo
		result.Title = "ROUND OVER"
	case round.Winner == ownTeam(s):
		result.Title = "VICTORY"
	default:
		result.Title = "DEFEAT"
	}
	if cause := causeOfDeath(s); cause != "" {
		result.Lines = append(result.Lines, cause)
	}
	return result
}

func spectatorBanner(s *scene) layout.Banner {
	if ownTeam(s) == tactical.NoTeam {
		return layout.Banner{}
	}
	waiting := layout.Banner{Title: "YOU JOIN IN THE NEXT ROUND", Color: white}
	if cause := causeOfDeath(s); cause != "" {
		waiting = layout.Banner{Title: "YOU DIED", Color: dangerColor, Lines: []string{cause + ". You are back in the next round."}}
	}
	if mate, _ := s.Controller(watched(s)); mate.ID != 0 {
		waiting.Lines = append(waiting.Lines, "Watching "+s.PlayerName(mate.ID)+". "+keyName(s, "fire")+" shows the next team-mate.")
	}
	return waiting
}

// causeOfDeath is empty unless the player has died in this round.
func causeOfDeath(s *scene) string {
	death := game.Local[feedback](s).death
	switch death.Victim {
	case 0:
		return ""
	case death.Killer:
		return "Killed by your own grenade"
	default:
		return "Killed by " + s.PlayerName(death.Killer) + " (" + means(death) + ")"
	}
}

var weaponNames = [...]string{"killed", tactical.ByPistol: "pistol", tactical.ByRifle: "rifle", tactical.ByGrenade: "grenade"}

// means says how a kill was made.
func means(kill tactical.Killed) string {
	if kill.Headshot {
		return "headshot"
	}
	return weaponNames[kill.Weapon]
}
