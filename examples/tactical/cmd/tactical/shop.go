package main

import (
	"fmt"

	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
)

var itemHelp = [len(tactical.Shop)]string{
	tactical.Rifle:        "Fires nearly three times as fast as the pistol, and flatter.",
	tactical.Armour:       "Stops a third of the damage, but not to the head.",
	tactical.FragGrenade:  "Goes off two seconds after the throw. It can hurt you too.",
	tactical.SmokeGrenade: "Makes a cloud that no one can see through.",
}

func shopIsOpen(s *scene) bool { return s.Tick() < game.Single[tactical.Round](s).LiveTick }

func updateShop(s *scene) {
	if !shopIsOpen(s) {
		s.CloseMenu()
	} else if s.Pressed("buy") && !isDead(s) {
		s.OpenMenu("Buy", shopRows(s)...)
	}
}

func shopRows(s *scene) []window.Row {
	var rows []window.Row
	for item, offer := range tactical.Shop {
		rows = append(rows, window.Row{
			Label: offer.Name,
			Help:  itemHelp[item],
			Get:   func() string { return priceTag(s, tactical.Item(item)) }, // asked in every frame
			Do:    func() error { return game.Ask(s, tactical.Buy{Item: tactical.Item(item)}) },
		})
	}

	closeMenu := func() error {
		s.CloseMenu()
		return nil
	}
	return append(rows, window.Row{Label: "Done", Do: closeMenu})
}

func priceTag(s *scene, item tactical.Item) string {
	kit := game.Get[tactical.Kit](s, s.Player().Entity)
	price := tactical.Shop[item].Price
	switch {
	case kit != nil && kit.Carried[item]:
		return "Owned"
	case kit != nil && kit.Money < price:
		return fmt.Sprintf("$%d, too dear", price)
	default:
		return fmt.Sprintf("$%d", price)
	}
}
