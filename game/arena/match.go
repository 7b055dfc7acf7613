package arena

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
)

const intermission = 8 * time.Second

// Match is the state of the match, which every client is sent. Read it with game.Single.
type Match struct {
	Mode    Mode    `net:"range=0:2"`
	Loadout Loadout `net:"range=0:2"`
	// FragLimit and EndTick are zero if there is no such limit. Until StartTick no one fires or picks anything up.
	FragLimit          int32
	StartTick, EndTick int64
	// NextTick is when the next match starts. It is zero until this one is over.
	NextTick int64
	// TeamFrags is indexed by [Team].
	TeamFrags [Blue + 1]int32
	// The winner of a match that is over is a player or a team. In a draw both are zero.
	Winner      components.ID
	WinningTeam Team `net:"range=0:2"`
	// Trades lets a player who has yet to hear of its death go on firing.
	Trades bool
}

// Over reports whether it is the intermission, in which no one moves or fires.
func (m *Match) Over() bool { return m.NextTick != 0 }

// Score is on a player's own entity, so it survives a rejoin. A new match clears it.
type Score struct {
	_             struct{} `net:"copy"`
	Frags, Deaths int32
	Spectating    bool
	// Damage is the points dealt to enemies, and AccuracyPercent the share of shots that dealt any. Both lag a little.
	Damage          int32
	AccuracyPercent uint8 `net:"range=0:100"`
}

// referee starts and ends matches. It holds no state of any one server.
type referee struct {
	settings settings
	ownMaps  []string
}

func (r *referee) startMatch(s *game.Server) {
	match := game.Single[Match](s)
	*match = Match{Mode: r.settings.mode, Loadout: r.settings.loadout, StartTick: s.Tick() + s.Ticks(r.settings.countdown)}
	r.applyLimits(s, match)

	ledger := game.Local[damageLedger](s)
	ledger.queued = ledger.queued[:0]
	placeCrates(s)
	if match.hasItems() {
		placeItems(s)
	}

	for e, score := range game.Each[Score](s) {
		*score = Score{Spectating: score.Spectating}
		game.Get[playerRecord](s, e).tally = tally{}
		if match.Mode != TeamDeathmatch {
			game.Set(s, e, components.Group{})
		}
	}
	for p := range s.Players() {
		join(s, p)
	}
}

func (r *referee) applyLimits(s *game.Server, match *Match) {
	match.Trades = r.settings.trades == on
	match.FragLimit = int32(r.settings.fragLimit)
	match.EndTick = 0
	if r.settings.timeLimit > 0 {
		match.EndTick = match.StartTick + s.Ticks(r.settings.timeLimit)
	}
}

// judge follows the settings as they change: a new limit applies at once, and a new mode or loadout starts afresh.
func (r *referee) judge(s *game.Server) {
	match := game.Single[Match](s)
	rulesChanged := match.Mode != r.settings.mode || match.Loadout != r.settings.loadout
	switch {
	case rulesChanged:
		s.Reset()
	case !match.Over():
		if s.Tick() < match.StartTick && allLoading(s) { // the countdown waits until someone can see it
			match.StartTick = s.Tick() + s.Ticks(r.settings.countdown)
		}
		r.applyLimits(s, match)
		endAtLimit(s, match)
		publishTallies(s, match.Over())
	case s.Tick() >= match.NextTick:
		r.rotate(s)
	}
}

// allLoading reports whether there are people in the match, and none of them can see it yet.
func allLoading(s *game.Server) (loading bool) {
	for p := range s.Players() {
		if s.Loading(p) {
			loading = true
		} else if !game.Get[components.Connection](s, p.Entity).Bot {
			return false
		}
	}
	return loading
}

func endAtLimit(s *game.Server, match *Match) {
	timeUp := match.EndTick != 0 && s.Tick() >= match.EndTick
	if !timeUp && match.FragLimit == 0 {
		return
	}
	player, team, frags := leader(s, match)
	if timeUp || frags >= match.FragLimit {
		match.NextTick = s.Tick() + s.Ticks(intermission)
		match.Winner = player
		match.WinningTeam = team
	}
}

// leader returns the best score, and the player or the team that has it. Both are zero in a tie.
func leader(s *game.Server, match *Match) (player components.ID, team Team, frags int32) {
	if match.Mode == TeamDeathmatch {
		red := match.TeamFrags[Red]
		blue := match.TeamFrags[Blue]
		if red > blue {
			team = Red
		} else if blue > red {
			team = Blue
		}
		return 0, team, max(red, blue)
	}

	first := true
	for p := range s.Players() {
		score := game.Get[Score](s, p.Entity)
		switch {
		case score.Spectating:
		case first || score.Frags > frags:
			player = p.ID
			frags = score.Frags
			first = false
		case score.Frags == frags:
			player = 0
		}
	}
	return player, NoTeam, frags
}

// rotation is a server's place in its list of maps.
type rotation struct{ at int }

// rotate starts the next map that loads. With no list, the arena's own maps take turns and any other repeats.
func (r *referee) rotate(s *game.Server) {
	names := r.settings.maps
	place := game.Local[rotation](s)
	if len(names) == 0 && slices.Contains(r.ownMaps, s.Map().Name) {
		names = r.ownMaps
	}

	// The map may have been changed by other means, so find it in the list again.
	playing := func(name string) bool { return levelName(name) == strings.ToLower(s.Map().Name) }
	if place.at >= len(names) || !playing(names[place.at]) {
		place.at = slices.IndexFunc(names, playing)
	}

	for range names {
		place.at = (place.at + 1) % len(names)
		if s.ChangeMap(names[place.at]) == nil {
			return
		}
		notice := "The map " + levelName(names[place.at]) + " does not load, and is skipped."
		game.Send(s, game.Everyone(), Said{Text: netsync.NewText(notice)})
	}

	place.at = 0
	s.Reset()
}

// levelName returns the name, in lower case, of the level in a file or in ARCHIVE.pk3:NAME.
func levelName(path string) string {
	path = strings.ToLower(path)
	if _, inner, found := strings.Cut(path, ".pk3:"); found {
		path = inner
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
