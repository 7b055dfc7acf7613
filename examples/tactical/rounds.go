package tactical

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

const (
	buyTime, fightTime, pauseTime = 8 * time.Second, 60 * time.Second, 5 * time.Second
	// lateTime is how far into a fight a newcomer still gets a body.
	lateTime = 10 * time.Second

	startMoney, winMoney, lossMoney, killMoney, maxMoney = 1500, 2000, 1200, 300, 9000
)

func buying(w *game.World) bool { return w.Tick() < game.Single[Round](w).LiveTick }

func pay(s *game.Server, p game.Player, money int32) {
	if kit := game.Get[Kit](s, p.Entity); kit != nil {
		kit.Money = min(kit.Money+money, maxMoney)
	}
}

// count returns how many players each team has, and how many of those live.
func count(s *game.Server) (players, living [3]int) {
	for p := range s.Players() {
		players[Team(s, p.Entity)]++
		if _, alive := s.Self(p); alive {
			living[Team(s, p.Entity)]++
		}
	}
	return players, living
}

func join(s *game.Server, p game.Player) {
	if game.Get[Kit](s, p.Entity) == nil { // and not back after an outage
		team := components.Group{Number: 1}
		if players, _ := count(s); players[1] > players[2] {
			team.Number = 2
		}
		game.Set(s, p.Entity, team)
		game.Set(s, p.Entity, Kit{Money: startMoney})
	}
	if round := game.Single[Round](s); game.Get[Kit](s, p.Entity).Round != round.Number && s.Tick() < round.LiveTick+s.Ticks(lateTime) {
		spawn(s, p)
	}
}

func startRound(s *game.Server) {
	round := game.Single[Round](s)
	live := s.Tick() + s.Ticks(buyTime)
	*round = Round{Number: round.Number + 1, LiveTick: live, EndTick: live + s.Ticks(fightTime), Score: round.Score}
	spawnDoor(s)
	for p := range s.Players() {
		spawn(s, p)
	}
}

// end is -1 for the team whose base is at low X, and 1 for the other.
func end(team uint16) float64 { return float64(2*int(team) - 3) }

func spawn(s *game.Server, p game.Player) {
	team := Team(s, p.Entity)
	_, living := count(s)
	place := living[team] % 20
	body := s.SpawnWalker(vec{X: end(team) * float64(1040-60*(place/5)), Y: float64(place%5-2) * 80, Z: 25})
	game.Get[components.Transform](s, body).Angles.Yaw = 180 * float64(team-1)
	game.Set(s, body, Soldier{Health: 100})
	game.Set(s, body, components.Group{Number: team})
	game.Set(s, body, components.Animation{Model: trooperID})
	game.Get[Kit](s, p.Entity).Round = game.Single[Round](s).Number
	s.Control(p, body)
}

// referee gives a round to the team that wipes the other out, or that has more alive when time is up.
func referee(s *game.Server) {
	round := game.Single[Round](s)
	players, living := count(s)
	wipedOut := min(players[1], players[2]) > 0 && min(living[1], living[2]) == 0
	switch {
	case round.NextTick != 0 && s.Tick() >= round.NextTick:
		s.Reset()
	case round.NextTick == 0 && (wipedOut || s.Tick() >= round.EndTick):
		round.NextTick = s.Tick() + s.Ticks(pauseTime)
		for team := uint16(1); team <= 2; team++ {
			if living[team] > living[3-team] {
				round.Winner = team
				round.Score[team-1]++
			}
		}
		for p := range s.Players() {
			pay(s, p, lossMoney)
			if Team(s, p.Entity) == round.Winner {
				pay(s, p, winMoney-lossMoney)
			}
		}
	}
}

// spectate has each dead player look from a living team-mate, and know what that one knows.
func spectate(s *game.Server) {
	for p := range s.Players() {
		kit := game.Get[Kit](s, p.Entity)
		if _, alive := s.Self(p); alive {
			kit.Watched = 0
		} else if _, there := s.Entity(kit.Watched); !there {
			kit.Watched = nextMate(s, p, 0)
		}
		game.Set(s, p.Entity, components.Watching{Entity: kit.Watched, Secrets: true})
	}
}

func watchNext(c *command) {
	if s, onServer := c.Server(); onServer && c.Input.Fire.Pressed() {
		kit := game.Get[Kit](s, c.Player.Entity)
		kit.Watched = nextMate(s, c.Player, kit.Watched)
	}
}

func nextMate(s *game.Server, p game.Player, after components.ID) components.ID {
	var mates []components.ID
	for body := range game.Each[Soldier](s) {
		if Team(s, body) == Team(s, p.Entity) {
			mates = append(mates, s.ID(body))
		}
	}
	if len(mates) == 0 {
		return 0
	}
	return mates[(slices.Index(mates, after)+1)%len(mates)]
}
