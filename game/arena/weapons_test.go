package arena

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

func TestEachWeaponDealsItsDamage(t *testing.T) {
	for _, test := range []struct {
		weapon Weapon
		units  float64
		points uint8
	}{
		{Gauntlet, 50, 50}, {MachineGun, 150, 7}, {Shotgun, 70, 110}, {GrenadeLauncher, 220, 100},
		{RocketLauncher, 400, 100}, {LightningGun, 700, 8}, {Railgun, 900, 100}, {PlasmaGun, 400, 20},
	} {
		t.Run(test.weapon.String(), func(t *testing.T) {
			m := start(t, yard(), game.ServerConfig{}, "loadout=all")
			players := lineUp(m, test.weapon, 0, test.units)
			shooter := players[0]
			victim := players[1]
			hits := collect[Hit](shooter)
			hurts := collect[Hurt](victim)
			mine := collect[Fired](shooter)
			theirs := collect[Fired](victim)
			shooter.aimAt(test.units, 0, 30)
			click(m, time.Second, shooter)

			hit := only(t, hits)
			equal(t, "hit", hit.Value, Hit{Body: victim.ID(victim.Self()), Points: test.points, Fatal: test.points >= fullPoints})
			equal(t, "a hit marker is predicted", hit.Predicted, false)
			equal(t, "hurt", only(t, hurts).Value.Points, test.points)
			equal(t, "health", own[Vitals](victim).Health, max(fullPoints-int16(test.points), 0))
			if victim.origin().X <= test.units {
				t.Errorf("the victim was not knocked back: it is at %v", victim.origin())
			}
			if test.weapon != LightningGun {
				equal(t, "the shot is predicted", only(t, mine).Predicted, true)
				equal(t, "the shot that others see", only(t, theirs).Value, only(t, mine).Value)
			}
			equal(t, "mispredictions of the arsenal", shooter.Stats().MispredictionsByField["Arsenal.ReadyTick"], 0)
		})
	}
}

func TestShortWeaponsFallShort(t *testing.T) {
	for weapon, units := range map[Weapon]float64{Gauntlet: 70, LightningGun: 800} {
		m := start(t, yard(), game.ServerConfig{}, "loadout=all")
		players := lineUp(m, weapon, 0, units)
		players[0].input.Fire = held
		m.Run(time.Second)
		equal(t, weapon.String()+": health", own[Vitals](players[1]).Health, fullPoints)
		seen, _ := players[1].Entity(players[0].ID(players[0].Self()))
		equal(t, "what others see", *game.Get[Fighter](players[1], seen), Fighter{Weapon: weapon, Beaming: true})
	}
}

func TestLimbsFollowACrouch(t *testing.T) {
	for _, test := range []struct {
		name      string
		crouch    bool
		y, height float64
		points    int16
	}{
		{"head", false, 0, 50, 10}, {"beside the head", false, 8, 52, 0}, {"body", false, 0, 34, 8}, {"over the head", false, 0, 58, 0},
		{"a leg", false, 6, 10, 8}, {"between the legs", false, 0, 6, 0},
		{"over a crouch", true, 0, 50, 0}, {"crouched head", true, 0, 36, 10}, {"crouched body", true, 0, 20, 8},
	} {
		m := start(t, yard(), game.ServerConfig{}, "loadout=all")
		players := lineUp(m, LightningGun, 0, 300)
		players[1].input.Crouch = test.crouch
		players[0].aimAt(297, test.y, test.height)
		m.Run(time.Second / 2)
		click(m, time.Second/2, players[0])
		equal(t, test.name, fullPoints-own[Vitals](players[1]).Health, test.points)
	}
}

func TestRailPiercesFourBodiesButNoWall(t *testing.T) {
	m := start(t, yard(entity("func_wall", block(-200, -64, 0, -190, 64, 128))), game.ServerConfig{}, "loadout=all")
	players := lineUp(m, Railgun, 0, 100, 200, 300, 400, 500, -300)
	click(m, 2*time.Second, players[0])
	players[0].aimAt(-300, 0, 30)
	click(m, time.Second/2, players[0])
	for i, deaths := range []int32{0, 1, 1, 1, 1, 0, 0} {
		equal(t, "deaths", players[i].score().Deaths, deaths)
	}
	equal(t, "frags", players[0].score().Frags, 4)
}

func TestShotgunIsOneRewindAndItsPelletsCanBeDrawn(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	players := lineUp(m, Shotgun, 0, 300)
	shooter := players[0]
	shots := collect[Fired](shooter)
	hits := collect[Hit](shooter)
	shooter.aimAt(300, 0, 20)
	eye := shooter.Eye(shooter.Self())
	target, _ := shooter.Entity(players[1].ID(players[1].Self()))
	before, _ := shooter.Figure(target)
	click(m, time.Second, shooter)
	equal(t, "rewinds", shooter.Stats().Shots, 1)
	drawn := 0
	for _, direction := range only(t, shots).Value.Pellets(eye) {
		if hit, met := before.Cast(physics.Ray{From: eye, Dir: direction, Length: 400}, 0); met {
			drawn += 10
			if hit.Zone == headZone {
				drawn += 2
			}
		}
	}
	if landed := int(only(t, hits).Value.Points); landed >= 10*pelletCount || max(landed-drawn, drawn-landed) > 2 {
		t.Errorf("%d points landed and %d are drawn on the target: want the same, from some pellets but not all", landed, drawn)
	}
}

func TestKnockbackDoesNotMoveThePredictedEye(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	players := lineUp(m, LightningGun, 0, 200)
	victim := players[1]
	before := victim.Stats().MispredictionsByField
	players[0].aimAt(200, 0, 30)
	players[0].input.Fire = held
	m.Run(400 * time.Millisecond)
	players[0].input.Fire = 0
	m.Run(time.Second)
	if at := victim.origin(); at.X < 250 {
		t.Errorf("the victim is at %v: want it pushed back", at)
	}
	for field, count := range victim.Stats().MispredictionsByField {
		if count != before[field] && field != "Vitals.Health" {
			t.Errorf("%s was mispredicted", field)
		}
	}
}

func TestRefireAmmunitionAndChange(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{})
	p := lineUp(m, NoWeapon, 0)[0]
	shots := collect[Fired](p)
	before := p.Stats().Mispredictions
	p.input.Fire = held
	p.input.Weapon = Railgun // which it lacks
	m.Run(5 * time.Second)
	equal(t, "shots in five seconds", len(*shots), 50)
	m.Run(6 * time.Second)
	equal(t, "shots in all", len(*shots), 100)
	equal(t, "the weapon after the last bullet", own[Fighter](p).Weapon, Gauntlet)
	equal(t, "mispredictions", p.Stats().Mispredictions-before, 0)
}

func TestSplashFallsOffAndStopsAtWalls(t *testing.T) {
	m := start(t, yard(entity("func_wall", block(360, -64, 0, 364, 64, 128))), game.ServerConfig{}, "loadout=all")
	players := lineUp(m, RocketLauncher, 0, 100, 200, 390)
	players[1].stand(300, 75)
	players[2].stand(300, -140)
	players[0].aimAt(300, 0, 0)
	blasts := collect[Exploded](players[1])
	click(m, time.Second, players[0])
	if health := own[Vitals](players[1]).Health; health < 49 || health > 52 {
		t.Errorf("half way out, the blast left %d health: want about 50", health)
	}
	equal(t, "beyond the blast", own[Vitals](players[2]).Health, fullPoints)
	equal(t, "behind a wall", own[Vitals](players[3]).Health, fullPoints)
	equal(t, "the blast's normal", only(t, blasts).Value.Normal, physics.Vec3{Z: 1})
}

func TestRocketJump(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	p := lineUp(m, RocketLauncher, 0)[0]
	highest := 0.0
	p.each = append(p.each, func() { highest = max(highest, p.origin().Z-24) })
	p.input.Aim.Pitch = 89
	p.input.Jump = held
	click(m, 2*time.Second, p)
	if health := own[Vitals](p).Health; highest < 250 || health < 50 || health > 60 {
		t.Errorf("it rose %.0f units and has %d health: want over 250, for about half a rocket's damage", highest, health)
	}
}

func TestGrenadeBouncesUntilItsFuseEnds(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	p := lineUp(m, GrenadeLauncher, 800)[0]
	p.stand(800, 0)
	p.aimAt(1000, 50, 50)
	shots := collect[Fired](p)
	blasts := collect[Exploded](p)
	click(m, 3*time.Second, p)
	blast := only(t, blasts)
	equal(t, "ticks of fuse", blast.Tick-only(t, shots).Tick, 150)
	if blast.Value.At.X > 800 {
		t.Errorf("it went off at %v: want it back from the wall", blast.Value.At)
	}
}

func TestTwoKillEachOtherInOneTick(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "mode=instagib")
	players := lineUp(m, NoWeapon, 0, 300)
	players[1].aimAt(0, 0, 30)
	m.Run(time.Second / 2)
	feed := collect[Killed](players[0])
	fireAt(m.Server.Tick()+30, players...)
	m.Run(time.Second)
	equal(t, "lines of the kill feed", len(*feed), 2)
	for _, p := range players {
		equal(t, "score", p.score(), Score{Frags: 1, Deaths: 1})
	}
}

// fireAt presses fire for the command after a tick.
func fireAt(tick int64, players ...*player) {
	for _, p := range players {
		p.each = append(p.each, func() {
			p.input.Fire = 0
			if p.Tick() == tick {
				p.input.Fire = held
			}
		})
	}
}

func TestWithoutTradesADeadPlayersShotIsDropped(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "mode=instagib", "trades=off")
	players := lineUp(m, NoWeapon, 0, 300)
	players[1].aimAt(0, 0, 30)
	shots := collect[Fired](players[1])
	fireAt(m.Server.Tick()+30, players[0])
	fireAt(m.Server.Tick()+33, players[1])
	m.Run(time.Second)
	equal(t, "the quicker", players[0].score(), Score{Frags: 1})
	if len(*shots) < 2 || !(*shots)[0].Predicted || !(*shots)[1].Withdrawn && !(*shots)[len(*shots)-1].Withdrawn {
		t.Errorf("want the slower shot shown, then withdrawn: got %+v", *shots)
	}
}

func TestOptingOutOfOneWeapon(t *testing.T) {
	for optOut, frags := range map[Weapon]int32{Railgun: 0, MachineGun: 1} {
		m := start(t, yard(), game.ServerConfig{}, "mode=instagib")
		shooter := enter(m, transport.Symmetric(transport.Conditions{Delay: 150 * time.Millisecond}, 1))
		runner := enter(m, transport.Link{})
		shooter.Tune(game.Tuning{OptOut: 1 << optOut})
		shooter.stand(0, 0)
		runner.stand(400, 400)
		runner.input.Right = 1
		shooter.each = append(shooter.each, func() {
			if seen, known := shooter.Entity(runner.ID(runner.Self())); known {
				at := game.Get[components.Drawn](shooter, seen).Origin
				shooter.aimAt(at.X, at.Y, at.Z)
			}
		})
		m.Run(1500 * time.Millisecond)
		click(m, time.Second/2, shooter)
		equal(t, "frags without compensation for the "+optOut.String(), shooter.score().Frags, frags)
	}
}

func TestTwoWhoFireBeforeEitherHasHeardBothDieIfTradesAreOn(t *testing.T) {
	for _, test := range []struct {
		trades string
		gap    time.Duration
		both   bool
	}{{"on", 60 * time.Millisecond, true}, {"off", 60 * time.Millisecond, false}, {"on", 200 * time.Millisecond, false}} {
		m := start(t, yard(), game.ServerConfig{}, "loadout=all", "trades="+test.trades)
		players := lineUp(m, Railgun, 0, 300)
		players[0].aimAt(300, 0, 36)
		players[1].aimAt(0, 0, 36)
		click(m, test.gap-20*time.Millisecond, players[0])
		click(m, time.Second, players[1])
		equal(t, fmt.Sprintf("%+v: the second is dead", test), own[Fighter](players[1]).Dead, true)
		equal(t, fmt.Sprintf("%+v: the first is dead", test), own[Fighter](players[0]).Dead, test.both)
	}
}

func TestAHitOnSomeoneAlreadyDeadIsNotConfirmed(t *testing.T) {
	m := start(t, yard(), game.ServerConfig{}, "loadout=all")
	players := lineUp(m, Railgun, 0, 300, 600)
	players[0].aimAt(300, 0, 36)
	players[2].stand(300, 300)
	m.Run(time.Second)
	players[2].aimAt(300, 0, 36)
	click(m, 30*time.Millisecond, players[0])
	click(m, time.Second, players[2])
	first, second := players[0].Stats(), players[2].Stats()
	equal(t, "seen, confirmed and late", [...]int64{first.HitsSeen, first.HitsConfirmed, first.HitsLate, second.HitsSeen, second.HitsConfirmed, second.HitsLate}, [...]int64{1, 1, 0, 1, 0, 1})
}
