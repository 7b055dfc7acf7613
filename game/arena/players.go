package arena

import (
	"strings"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// A player may say chatBurst lines at once, and then one every chatPeriod.
	chatBurst  = 4
	chatPeriod = 2 * time.Second
	// A player may change team, or start or stop spectating, once in sidePeriod.
	sidePeriod = 3 * time.Second
)

// Team is the number of a components.Group.
type Team uint8

// The teams. Outside team deathmatch everyone has NoTeam.
const (
	NoTeam Team = iota
	Red
	Blue
)

// TeamOf returns the team of a body or of a player's own entity.
func TeamOf(scope game.Scope, e game.Entity) Team {
	if group := game.Get[components.Group](scope, e); group != nil && group.Number <= uint16(Blue) {
		return Team(group.Number)
	}
	return NoTeam
}

func allied(scope game.Scope, a, b game.Entity) bool {
	team := TeamOf(scope, a)
	return team != NoTeam && team == TeamOf(scope, b)
}

// playerRecord is what only the server remembers of a player.
type playerRecord struct {
	// Each line of chat moves chatClearTick on by a period. It is when the player has a whole burst again.
	chatClearTick int64
	// sideTick is when the player may next change sides.
	sideTick  int64
	roundTrip time.Duration
	// blamed is the last other player to have hurt this one.
	blamed         components.ID
	blameUntilTick int64
	tally          tally
}

// join brings in a player who is new, has rejoined, or is starting a match.
func join(s *game.Server, p game.Player) {
	if game.Get[Score](s, p.Entity) == nil {
		game.Set(s, p.Entity, Score{})
		game.Set(s, p.Entity, playerRecord{})
		game.Set(s, p.Entity, components.Group{})
	}

	spectating := game.Get[Score](s, p.Entity).Spectating
	game.Set(s, p.Entity, components.Watching{Everything: spectating})
	if spectating {
		return
	}

	if game.Single[Match](s).Mode == TeamDeathmatch && TeamOf(s, p.Entity) == NoTeam {
		game.Set(s, p.Entity, components.Group{Number: uint16(weakerTeam(s))})
	}
	if !s.Loading(p) {
		spawnBody(s, p)
	}
}

// weakerTeam returns the team with fewer players or, if they have as many, with fewer frags.
func weakerTeam(s *game.Server) Team {
	var sizes [Blue + 1]int
	for p := range s.Players() {
		sizes[TeamOf(s, p.Entity)]++
	}
	frags := game.Single[Match](s).TeamFrags
	blueIsSmaller := sizes[Blue] < sizes[Red]
	blueIsLosing := sizes[Blue] == sizes[Red] && frags[Blue] < frags[Red]
	if blueIsSmaller || blueIsLosing {
		return Blue
	}
	return Red
}

// ChooseSide is a request to watch or to play. A spectator controls nothing and is sent the whole match, so its
// camera is the host's own. A player may change once in three seconds.
type ChooseSide struct {
	Spectate bool
	// Team is the one to play for in team deathmatch. NoTeam lets the server choose.
	Team Team `net:"range=0:2"`
}

func chooseSide(c *game.Command[Input], choice ChooseSide) {
	s, onServer := c.Server()
	if !onServer {
		return
	}
	p := c.Player
	score := game.Get[Score](s, p.Entity)
	record := game.Get[playerRecord](s, p.Entity)
	if choice.Spectate || game.Single[Match](s).Mode != TeamDeathmatch {
		choice.Team = NoTeam
	}

	sameTeam := choice.Team == NoTeam || choice.Team == TeamOf(s, p.Entity)
	if sameTeam && choice.Spectate == score.Spectating {
		return
	}
	if s.Tick() < record.sideTick {
		tell(s, p, "Wait a moment before changing sides again.")
		return
	}
	record.sideTick = s.Tick() + s.Ticks(sidePeriod)

	score.Spectating = choice.Spectate
	if body, playing := s.Self(p); playing {
		s.Control(game.Player{}, body)
		s.Despawn(body)
	}
	game.Set(s, p.Entity, components.Group{Number: uint16(choice.Team)})
	join(s, p)
}

// Say is a request to chat.
type Say struct {
	Text netsync.Text
	// TeamOnly keeps it within the player's team, if the player has one.
	TeamOnly bool
}

// Said is a line of chat. With no Player it is from the server.
type Said struct {
	Player   components.ID
	Name     netsync.Name
	Text     netsync.Text
	TeamOnly bool
}

func say(c *game.Command[Input], line Say) {
	s, onServer := c.Server()
	text := strings.TrimSpace(line.Text.String())
	if !onServer || text == "" {
		return
	}

	record := game.Get[playerRecord](s, c.Player.Entity)
	period := s.Ticks(chatPeriod)
	if record.chatClearTick-s.Tick() > (chatBurst-1)*period {
		tell(s, c.Player, "You are talking too fast: that line was not sent.")
		return
	}
	record.chatClearTick = max(record.chatClearTick, s.Tick()) + period

	said := Said{Player: c.Player.ID, Name: netsync.NewName(s.PlayerName(c.Player.ID)), Text: netsync.NewText(text)}
	audience := game.Everyone()
	if team := TeamOf(s, c.Player.Entity); line.TeamOnly && team != NoTeam {
		audience = game.InGroup(uint16(team))
		said.TeamOnly = true
	}
	game.Send(s, audience, said)
}

func tell(s *game.Server, p game.Player, text string) {
	game.Send(s, game.Only(p), Said{Text: netsync.NewText(text)})
}
