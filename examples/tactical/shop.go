package tactical

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
)

// Item is something to buy. It is lost with its owner's life.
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
}{{"Rifle", 1200}, {"Armour", 600}, {"Grenade", 300}, {"Smoke", 300}}

// Buy is a request.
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

func buy(c *command, order Buy) {
	var why string
	switch kit := game.Get[Kit](c, c.Player.Entity); {
	case c.Self.IsZero() || !buying(c.World):
		why = "The shop is closed"
	case kit.Carried[order.Item]:
		why = "You have one already"
	case kit.Money < Shop[order.Item].Price:
		why = "Not enough money"
	default:
		kit.Money -= Shop[order.Item].Price
		kit.Carried[order.Item] = true
		game.EmitTo(c, game.InGroup(Team(c, c.Player.Entity)), Bought{c.Player.ID, order.Item})
		return
	}
	game.EmitTo(c, game.Only(c.Player), Refused{netsync.NewName(why)})
}
