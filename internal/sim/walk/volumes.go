package walk

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

const teleportExitSpeed = 400

// touchVolumes applies the map's hurt volumes, jump pads and teleporters to a walker that fills a box.
func touchVolumes(w *world.World, box physics.Box, transform *components.Transform, walker *components.Walker, step *Step) {
	level := w.Level.Map
	for i := range level.Hurts {
		if hurt := &level.Hurts[i]; hurt.Volume.Touches(box) {
			step.HurtPerSecond = max(step.HurtPerSecond, hurt.PerSecond)
		}
	}
	step.EnteredHurt = step.HurtPerSecond > 0 && !walker.InHurt
	walker.InHurt = step.HurtPerSecond > 0

	onPad := false
	for i := range level.Pads {
		if pad := &level.Pads[i]; pad.Volume.Touches(box) {
			transform.Velocity = pad.Launch(w.Def.Move.Gravity)
			leaveGround(walker)
			onPad = true
		}
	}
	step.Launched = onPad && !walker.OnPad
	walker.OnPad = onPad

	for i := range level.Teleporters {
		if gate := &level.Teleporters[i]; gate.Volume.Touches(box) {
			transform.Teleport(gate.Destination)
			transform.Angles = physics.Angles{Yaw: gate.Yaw}
			transform.Velocity = transform.Angles.Forward().Scale(teleportExitSpeed)
			leaveGround(walker)
			step.Teleported = true
			break
		}
	}
}

func leaveGround(walker *components.Walker) {
	walker.OnGround = false
	walker.Ground = 0
}
