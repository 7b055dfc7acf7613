package tactical

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

// spectate has each dead player look from a living team-mate. The dead are sent what that team-mate is sent and no
// more, so they cannot call out where the enemy hides.
func spectate(s *game.Server) {
	for p := range s.Players() {
		kit := game.Get[Kit](s, p.Entity)
		_, alive := s.Self(p)
		_, watchedAlive := s.Entity(kit.Watched)
		if alive {
			kit.Watched = 0
		} else if !watchedAlive {
			kit.Watched = nextTeamMate(s, p, 0)
		}

		// Secrets adds the fields that only their owner is sent, such as the team-mate's money.
		game.Set(s, p.Entity, components.Watching{Entity: kit.Watched, Secrets: true})
	}
}

// watchNextOnClick runs in place of the command systems while a player has no body.
func watchNextOnClick(c *command) {
	s, onServer := c.Server()
	if onServer && c.Input.Fire.Pressed() {
		kit := game.Get[Kit](s, c.Player.Entity)
		kit.Watched = nextTeamMate(s, c.Player, kit.Watched)
	}
}

// nextTeamMate returns the team's next living body after one, or its first after zero. With none alive it returns zero.
func nextTeamMate(s *game.Server, p game.Player, after components.ID) components.ID {
	var mates []components.ID
	for body := range game.Each[Soldier](s) {
		if isTeamMate(s, p, body) {
			mates = append(mates, s.ID(body))
		}
	}
	if len(mates) == 0 {
		return 0
	}

	next := slices.Index(mates, after) + 1 // 0 if it is not among them
	return mates[next%len(mates)]
}
