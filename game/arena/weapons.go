package arena

import (
	"time"

	"github.com/hindsight/hindsight/game"
)

// Weapon is one of the weapons. Its number is also its bit in game.Tuning.OptOut.
type Weapon uint8

// The weapons.
const (
	NoWeapon Weapon = iota
	Gauntlet
	MachineGun
	Shotgun
	GrenadeLauncher
	RocketLauncher
	LightningGun
	Railgun
	PlasmaGun
	weaponCount
)

const (
	lowerTime = 200 * time.Millisecond
	raiseTime = 250 * time.Millisecond
	mostAmmo  = 200
	// farUnits is beyond any wall that a player can see.
	farUnits = 8192
)

type weaponSpec struct {
	name   string
	points int
	refire time.Duration
	// An instant-hit weapon has a reach. A missile has a speed, in units a second, and a lifetime.
	reachUnits         float64
	speed, lifeSeconds float64
	splashPoints       int
	splashUnits        float64
	// The ammunition that comes with the weapon, and in a box.
	rounds, boxRounds int16
	// rank orders weapons for a change that the player did not ask for.
	rank int
}

var weapons = [weaponCount]weaponSpec{
	NoWeapon: {name: "nothing"},
	Gauntlet: {
		name: "gauntlet", rank: 1, points: 50, refire: 400 * time.Millisecond,
		reachUnits: 54,
	},
	MachineGun: {
		name: "machine gun", rank: 3, points: 7, refire: 100 * time.Millisecond, rounds: 100, boxRounds: 50,
		reachUnits: farUnits,
	},
	Shotgun: {
		name: "shotgun", rank: 4, points: 10, refire: time.Second, rounds: 10, boxRounds: 10,
		reachUnits: farUnits,
	},
	GrenadeLauncher: {
		name: "grenade launcher", rank: 2, points: 100, refire: 800 * time.Millisecond, rounds: 10, boxRounds: 5,
		speed: 700, lifeSeconds: 2.5, splashPoints: 100, splashUnits: 150,
	},
	RocketLauncher: {
		name: "rocket launcher", rank: 8, points: 100, refire: 800 * time.Millisecond, rounds: 10, boxRounds: 5,
		speed: 900, lifeSeconds: 15, splashPoints: 100, splashUnits: 120,
	},
	LightningGun: {
		name: "lightning gun", rank: 7, points: 8, refire: 50 * time.Millisecond, rounds: 100, boxRounds: 60,
		reachUnits: 768,
	},
	Railgun: {
		name: "railgun", rank: 6, points: 100, refire: 1500 * time.Millisecond, rounds: 10, boxRounds: 10,
		reachUnits: farUnits,
	},
	PlasmaGun: {
		name: "plasma gun", rank: 5, points: 20, refire: 100 * time.Millisecond, rounds: 50, boxRounds: 30,
		speed: 2000, lifeSeconds: 10, splashPoints: 15, splashUnits: 20,
	},
}

// String returns the weapon's name in lower case.
func (w Weapon) String() string { return weapons[w%weaponCount].name }

// Reach returns how far an instant-hit weapon carries, or zero for one that launches missiles.
func (w Weapon) Reach() float64 { return weapons[w%weaponCount].reachUnits }

// Endless is the ammunition of a weapon that never runs out.
const Endless = -1

// Arsenal is what a body carries. Only its own player is sent it.
type Arsenal struct {
	_ struct{} `net:"owner"`
	// ReadyTick is when the weapon can next fire or, if Lowering, is changed for Next.
	ReadyTick int64
	Ammo      [weaponCount]int16 `net:"range=-1:200"`
	// Owned has a bit for each weapon.
	Owned    uint16
	Next     Weapon `net:"range=0:8"`
	Lowering bool
}

// Has reports whether the weapon is carried.
func (a *Arsenal) Has(w Weapon) bool { return a.Owned>>w&1 != 0 }

// CanFire reports whether the weapon is carried and has ammunition.
func (a *Arsenal) CanFire(w Weapon) bool { return a.Has(w) && a.Ammo[w] != 0 }

func (a *Arsenal) give(w Weapon, rounds int16) {
	a.Owned |= 1 << w
	a.Ammo[w] = rounds
}

func (a *Arsenal) best() (best Weapon) {
	for w := Gauntlet; w < weaponCount; w++ {
		if a.CanFire(w) && weapons[w].rank > weapons[best].rank {
			best = w
		}
	}
	return best
}

// useWeapons changes and fires weapons.
func useWeapons(c *game.Command[Input]) {
	fighter := game.Get[Fighter](c, c.Self)
	arsenal := game.Get[Arsenal](c, c.Self)
	outOfPlay := fighter.Dead && !trading(c)
	if outOfPlay || game.Single[Match](c).Over() {
		fighter.Beaming = false
		return
	}

	if arsenal.CanFire(c.Input.Weapon) {
		arsenal.Next = c.Input.Weapon
	} else if !arsenal.CanFire(arsenal.Next) {
		arsenal.Next = arsenal.best()
	}

	// Between two shots, a beam stays on for as long as the trigger is held.
	triggerHeld := c.Input.Fire.Down()
	if c.Tick() < arsenal.ReadyTick {
		fighter.Beaming = fighter.Beaming && triggerHeld
		return
	}
	fighter.Beaming = false

	switch {
	case arsenal.Lowering:
		fighter.Weapon = arsenal.Next
		arsenal.Lowering = false
		arsenal.ReadyTick = c.Tick() + c.Ticks(raiseTime)
	case arsenal.Next != fighter.Weapon:
		arsenal.Lowering = true
		arsenal.ReadyTick = c.Tick() + c.Ticks(lowerTime)
	case triggerHeld && arsenal.CanFire(fighter.Weapon) && mayFire(c):
		fireHeldWeapon(c, fighter, arsenal)
	}
}

func mayFire(c *game.Command[Input]) bool {
	return !predatesRespawn(c) && c.Tick() >= game.Single[Match](c).StartTick
}

func fireHeldWeapon(c *game.Command[Input], fighter *Fighter, arsenal *Arsenal) {
	weapon := fighter.Weapon
	if s, onServer := c.Server(); onServer && weapon != Gauntlet {
		game.Get[playerRecord](s, c.Player.Entity).tally.shots++
	}

	hasBeam := weapon == LightningGun || weapon == Gauntlet
	fighter.Beaming = hasBeam && !fighter.Dead
	if arsenal.Ammo[weapon] != Endless {
		arsenal.Ammo[weapon]--
	}
	if fire(c, weapon) {
		// A shot may spawn an entity, after which a pointer to a component cannot be trusted.
		game.Get[Arsenal](c, c.Self).ReadyTick = c.Tick() + c.Ticks(weapons[weapon].refire)
	}
}

// trading reports whether a dead player's command still fires, because the player made it before hearing of the death.
// That lets two players kill each other.
func trading(c *game.Command[Input]) bool {
	if !game.Single[Match](c).Trades {
		return false
	}
	deathTick := game.Get[Vitals](c, c.Self).RespawnTick - c.Ticks(longestDeath)
	return c.Unheard(deathTick)
}

// predatesRespawn reports whether a living player made this command before hearing of the respawn. Its Fire was a
// request to respawn, and must not shoot.
func predatesRespawn(c *game.Command[Input]) bool {
	if game.Get[Fighter](c, c.Self).Dead {
		return false
	}
	heardTick := c.Tick() - c.Ticks(c.RoundTrip())
	return heardTick < game.Get[Vitals](c, c.Self).RespawnTick
}
