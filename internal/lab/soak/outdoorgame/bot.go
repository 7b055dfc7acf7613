package outdoorgame

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// bot shoots at the nearest fighter all the time. It keeps to one plan for a few seconds.
type bot struct {
	planSeconds float64
	wantsCar    bool
	reverses    bool
	steer       float64
}

func newBot() func(*game.Senses) Input { return new(bot).think }

func (b *bot) think(senses *game.Senses) Input {
	random := &senses.Rand
	b.planSeconds -= senses.Seconds
	if b.planSeconds < 0 {
		*b = bot{planSeconds: random.Range(1, 6), wantsCar: random.IntN(4) > 0, reverses: random.IntN(4) == 0, steer: float64(random.IntN(3) - 1)}
	}

	input := Input{Move: physics.Vec2{Y: 1}, Jump: random.IntN(40) == 0, Lob: netsync.Hold(random.IntN(20) == 0)}
	if target, found := nearest[Fighter](senses.World, senses.Self, senses.Eye); found {
		input.Aim = physics.AnglesOf(target.Sub(senses.Eye))
		input.Fire = netsync.Hold(true)
	}
	tapUse := netsync.Hold(random.IntN(4) == 0)

	if game.Get[components.Attached](senses, senses.Self) != nil {
		input.Move.X = b.steer
		if b.reverses {
			input.Move.Y = -1
		}
		if !b.wantsCar {
			input.Use = tapUse
		}
	} else if car, found := nearest[components.Vehicle](senses.World, senses.Self, senses.Eye); found && b.wantsCar {
		input.Aim = physics.AnglesOf(car.Sub(senses.Eye))
		input.Use = tapUse
	}
	return input
}
