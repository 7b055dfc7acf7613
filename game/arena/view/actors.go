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
	runSpeed = 320
	// strideUnits is the ground covered by two steps.
	strideUnits = 190
	humPeriod   = 70 * time.Millisecond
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
		pose, shown := v.Pose(e)
		if !shown {
			continue
		}
		fighter := seen(v, e, present)
		a := v.actors[v.ID(e)]
		if a == nil {
			a = &actor{Fighter: fighter}
			v.actors[v.ID(e)] = a
		}
		died := fighter.Dead && !a.Dead
		player, _ := v.Controller(e)
		connection := game.Get[components.Connection](v, player.Entity)
		a.Fighter = fighter
		a.entity = e
		a.player = player.ID
		a.pose = pose
		a.shown = true
		a.figure, _ = v.Figure(e)
		a.zones, a.hook = seen(v, e, game.Get[components.Zones](v, e)), seen(v, e, game.Get[arena.Hook](v, e))
		a.color = v.colorOf(player.ID)
		a.interrupted = connection != nil && connection.Interrupted
		if died {
			v.shatter(a)
		}
		v.animate(a)
	}
	for id, a := range v.actors {
		if !a.shown {
			delete(v.actors, id)
		}
	}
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

func (v *stage) animate(a *actor) {
	seconds := v.Elapsed.Seconds()
	speed := math.Hypot(a.pose.Velocity.X, a.pose.Velocity.Y)
	floor := v.Trace(physics.Sweep{
		From: a.pose.Origin, To: a.pose.Origin.Add(vec{Z: -36}), Box: physics.Box{Min: vec{X: -14, Y: -14}, Max: vec{X: 14, Y: 14}}, Layers: physics.LayerSolid,
	})
	pace := min(speed/runSpeed, 1)
	airborne := 0.0
	if floor.Fraction == 1 {
		pace = 0
		airborne = 1
	}
	v.ease(&a.pace, pace, 12)
	v.ease(&a.airborne, airborne, 12)
	before := a.stride
	a.stride += 2 * math.Pi * min(speed, 1.3*runSpeed) * seconds / strideUnits
	if stepped := int(before/math.Pi) != int(a.stride/math.Pi); stepped && pace > 0.6 && !a.Dead {
		v.playFrom(a, sounds().step, 0.5, 0)
	}

	spinSpeed := 1400 * min(2*v.left(a.fired, 300*time.Millisecond), 1)
	if a.Beaming {
		spinSpeed = 1400
		v.beam(a)
	}
	v.ease(&a.spinSpeed, spinSpeed, 8)
	a.spin += a.spinSpeed * seconds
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
		case a.entity == v.subject:
		case a.figure.Model != nil:
			v.drawFigure(f, a)
		case !a.Dead:
			v.drawRobot(f, a)
		}
		if a.Dead {
			continue
		}
		if flash := v.left(a.fired, 2*flashTime); flash > 0 {
			f.Light(v.muzzleOf(a), 200, looks[a.Weapon].color.Fade(flash*min(0.2+looks[a.Weapon].kick/10, 0.6)))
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
	const joints = 14
	color := render.RGB(0x6f9dff)
	f.Beam(from, to, 5, color.Fade(0.4))
	f.Beam(from, to, 1, white.Fade(0.8))
	_, right, up := physics.AnglesOf(to.Sub(from)).Axes()
	random := physics.NewRand(uint64(v.Time/(30*time.Millisecond)), 0)
	reach := min(from.Dist(to)/40, 8)
	for range 2 {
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
