package trust

import (
	"time"

	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/physics"
)

// An honest client's camera is at its eye, unless something that its prediction could not foresee has disturbed it.

// A correction reaches a player's screen within its round trip and this, which allows for lost snapshots and fading.
const settleAllowance = 300 * time.Millisecond

// disturbances are the last few of one player.
type disturbances struct {
	recent [8]disturbance
	count  int
}

// disturbance may put a prediction some units off at once, and further by a speed.
type disturbance struct {
	tick         int64
	units, speed float64
}

// mergeTicks is how close two disturbances must be to count as one, so that the ring outlasts any window.
func (j *Judge) mergeTicks() int64 {
	return j.world.Ticks(j.world.MaxRewind+settleAllowance) / int64(len(disturbances{}.recent)-2)
}

// disturb notes that a player's first entity has been moved or pushed by so much, or only changed. Either way it may now
// run otherwise than predicted.
func (j *Judge) disturb(p *player.Player, units, speed float64) {
	w := j.world
	at := w.Transform.Get(p.Predicted.First())
	if at == nil {
		return
	}
	speed += max(w.Def.Move.Speed, at.Velocity.Len())
	tick := min(p.LastCommand(), w.Tick())

	known := &j.records.Of(p).disturbances
	if last := &known.recent[known.count%len(known.recent)]; tick-last.tick < j.mergeTicks() {
		last.units += units
		last.speed = max(last.speed, speed)
		return
	}
	known.count++
	known.recent[known.count%len(known.recent)] = disturbance{tick, units, speed}
}

func (j *Judge) noteOverruled(e world.Entity) {
	p := j.roster.ByID(j.world.Controlled.Get(e).Player)
	if p != nil && p.Link != nil && p.Predicted.First() == e {
		j.disturb(p, 0, 0)
	}
}

// noticePush notes what has happened to a player's first entity since the command before its last.
func (j *Judge) noticePush(p *player.Player, neutral bool) {
	w := j.world
	self := p.Predicted.First()
	if !w.Alive(self) || !w.Transform.Has(self) {
		return
	}
	now := w.Transform.Get(self)
	switch left := p.Predicted.Controlled[0].Find(p.LastCommand() - 1); {
	case left == nil:
		j.disturb(p, 0, 0)
	case neutral || left.Origin != now.Origin || left.Velocity != now.Velocity:
		j.disturb(p, left.Origin.Dist(now.Origin), left.Velocity.Dist(now.Velocity))
	}
}

// Camera returns the camera of a client's running command. It is believed as far from the eye as the player's
// disturbances explain, or after a bump.
func (j *Judge) Camera(p *player.Player, run *predict.Run, eye physics.Vec3) (camera physics.Vec3, believed bool) {
	w := j.world
	camera = run.Command.Camera.Near(eye)
	if !run.Command.HasCamera || camera == eye {
		return eye, false
	}
	apartUnits := camera.Dist(eye)
	if apartUnits > command.CameraUnits {
		return camera, false
	}

	windowTicks := min(run.RoundTripTicks+w.Ticks(settleAllowance), w.Ticks(w.MaxRewind+settleAllowance))
	var explainedUnits float64
	for _, d := range j.records.Of(p).disturbances.recent {
		if age := run.Command.Number - d.tick; age <= windowTicks+j.mergeTicks() {
			explainedUnits += d.units + float64(d.speed*float64(age)*(1/float64(w.TickRate)))
		}
	}
	q := j.space.Ask(p.Predicted.First(), run.Command.Number)
	return camera, apartUnits <= explainedUnits || j.mayHaveBumped(&q, windowTicks)
}
