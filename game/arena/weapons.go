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
	// An instant-hit weapon has a reach, and a missile a speed and a life.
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
	NoWeapon:        {name: "nothing"},
	Gauntlet:        {name: "gauntlet", points: 50, refire: 400 * time.Millisecond, reachUnits: 54, rank: 1},
	MachineGun:      {name: "machine gun", points: 7, refire: 100 * time.Millisecond, reachUnits: farUnits, rounds: 100, boxRounds: 50, rank: 3},
	Shotgun:         {name: "shotgun", points: 10, refire: time.Second, reachUnits: farUnits, rounds: 10, boxRounds: 10, rank: 4},
	GrenadeLauncher: {name: "grenade launcher", points: 100, refire: 800 * time.Millisecond, speed: 700, lifeSeconds: 2.5, splashPoints: 100, splashUnits: 150, rounds: 10, boxRounds: 5, rank: 2},
	RocketLauncher:  {name: "rocket launcher", points: 100, refire: 800 * time.Millisecond, speed: 900, lifeSeconds: 15, splashPoints: 100, splashUnits: 120, rounds: 10, boxRounds: 5, rank: 8},
	LightningGun:    {name: "lightning gun", points: 8, refire: 50 * time.Millisecond, reachUnits: 768, rounds: 100, boxRounds: 60, rank: 7},
	Railgun:         {name: "railgun", points: 100, refire: 1500 * time.Millisecond, reachUnits: farUnits, rounds: 10, boxRounds: 10, rank: 6},
	PlasmaGun:       {name: "plasma gun", points: 20, refire: 100 * time.Millisecond, speed: 2000, lifeSeconds: 10, splashPoints: 15, splashUnits: 20, rounds: 50, boxRounds: 30, rank: 5},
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
	if fighter.Dead && !trading(c) || game.Single[Match](c).Over() {
		fighter.Beaming = false
		return
	}
	if arsenal.CanFire(c.Input.Weapon) {
		arsenal.Next = c.Input.Weapon
	} else if !arsenal.CanFire(arsenal.Next) {
		arsenal.Next = arsenal.best()
	}
	fighter.Beaming = fighter.Beaming && c.Input.Fire.Down()
	if c.Tick() < arsenal.ReadyTick {
		return
	}
	weapon := fighter.Weapon
	fighter.Beaming = false
	switch {
	case arsenal.Lowering:
		fighter.Weapon, arsenal.Lowering, arsenal.ReadyTick = arsenal.Next, false, c.Tick()+c.Ticks(raiseTime)
	case arsenal.Next != weapon:
		arsenal.Lowering, arsenal.ReadyTick = true, c.Tick()+c.Ticks(lowerTime)
	case c.Input.Fire.Down() && arsenal.CanFire(weapon) && !unborn(c) && c.Tick() >= game.Single[Match](c).StartTick:
		if s, onServer := c.Server(); onServer && weapon != Gauntlet {
			game.Get[manners](s, c.Player.Entity).tally.shots++
		}
		fighter.Beaming = !fighter.Dead && (weapon == LightningGun || weapon == Gauntlet)
		if arsenal.Ammo[weapon] != Endless {
			arsenal.Ammo[weapon]--
		}
		if fire(c, weapon) {
			game.Get[Arsenal](c, c.Self).ReadyTick = c.Tick() + c.Ticks(weapons[weapon].refire)
		}
	}
}

// trading reports whether a dead player's command still fires: it was made in a picture in which the player lived.
func trading(c *game.Command[Input]) bool {
	return game.Single[Match](c).Trades && c.Unheard(game.Get[Vitals](c, c.Self).RespawnTick-c.Ticks(longestDeath))
}

// unborn reports whether a command was made before its player had heard of this life. Its Fire only asked for that.
func unborn(c *game.Command[Input]) bool {
	return !game.Get[Fighter](c, c.Self).Dead && c.Tick()-c.Ticks(c.RoundTrip()) < game.Get[Vitals](c, c.Self).RespawnTick
}
