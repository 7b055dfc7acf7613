package arena

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

func TestShotsBlastsAndWalkersPushACrateAndALostOneComesBack(t *testing.T) {
	for _, weapon := range []Weapon{NoWeapon, Shotgun, RocketLauncher} {
		m := start(t, yard(entity("item_crate", "origin=200 0 16")), game.ServerConfig{}, "loadout=all")
		p := lineUp(m, weapon, 0)[0]
		var at func() *components.Transform
		for e := range game.Each[crate](m.Server) {
			at = func() *components.Transform { return game.Get[components.Transform](m.Server, e) }
		}
		corrected := p.Stats().Mispredictions
		switch weapon {
		case NoWeapon:
			p.input.Forward = 1
			m.Run(1500 * time.Millisecond)
			p.input.Forward = 0
		case Shotgun:
			p.aimAt(200, 0, 16)
			click(m, time.Second, p)
		default:
			p.aimAt(160, 0, 0) // short of it
			click(m, time.Second, p)
			corrected = p.Stats().Mispredictions // a blast is the server's alone
		}
		if at().Origin.X < 230 || p.Stats().Mispredictions != corrected {
			t.Errorf("%v leaves the crate at %v, after %v", weapon, at().Origin, p.Stats().MispredictionsByField)
		}
		at().Teleport(physics.Vec3{X: -2000})
		p.stand(-200, 0)
		m.Run(3 * time.Second)
		if at().Origin.Dist(physics.Vec3{X: 200, Z: 16}) > 1 {
			t.Errorf("it came back to %v", at().Origin)
		}
	}
}
