package view

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	runSpeed = 320 // units a second
	// strideUnits is the ground covered by two steps.
	strideUnits = 190
	// A body with no floor within groundProbeUnits of its origin is in the air.
	groundProbeUnits = 36
	// Footsteps are heard above this share of runSpeed.
	audiblePace = 0.6
	// Barrels spin at up to spinDegreesPerSecond, and run down over spinDownTime after a shot.
	spinDegreesPerSecond = 1400
	spinDownTime         = 300 * time.Millisecond
	// A beam's sound and sparks repeat once in humPeriod.
	humPeriod = 70 * time.Millisecond
	// A body flashes white for struckFlashTime when it is hit.
	struckFlashTime = 120 * time.Millisecond
)

// actor is a body as this frame shows it, and its animation.
type actor struct {
	arena.Fighter
	entity      game.Entity
	player      components.ID
	pose        components.Pose
	figure      model.Figure
	zones       components.Zones // in place of a figure, in old demos
	hook        arena.Hook
	color       render.Color
	interrupted bool
	beamEnd     vec

	shown bool
	// stride is the phase of the legs in radians, and pace and airborne are from 0 to 1.
	stride, pace, airborne        float64
	spin, spinSpeed               float64
	fired, landed, struck, hummed moment
}

func (v *stage) updateActors() {
	for _, a := range v.actors {
		a.shown = false
	}
	for e, present := range game.Each[arena.Fighter](v) {
		if pose, shown := v.Pose(e); shown {
			v.updateActor(e, &pose, seen(v, e, present))
		}
	}
	for id, a := range v.actors {
		if !a.shown {
			delete(v.actors, id)
		}
	}
}

func (v *stage) updateActor(e game.Entity, pose *components.Pose, fighter arena.Fighter) {
	a := v.actors[v.ID(e)]
	if a == nil {
		a = &actor{Fighter: fighter}
		v.actors[v.ID(e)] = a
	}
	died := fighter.Dead && !a.Dead

	a.Fighter = fighter
	a.entity = e
	a.pose = *pose
	a.shown = true
	a.figure, _ = v.Figure(e)
	a.zones = seen(v, e, game.Get[components.Zones](v, e))
	a.hook = seen(v, e, game.Get[arena.Hook](v, e))

	player, _ := v.Controller(e)
	connection := game.Get[components.Connection](v, player.Entity)
	a.player = player.ID
	a.color = v.colorOf(player.ID)
	a.interrupted = connection != nil && connection.Interrupted

	if died {
		v.shatter(a)
	}
	v.animateStride(a)
	v.animateWeapon(a)
}

// seen returns a component as it agrees with the drawn pose: predicted for one's own body, and from the view time
// for the others.
func seen[T any](v *stage, e game.Entity, present *T) T {
	if e == v.Self() && present != nil {
		return *present
	}
	value, _ := game.Seen[T](v, e)
	return value
}

// animateStride follows a body's steps, for their sound and for the bob of the weapon.
func (v *stage) animateStride(a *actor) {
	speed := math.Hypot(a.pose.Velocity.X, a.pose.Velocity.Y)
	pace := min(speed/runSpeed, 1)
	airborne := 0.0
	if v.inAir(a) {
		pace = 0
		airborne = 1
	}
	v.ease(&a.pace, pace, 12)
	v.ease(&a.airborne, airborne, 12)

	before := a.stride
	a.stride += 2 * math.Pi * min(speed, 1.3*runSpeed) * v.Elapsed.Seconds() / strideUnits
	stepped := int(before/math.Pi) != int(a.stride/math.Pi)
	if stepped && pace > audiblePace && !a.Dead {
		v.playFrom(a, sounds().step, 0.5, 0)
	}
}

// inAir looks for the floor itself, as a client is not sent another player's Walker.
func (v *stage) inAir(a *actor) bool {
	floor := v.Trace(physics.Sweep{
		From:   a.pose.Origin,
		To:     a.pose.Origin.Add(vec{Z: -groundProbeUnits}),
		Box:    physics.Box{Min: vec{X: -14, Y: -14}, Max: vec{X: 14, Y: 14}},
		Layers: physics.LayerSolid,
	})
	return floor.Fraction == 1
}

func (v *stage) animateWeapon(a *actor) {
	spinSpeed := spinDegreesPerSecond * min(2*v.left(a.fired, spinDownTime), 1)
	if a.Beaming {
		spinSpeed = spinDegreesPerSecond
		v.beam(a)
	}
	v.ease(&a.spinSpeed, spinSpeed, 8)
	a.spin += a.spinSpeed * v.Elapsed.Seconds()
}

// beam follows the aim of this very frame, so that one's own stays on the crosshair.
func (v *stage) beam(a *actor) {
	ray := physics.Ray{From: v.Eye(a.entity), Dir: v.aimOf(a).Forward(), Length: a.Weapon.Reach()}
	hit, met := v.Cast(game.Cast{Ray: ray, Filter: func(e game.Entity) bool { return e != a.entity }})
	a.beamEnd = hit.Point

	if v.left(a.hummed, humPeriod) > 0 {
		return
	}
	a.hummed = v.now()
	if a.Weapon != arena.LightningGun {
		v.playFrom(a, sounds().saw, 0.6, 0)
		return
	}
	v.playFrom(a, sounds().weapons[arena.LightningGun], 0.7, 0)
	if met {
		v.sparks(hit.Point, hit.Normal, looks[a.Weapon].color, 5)
	}
	if met && hit.Entity.IsZero() {
		v.scorch(0, hit.Point, hit.Normal, 5)
	}
}

func (v *stage) aimOf(a *actor) physics.Angles {
	if a.entity == v.subject {
		return v.camera.Angles
	}
	return a.pose.Angles
}

// muzzleOf returns where an actor's shots are drawn from.
func (v *stage) muzzleOf(a *actor) vec {
	length := looks[a.Weapon].muzzle
	if a.entity == v.subject {
		return v.inView(v.hand.grip.Add(vec{X: length, Y: 0.7}))
	}
	grip, aim := a.grip()
	return grip.AddScaled(aim.Forward(), length)
}

func (v *stage) drawActors(f *render.Frame) {
	for _, a := range v.actors {
		switch {
		case a.entity == v.subject: // the camera is inside it
		case a.figure.Model != nil:
			v.drawFigure(f, a)
		case !a.Dead:
			v.drawRobot(f, a)
		}
		if a.Dead {
			continue
		}

		if flash := v.left(a.fired, 2*flashTime); flash > 0 {
			look := &looks[a.Weapon]
			brightness := min(0.2+look.kick/10, 0.6)
			f.Light(v.muzzleOf(a), 200, look.color.Fade(flash*brightness))
		}
		if a.Beaming && a.Weapon == arena.LightningGun {
			v.drawLightning(f, v.muzzleOf(a), a.beamEnd)
		}
		if a.hook.Phase != arena.HookStowed {
			v.drawRope(f, a)
		}
	}
}

func (v *stage) drawRope(f *render.Frame, a *actor) {
	from := a.pose.Origin.Add(vec{X: 8, Y: 12, Z: 6}.RotateZ(a.pose.Angles.Yaw))
	if a.entity == v.subject {
		from = v.inView(vec{X: 16, Y: 9, Z: -10})
	}
	tip := a.hook.Point
	along := tip.Sub(from).Normalize()
	f.Cylinder(from, tip, 0.4, steel)
	f.Beam(from, tip, 2, a.color.Fade(0.5))
	f.Cone(tip.AddScaled(along, -9), tip, 3.5, 0.5, steel)
	f.Billboard(render.SpriteGlow, tip.AddScaled(along, -9), 9, 0, a.color)
}

func (v *stage) drawLightning(f *render.Frame, from, to vec) {
	const (
		arcs          = 2
		joints        = 14
		flickerPeriod = 30 * time.Millisecond
	)
	color := render.RGB(0x6f9dff)
	f.Beam(from, to, 5, color.Fade(0.4))
	f.Beam(from, to, 1, white.Fade(0.8))

	// Arcs wander round the straight core, furthest in the middle.
	_, right, up := physics.AnglesOf(to.Sub(from)).Axes()
	random := physics.NewRand(uint64(v.Time/flickerPeriod), 0)
	reach := min(from.Dist(to)/40, 8)
	for range arcs {
		last := from
		for i := 1; i <= joints; i++ {
			along := float64(i) / joints
			wander := reach * math.Sin(math.Pi*along)
			next := from.Lerp(to, along).AddScaled(right, random.Range(-wander, wander)).AddScaled(up, random.Range(-wander, wander))
			f.Beam(last, next, 1, color)
			last = next
		}
	}

	f.Billboard(render.SpriteStar, to.Lerp(from, 0.01), 16, random.Range(0, 360), color.Mix(white, 0.3))
	f.Light(to.Lerp(from, 0.05), 180, color.Fade(0.4))
	f.Light(from, 160, color.Fade(0.18))
}
