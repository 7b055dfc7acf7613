// Package tactical is a shooter for two teams of five, played in rounds with one life each. It has no netcode of its
// own: prediction, rewinds, hiding enemies and the kill-cam all come from the engine.
package tactical

import (
	"embed"
	"sync"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

//go:generate go run ../../game/arena/internal/sculpt trooper.glb
//go:embed trooper.glb
var art embed.FS

type (
	vec     = physics.Vec3
	command = game.Command[Input]
)

// Input is what a player holds.
type Input struct {
	Forward, Right, Up, Lean float64        `net:"range=-1:1,step=1"`
	Aim                      physics.Angles `net:"aim"`
	Fire, Use, Frag, Smoke   netsync.Button
}

// Soldier is on a living body.
type Soldier struct {
	Health    int32   `net:"group,copy,range=0:100"`
	Lean      float64 `net:"owner,range=-1:1"`
	ReadyTick int64   `net:"owner"`
}

// Kit is on a player's entity, and is no one else's business.
type Kit struct {
	_       struct{} `net:"owner"`
	Money   int32
	Carried [itemCount]bool
	// Watched is the team-mate that a dead player looks from, and Round the last one that it had a body in.
	Watched components.ID `net:"copy"`
	Round   int32         `net:"copy"`
}

// Round is the state of the match. Teams are the groups 1 and 2.
type Round struct {
	Number int32
	// Buying lasts until LiveTick and fighting until EndTick. NextTick is zero until the round is decided.
	LiveTick, EndTick, NextTick int64
	Winner                      uint16 // zero for a draw
	Score                       [2]int32
}

// Fired is a bullet, for those who see its shooter.
type Fired struct{ From, To physics.Vec3 }

// Blast is a grenade going off.
type Blast struct{ At physics.Vec3 }

// Killed names two players.
type Killed struct {
	Killer, Victim components.ID
	Headshot       bool
}

const trooperID components.ModelID = 1

// New returns the game.
func New() *game.Game[Input] {
	g := game.New[Input]("tactical")
	game.Replicate[Soldier](g)
	game.Replicate[Kit](g)
	game.Replicate[Grenade](g)
	game.Replicate[Smoke](g)
	game.ReplicateSingle[Round](g)
	game.DefineEvent[Fired](g, game.AtViewTime)
	game.DefineEvent[Blast](g, game.AtViewTime)
	game.DefineEvent[Killed](g, game.Reliably)
	game.DefineEvent[Bought](g, game.OnArrival)
	game.DefineEvent[Refused](g, game.OnArrival)
	game.DefineRequest(g, buy)
	g.AddModel(trooper())

	g.Collision = level()
	g.Movement.Speed = 240
	g.LineOfSight = true
	g.ShootFromCamera = true
	g.ReplayLength = 3 * time.Second
	g.ThroughWalls = func(s *game.Server, viewer game.Player, e game.Entity) bool {
		return Team(s, e) == Team(s, viewer.Entity)
	}
	g.OnLevel = startRound
	g.OnJoin = join
	g.Idle = watchNext
	g.NewBot = newBot

	g.Command.Add("Move", move)
	g.Command.Add("Shoot", shoot)
	g.Command.Add("Throw", throw)
	g.Command.Add("OpenDoor", openDoor)
	g.Server.Add("Grenades", grenades)
	g.Server.Add("Spectate", spectate)
	g.Server.Add("Referee", referee)
	return g
}

// Team returns that of a player's entity or a body, or zero.
func Team(w game.Scope, e game.Entity) uint16 {
	if group := game.Get[components.Group](w, e); group != nil {
		return group.Number
	}
	return 0
}

var trooper = sync.OnceValue(func() *model.Model {
	gait := func(name, still string, speed float64) model.Gait {
		return model.Gait{
			Name: name, Still: still, UnitsPerSecond: speed,
			Forward: name + " forward", Back: name + " back", Left: name + " left", Right: name + " right",
		}
	}
	m, err := model.Open(art, "trooper.glb", model.Config{
		Offset: vec{Z: -24},
		Gaits:  []model.Gait{gait("run", "idle", 300), gait("creep", "squat", 75)},
		Once:   []string{"kick", "die"},
		Upper:  "chest",
		Aim:    map[string]float64{"spine": 0.15, "chest": 0.25, "head": 0.35, "arm.L": 0.6, "arm.R": 0.6},
		Lean:   map[string]float64{"spine": 1},
		Zones:  map[string]string{"head": "head"},
	})
	if err != nil {
		panic(err) // the file is built in
	}
	return m
})

// A full lean moves the eye and bends the spine this far, in a fifth of a second.
const leanUnits, leanDegrees, leansPerSecond = 12, 35, 5

func move(c *command) {
	in := c.Input
	if buying(c.World) {
		in.Forward, in.Right = 0, 0
	}
	c.Walk(physics.MoveInput{Forward: in.Forward, Right: in.Right, Up: in.Up, Aim: in.Aim})
	play := model.Play{Clip: "run", Fade: 130 * time.Millisecond}
	if game.Get[components.Walker](c, c.Self).Crouched {
		play.Clip = "creep"
	}
	c.Animate(c.Self, play)

	soldier := game.Get[Soldier](c, c.Self)
	eye := game.Get[components.Eye](c, c.Self)
	step := float64(leansPerSecond * c.TickSeconds())
	soldier.Lean += min(max(in.Lean-soldier.Lean, -step), step)
	// The eye stays inside the body's box, so it cannot lean through a wall.
	aside := vec{Y: -leanUnits}.Scale(soldier.Lean).RotateZ(in.Aim.Yaw)
	eye.Offset.X, eye.Offset.Y = aside.X, aside.Y
	game.Get[components.Animation](c, c.Self).Aim.Roll = soldier.Lean * leanDegrees
}
