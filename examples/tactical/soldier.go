package tactical

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// Soldier is on a living body. The tags say who is sent each field: the body's team, or only its own player.
type Soldier struct {
	Health int32 `net:"group,copy,range=0:100"`
	// Lean goes from -1, fully left, to 1, fully right.
	Lean float64 `net:"owner,range=-1:1"`
	// ReadyTick is when the gun can fire again.
	ReadyTick int64 `net:"owner"`
}

const (
	fullHealth        = 100
	runUnitsPerSecond = 240
	gaitFadeTime      = 130 * time.Millisecond

	// A full lean moves the eye by leanUnits and bends the spine by leanDegrees.
	leanUnits      = 12
	leanDegrees    = 35
	leansPerSecond = 5
)

// spawnSoldier gives a player its body for this round.
func spawnSoldier(s *game.Server, p game.Player) {
	team := Team(s, p.Entity)
	_, living := countTeams(s)

	body := s.SpawnWalker(spawnPoint(team, living[team]))
	game.Get[components.Transform](s, body).Angles.Yaw = SpawnYaw(team)
	game.Set(s, body, Soldier{Health: fullHealth})
	game.Set(s, body, components.Group{Number: team})
	game.Set(s, body, components.Animation{Model: trooperID})

	game.Get[Kit](s, p.Entity).Round = game.Single[Round](s).Number
	s.Control(p, body)
}

// spawnPoint lines a team up in rows at its base. number counts the team's soldiers from zero.
func spawnPoint(team uint16, number int) vec {
	const (
		rows, columns  = 4, 5
		backRowUnits   = 1040 // from the middle of the yard
		rowGapUnits    = 60
		columnGapUnits = 80
	)
	row := number / columns % rows
	column := number % columns
	return vec{
		X: baseSide(team) * float64(backRowUnits-rowGapUnits*row),
		Y: float64(column-columns/2) * columnGapUnits,
		Z: FeetUnits + 1, // just clear of the floor
	}
}

func move(c *command) {
	walk(c)
	animateLegs(c)
	lean(c)
}

func walk(c *command) {
	wish := physics.MoveInput{Up: c.Input.Up, Aim: c.Input.Aim}
	if !buying(c.World) { // everyone stays at the base while the shop is open
		wish.Forward = c.Input.Forward
		wish.Right = c.Input.Right
	}
	c.Walk(wish)
}

func animateLegs(c *command) {
	clip := "run"
	if game.Get[components.Walker](c, c.Self).Crouched {
		clip = "creep"
	}
	c.Animate(c.Self, model.Play{Clip: clip, Fade: gaitFadeTime})
}

// lean moves the eye sideways, and bends the model with it, so that a head that looks round a corner can be shot.
func lean(c *command) {
	soldier := game.Get[Soldier](c, c.Self)

	// float64(...) stops the compiler from fusing a multiplication with the addition that follows. Only some CPUs do
	// that, and prediction needs the same bits on all of them.
	maxStep := float64(leansPerSecond * c.TickSeconds())
	soldier.Lean += min(max(c.Input.Lean-soldier.Lean, -maxStep), maxStep)

	// The eye stays inside the body's box, so it cannot lean through a wall.
	aside := vec{Y: -leanUnits}.Scale(soldier.Lean).RotateZ(c.Input.Aim.Yaw)
	eye := game.Get[components.Eye](c, c.Self)
	eye.Offset.X, eye.Offset.Y = aside.X, aside.Y

	game.Get[components.Animation](c, c.Self).Aim.Roll = soldier.Lean * leanDegrees
}
