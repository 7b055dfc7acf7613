// Package arena is the rules of the sample game: a fast arena shooter with eight weapons, a grapple, pickups, three
// modes and bots. It uses the engine's public API only, and package view draws it.
//
// A player's own entity has a [Score] and a components.Group, which is the [Team]. Unless it is spectating, the
// player controls one body, which lasts through deaths and has a [Fighter], [Vitals], an [Arsenal], a [Hook] and the
// same group. The [Match] is a singleton.
package arena

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

//go:embed maps/*.map
var embedded embed.FS

// Input is what a player holds.
type Input struct {
	Forward, Right float64        `net:"range=-1:1,bits=4,subtick"`
	Aim            physics.Angles `net:"aim"`
	// Fire also respawns the dead. The hook stays out for as long as Grapple is held.
	Fire    netsync.Button
	Jump    netsync.Button `net:"subtick"`
	Grapple netsync.Button
	Crouch  bool
	// Weapon asks for a change, and NoWeapon for none. A host holds it until Arsenal.Next shows it.
	Weapon Weapon `net:"range=0:8"`
}

// New returns the game. Its settings belong to the value returned, so servers that differ need one each.
func New() *game.Game[Input] { return newGame(defaultSettings()) }

// NewWithCountdown is New as people play it: the countdown setting starts at 3 s, and not at none.
func NewWithCountdown() *game.Game[Input] {
	chosen := defaultSettings()
	chosen.countdown = 3 * time.Second
	return newGame(chosen)
}

func newGame(chosen settings) *game.Game[Input] {
	g := game.New[Input]("arena")
	g.Maps, _ = fs.Sub(embedded, "maps") // fails only on a malformed name
	g.DefaultMap = "foundry"
	g.LineOfSight = true
	g.ViewDistance = 4096
	g.ShootFromCamera = true
	g.ItemClasses = append(slices.Collect(maps.Keys(itemClasses)), crateClass)
	defineWire(g)
	g.AddModel(trooper())

	r := &referee{settings: chosen, ownMaps: g.MapNames()}
	g.Settings = r.settings.list(r.ownMaps)
	g.OnLevel = r.startMatch
	g.OnJoin = func(s *game.Server, p game.Player) {
		join(s, p)
		if game.Get[components.Connection](s, p.Entity).Bot {
			goalsOf(s.World) // this maps the level now, rather than in the middle of a tick
		}
	}
	g.NewBot = func() func(*game.Senses) Input {
		b := &bot{settings: &r.settings, fleeBelow: fleeHealth}
		return b.think
	}

	g.Command.Add("Knockback", takeShoves)
	g.Command.Add("Grapple", grapple)
	g.Command.Add("Move", move, ecs.After("Grapple").Because("the hook's pull is part of the move"))
	g.Command.Add("Pickups", pickUp, ecs.After("Move").Because("items are touched where the move ends"))
	g.Command.Add("Weapons", useWeapons, ecs.Shifts())
	g.Command.Add("Posture", animate, ecs.After("Weapons").Because("it shows the move and the shot"))

	g.Server.Add("Explode", explode, ecs.After(systems.MissileThink).Because("it reads the impacts"))
	g.Server.Add("ApplyDamage", applyDamage,
		ecs.After("Explode").Because("all of a tick's damage lands together, with nothing shifted"))
	g.Server.Add("Respawn", respawnDue, ecs.After("ApplyDamage").Because("damage to one life never reaches the next"))
	g.Server.Add("ReturnCrates", returnCrates)
	g.Server.Add("Referee", r.judge, ecs.After("ApplyDamage").Because("it reads the scores"))
	return g
}

// BetweenMatches reports whether it is the intermission, for serve.Config.
func BetweenMatches(s *game.Server) bool { return game.Single[Match](s).Over() }

// Frags counts the deaths since the server started, for lab.Config.
func Frags(s *game.Server) int64 { return game.Local[damageLedger](s).frags }

// defineWire registers the components, events and requests. The commonest come first, as those get the shortest codes.
func defineWire(g *game.Game[Input]) {
	game.Replicate[Fighter](g)
	game.Replicate[Arsenal](g)
	game.Replicate[Vitals](g)
	game.Replicate[Hook](g)
	game.Replicate[shoves](g)
	game.Replicate[Projectile](g)
	game.Replicate[Item](g)
	game.Replicate[Score](g)
	game.ReplicateSingle[Match](g)
	game.Register[playerRecord](g)
	game.Register[crate](g)

	game.DefineEvent[Fired](g, game.AtViewTime)
	game.DefineEvent[Hit](g, game.OnArrival)
	game.DefineEvent[Moved](g, game.AtViewTime)
	game.DefineEvent[Hurt](g, game.OnArrival)
	game.DefineEvent[Exploded](g, game.OnArrival)
	game.DefineEvent[PickedUp](g, game.AtViewTime)
	game.DefineEvent[Killed](g, game.OnArrival)
	game.DefineEvent[Teleported](g, game.AtViewTime)
	game.DefineEvent[Respawned](g, game.OnArrival)
	game.DefineEvent[Said](g, game.Reliably)

	game.DefineRequest(g, say)
	game.DefineRequest(g, chooseSide)
}
