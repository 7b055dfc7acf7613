package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// bot keeps ahead of the storm, loots the houses near it, and fights whoever it sees. It does not drive.
type bot struct {
	follower game.Follower
	lookout  lookout
	goal     vec
	// It keeps its goal until goalTick, and its error of aim and its sidestep until fightTick.
	goalTick, fightTick int64
	aimError            physics.Angles
	sidestep            float64
	firing              bool
	health              int32
}

const (
	botSightUnits   = 90 * Metre
	botLootUnits    = 60 * Metre
	botErrorDegrees = 2.2
)

func newBot() func(*game.Senses) Input {
	return new(bot).think
}

func (b *bot) think(s *game.Senses) Input {
	soldier := game.Get[Soldier](s, s.Self)
	if soldier == nil {
		*b = bot{}
		return Input{}
	}
	if b.goalTick == 0 { // just landed. A long path takes a millisecond, so all do not set off at once.
		b.goal = s.Eye
		b.goalTick = s.Tick() + int64(s.Rand.IntN(int(s.Ticks(4*time.Second))))
	}
	justShot := soldier.Health < b.health
	b.health = soldier.Health

	inStorm := !game.Single[Storm](s).SafeAt(s.Tick()).Holds(s.Eye)
	if enemy, seen := b.lookout.enemy(s.World, &s.Rand, s.Self, s.Eye, botSightUnits); seen && !inStorm {
		input := b.fight(s, enemy)
		input.Build = netsync.Hold(justShot && soldier.Health < FullHealth/3 && s.Rand.IntN(2) == 0)
		return input
	}
	return b.travel(s)
}

func (b *bot) fight(s *game.Senses, enemy components.Pose) Input {
	if s.Tick() >= b.fightTick {
		b.fightTick = s.Tick() + int64(s.Rand.Range(0.5, 1.5)*float64(s.Ticks(400*time.Millisecond)))
		b.aimError = physics.Angles{Pitch: s.Rand.Range(-botErrorDegrees, botErrorDegrees), Yaw: s.Rand.Range(-botErrorDegrees, botErrorDegrees)}
		b.sidestep = float64(s.Rand.IntN(3) - 1)
		b.firing = s.Rand.IntN(2) == 0
	}

	// Like a player, it aims with a camera that is off to one side.
	aim := physics.AnglesOf(enemy.Origin.Sub(s.Eye))
	aim = physics.AnglesOf(enemy.Origin.Sub(s.BoomCamera(s.Eye, aim, WalkingBoom)))
	aim.Pitch += b.aimError.Pitch
	aim.Yaw += b.aimError.Yaw
	return Input{Right: b.sidestep, Aim: aim, Fire: netsync.Hold(b.firing)}
}

func (b *bot) travel(s *game.Senses) Input {
	if s.Tick() >= b.goalTick {
		b.goal = chooseGoal(s)
		b.goalTick = s.Tick() + int64(s.Rand.Range(0.5, 1.5)*float64(s.Ticks(20*time.Second)))
	}
	steering := b.follower.Towards(s, s.Self, b.goal)
	input := Input{Aim: physics.Angles{Yaw: physics.AnglesOf(steering.Push).Yaw}}
	if steering.Progress == game.Moving {
		input.Forward = 1
		input.Up = steering.Input(input.Aim).Up
		return input
	}

	// It has arrived, or cannot. It takes what lies there, and soon moves on.
	b.goalTick = min(b.goalTick, s.Tick()+s.Ticks(4*time.Second))
	pose, _ := s.Pose(s.Self)
	_, hasLoot := LootInReach(s.World, s.Self)
	_, seated := JeepOf(s.World, s.Self)
	return Input{Aim: physics.Angles{Yaw: pose.Angles.Yaw}, Use: netsync.Hold(hasLoot || seated)}
}

func chooseGoal(s *game.Senses) vec {
	const strideUnits = 200 * Metre // a nearer goal is quicker to find a path to
	storm := game.Single[Storm](s)
	closesSoon := s.Tick()+s.Ticks(20*time.Second) > storm.StartTick
	if closesSoon && !storm.To.Holds(s.Eye) {
		inwards := storm.To.Centre.Sub(s.Eye)
		return dryPoint(&s.Rand, s.Eye.AddScaled(inwards.Normalize(), min(inwards.Len(), strideUnits)), min(storm.To.Radius, 40*Metre))
	}

	if loot, found := nearestLoot(s.World, s.Self, botLootUnits); found {
		if pose, _ := s.Pose(loot); !closesSoon || storm.To.Holds(pose.Origin) {
			return pose.Origin
		}
	}
	if village := NearestVillage(s.Eye); !closesSoon {
		return dryPoint(&s.Rand, village, 2*villageRadius)
	}
	return dryPoint(&s.Rand, s.Eye.Lerp(storm.To.Centre, 0.3), min(storm.To.Radius/3, strideUnits/4))
}
