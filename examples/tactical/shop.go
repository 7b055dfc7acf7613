package tactical

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
)

const (
	startMoney int32 = 1500
	winMoney   int32 = 2000
	lossMoney  int32 = 1200
	killMoney  int32 = 300
	maxMoney   int32 = 9000
)

// Item is something to buy. A player who dies loses it.
type Item uint8

// The items.
const (
	Rifle Item = iota
	Armour
	FragGrenade
	SmokeGrenade
	itemCount
)

// Shop describes each item.
var Shop = [itemCount]struct {
	Name  string
	Price int32
}{
	Rifle:        {Name: "Rifle", Price: 1200},
	Armour:       {Name: "Armour", Price: 600},
	FragGrenade:  {Name: "Grenade", Price: 300},
	SmokeGrenade: {Name: "Smoke", Price: 300},
}

// Kit is on a player's own entity, so it outlasts each body.
type Kit struct {
	_       struct{} `net:"owner"` // enemies are sent none of it
	Money   int32
	Carried [itemCount]bool
	// Watched is the body of the team-mate that a dead player looks from.
	Watched components.ID `net:"copy"`
	// Round is the last round in which the player had a body.
	Round int32 `net:"copy"`
}

// Buy is the request that a client makes with game.Ask.
type Buy struct {
	Item Item `net:"range=0:3"`
}

// Bought tells a team of a purchase.
type Bought struct {
	Player components.ID
	Item   Item `net:"range=0:3"`
}

// Refused is the reply to a [Buy] that fails.
type Refused struct{ Why netsync.Name }

// buy is predicted like a command system, so a purchase shows at once. The server runs the same checks.
func buy(c *command, order Buy) {
	kit := game.Get[Kit](c, c.Player.Entity)
	price := Shop[order.Item].Price
	alive := !c.Self.IsZero()

	switch {
	case !alive || !buying(c.World):
		refuse(c, "The shop is closed")
	case kit.Carried[order.Item]:
		refuse(c, "You have one already")
	case kit.Money < price:
		refuse(c, "Not enough money")
	default:
		kit.Money -= price
		kit.Carried[order.Item] = true
		team := game.InGroup(Team(c, c.Player.Entity))
		game.EmitTo(c, team, Bought{Player: c.Player.ID, Item: order.Item})
	}
}

func refuse(c *command, why string) {
	game.EmitTo(c, game.Only(c.Player), Refused{Why: netsync.NewName(why)})
}

// pay does nothing for a player who has left, as the thrower of a grenade may have.
func pay(s *game.Server, p game.Player, money int32) {
	if kit := game.Get[Kit](s, p.Entity); kit != nil {
		kit.Money = min(kit.Money+money, maxMoney)
	}
}
