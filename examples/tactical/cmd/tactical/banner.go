package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
)

// goSeconds is how long the start of a fight is announced for.
const goSeconds = 1.5

// currentBanner says what is going on, and what the player should do about it.
func currentBanner(s *scene) banner {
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
		return banner{title: "GO!", color: white}
	default:
		return banner{}
	}
}

func ownTeam(s *scene) uint16 { return tactical.Team(s, s.Player().Entity) }

func keyName(s *scene, action string) string { return strings.ToUpper(s.KeyName(action)) }

func briefingBanner(s *scene) banner {
	name, color := teamLook(ownTeam(s))
	return banner{
		title: "YOU ARE ON " + strings.ToUpper(name),
		color: color,
		lines: []string{
			"Wipe out the other team, or have more alive when time is up. One life a round.",
			fmt.Sprintf("Everyone waits at the base for %.0f s more. Press %s to buy.", math.Ceil(secondsLeftInPhase(s)), keyName(s, "buy")),
		},
	}
}

func resultBanner(s *scene, round *tactical.Round) banner {
	name, color := teamLook(round.Winner)
	result := banner{color: color, lines: []string{name + " wins the round"}}
	switch {
	case round.Winner == tactical.NoTeam:
		result.title = "DRAW"
	case ownTeam(s) == tactical.NoTeam: // as in a server's demo
		result.title = "ROUND OVER"
	case round.Winner == ownTeam(s):
		result.title = "VICTORY"
	default:
		result.title = "DEFEAT"
	}
	if cause := causeOfDeath(s); cause != "" {
		result.lines = append(result.lines, cause)
	}
	return result
}

func spectatorBanner(s *scene) banner {
	if ownTeam(s) == tactical.NoTeam {
		return banner{}
	}
	waiting := banner{title: "YOU JOIN IN THE NEXT ROUND", color: white}
	if cause := causeOfDeath(s); cause != "" {
		waiting = banner{title: "YOU DIED", color: dangerColor, lines: []string{cause + ". You are back in the next round."}}
	}
	if mate, _ := s.Controller(watched(s)); mate.ID != 0 {
		waiting.lines = append(waiting.lines, "Watching "+s.PlayerName(mate.ID)+". "+keyName(s, "fire")+" shows the next team-mate.")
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
