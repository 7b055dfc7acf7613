package view

import (
	"errors"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/netsync"
)

// maxChatParts is as many lines as the server lets a player say at once.
const maxChatParts = 4

var (
	errNoTeam  = errors.New("you have no team, so that was not sent")
	errTooLong = errors.New("that was too long, so its end was not sent")
)

func hasTeam(s *scene) bool {
	return arena.TeamOf(s, s.Player().Entity) != arena.NoTeam
}

// say sends text in as many lines as it needs. Words for a team never go to everyone.
func say(s *scene, text string, teamOnly bool) error {
	if teamOnly && !hasTeam(s) {
		return errNoTeam
	}

	parts, cut := netsync.SplitText(text, maxChatParts)
	for _, part := range parts {
		if err := game.Ask(s, arena.Say{Text: part, TeamOnly: teamOnly}); err != nil {
			return err
		}
	}
	if cut {
		return errTooLong
	}
	return nil
}
