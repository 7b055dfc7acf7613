// Package outdoorgame is a game for soaks, which keeps every outdoor feature of the engine busy. On a small patch of
// terrain, players and NPCs shoot bullets at each other, and drive cars with trailers through hinged gates.
package outdoorgame

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/outdoors"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

type (
	vec     = physics.Vec3
	command = game.Command[Input]
)

const (
	metre = maps.UnitsPerMetre
	// Everything starts within yardUnits of the middle, and is replaced if it strays beyond strayUnits.
	yardUnits  = 35 * metre
	strayUnits = 90 * metre
)

// Input is a player's.
type Input struct {
	Move           physics.Vec2   `net:"range=-1:1,step=1"`
	Aim            physics.Angles `net:"aim"`
	Jump           bool
	Fire, Lob, Use netsync.Button
}

// Tally counts what has happened on the server, so that a soak can tell that each feature was at work.
type Tally struct {
	Bullets, BulletHits, Grenades  int
	Deaths, NPCDeaths, NPCArrivals int
	Drivers, Passengers, RunOver   int
	// DrivenMetres is how far cars have gone with a driver.
	DrivenMetres float64
	BrokenJoints int
}

// New returns the game, which counts into tally.
func New(tally *Tally) (*game.Game[Input], error) {
	level, err := outdoors.Make(outdoors.Config{Seed: 3, Metres: 240, Trees: 80, Houses: 4})
	if err != nil {
		return nil, err
	}
	g := game.New[Input]("outdoorgame")
	g.Level = level
	g.Movement.StickHeight = g.Movement.StepHeight / 2
	g.ViewDistance = 70 * metre
	g.LineOfSight = true
	g.AddVehicle(carWheels)
	g.AddVehicle(trailerWheels)
	game.Replicate[Fighter](g)
	game.Register[npc](g)
	game.Register[rig](g)

	r := rules{tally}
	g.OnLevel = r.startLevel
	g.OnJoin = spawnPlayer
	g.OnLeave = func(s *game.Server, p game.Player) {
		if body, alive := s.Self(p); alive {
			getOut(s, body)
		}
	}
	g.OnContact = r.runOver
	g.NewBot = newBot

	g.Command.Add("Move", move)
	g.Command.Add("Shoot", r.shoot)
	g.Command.Add("GetInOrOut", r.getInOrOut)
	g.Server.Add("Wound", r.wound)
	g.Server.Add("MoveNPCs", r.moveNPCs)
	g.Server.Add("ReplaceFighters", r.replaceFighters)
	g.Server.Add("ReplaceRigs", r.replaceRigs)
	return g, nil
}

// rules holds the systems that count.
type rules struct{ tally *Tally }

func (r rules) startLevel(s *game.Server) {
	for p := range s.Players() {
		spawnPlayer(s, p)
	}
	for range npcCount {
		spawnNPC(s)
	}
	for range carCount {
		spawnCar(s)
		spawnGate(s)
	}
}

// inYard returns a random place where a walker can stand.
func inYard(s *game.Server) vec {
	for {
		near := vec{X: s.Rand().Range(-yardUnits, yardUnits), Y: s.Rand().Range(-yardUnits, yardUnits)}
		near, _, _ = s.Map().Terrain.Ground.Ground(near)
		if at, found := s.NearestWalkable(near); found {
			return at
		}
	}
}

func hasStrayed(s *game.Server, e game.Entity) bool {
	pose, _ := s.Pose(e)
	return max(pose.Origin.X, -pose.Origin.X, pose.Origin.Y, -pose.Origin.Y) > strayUnits
}

// must is for a call that fails only if this game has a mistake in it. The soak reports the panic.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func randomTick(s *game.Server, within time.Duration) int64 {
	return s.Tick() + int64(s.Rand().IntN(int(s.Ticks(within))))
}
