package view

import (
	"iter"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// happened visits this frame's events of a type with their keys, and takes back those that were withdrawn.
func happened[T any](v *stage) iter.Seq2[uint64, T] {
	return func(yield func(uint64, T) bool) {
		for event := range game.Events[T](v) {
			if event.Withdrawn {
				v.withdraw(event.Key)
			} else if !yield(event.Key, event.Value) {
				return
			}
		}
	}
}

func (v *stage) withdraw(key uint64) {
	v.effects = slices.DeleteFunc(v.effects, func(e effect) bool { return e.key == key })
	v.marks = slices.DeleteFunc(v.marks, func(m mark) bool { return m.key == key })
	for _, played := range v.voices {
		if played.key == key {
			v.Sound.Stop(played.voice)
		}
	}
	if v.feedback.pickup.key == key {
		v.feedback.pickup = notice{}
	}
}

func (v *stage) takeEvents() {
	for key, fired := range happened[arena.Fired](v) {
		v.onFired(key, fired)
	}
	for key, moved := range happened[arena.Moved](v) {
		v.onMoved(key, moved)
	}
	for key, exploded := range happened[arena.Exploded](v) {
		v.onExploded(key, exploded)
	}
	for key, picked := range happened[arena.PickedUp](v) {
		v.onPickedUp(key, picked)
	}
	for key, trip := range happened[arena.Teleported](v) {
		v.onWarp(key, trip.From, violet)
		v.onWarp(key, trip.To, violet)
	}
	for key, life := range happened[arena.Respawned](v) {
		v.onWarp(key, life.At, azure)
	}
	for _, hit := range happened[arena.Hit](v) {
		v.onHit(hit)
	}
	for _, hurt := range happened[arena.Hurt](v) {
		v.onHurt(hurt)
	}
	for _, killed := range happened[arena.Killed](v) {
		v.onKilled(killed)
	}
	for _, said := range happened[arena.Said](v) {
		v.onSaid(said)
	}

	over := game.Single[arena.Match](v).Over()
	if over && !v.over {
		v.play(sounds().finish, 0.8, 0)
	}
	v.over = over
}

func (v *stage) onMoved(key uint64, moved arena.Moved) {
	a := v.actors[moved.Body]
	if a == nil {
		return
	}
	v.playFrom(a, sounds().motions[moved.Motion], 0.7, key)
	if moved.Motion == arena.Landed || moved.Motion == arena.LandedHard {
		a.landed = v.now()
	}
}

func (v *stage) onFired(key uint64, fired arena.Fired) {
	a := v.actors[fired.Body]
	if a == nil {
		return
	}
	a.fired = v.now()
	v.playFrom(a, sounds().weapons[fired.Weapon], 1, key)

	switch fired.Weapon {
	case arena.MachineGun:
		v.showTracer(key, v.muzzleOf(a), fired.End, 1.6)
	case arena.Railgun:
		v.show(effect{kind: railTrail, key: key, from: v.muzzleOf(a), to: fired.End, color: a.color, life: 900 * time.Millisecond})
	case arena.Shotgun:
		v.showPellets(key, a, fired)
	}
	if fired.Wall {
		v.showWallHit(key, v.Eye(a.entity), fired)
	}
}

func (v *stage) showTracer(key uint64, from, to vec, width float64) {
	const leastSeconds = 0.05
	seconds := max(from.Dist(to)/tracerSpeed, leastSeconds)
	life := time.Duration(seconds * float64(time.Second))
	v.show(effect{kind: tracer, key: key, from: from, to: to, radius: width, color: amber.Mix(white, 0.3), life: life})
}

// showPellets casts a shotgun's pellets again, as the event holds only their pattern.
func (v *stage) showPellets(key uint64, shooter *actor, fired arena.Fired) {
	eye := v.Eye(shooter.entity)
	muzzle := v.muzzleOf(shooter)
	notShooter := func(e game.Entity) bool { return e != shooter.entity }
	for _, direction := range fired.Pellets(eye) {
		ray := physics.Ray{From: eye, Dir: direction, Length: fired.Weapon.Reach()}
		hit, met := v.Cast(game.Cast{Ray: ray, Filter: notShooter})
		v.showTracer(key, muzzle, hit.Point, 0.9)
		if met && hit.Entity.IsZero() {
			v.chip(key, hit.Point, hit.Normal, looks[fired.Weapon].color, 2.5)
		}
	}
}

// showWallHit finds the wall near the end of a shot, as the event's point is rounded and has no normal.
func (v *stage) showWallHit(key uint64, eye vec, fired arena.Fired) {
	const searchUnits = 12
	along := fired.End.Sub(eye).Normalize()
	wall := v.Trace(physics.Sweep{
		From:   fired.End.AddScaled(along, -searchUnits),
		To:     fired.End.AddScaled(along, searchUnits),
		Layers: physics.LayerSolid,
	})
	if !isFixedWall(wall) {
		return
	}

	radius := 3.0
	if fired.Weapon == arena.Railgun {
		radius = 9
	}
	v.chip(key, wall.End, wall.Normal, looks[fired.Weapon].color, radius)
}

// isFixedWall reports whether a trace hit the level itself. A mark on a door would stay behind when the door moved.
func isFixedWall(hit physics.Hit) bool { return hit.Fraction < 1 && hit.Body == 0 }

// chip shows a bullet hitting a wall: a mark, sparks and dust.
func (v *stage) chip(key uint64, at, normal vec, color render.Color, radius float64) {
	v.scorch(key, at, normal, radius)
	v.sparks(at, normal, color, int(1.5*radius))
	v.particles.Emit(render.Burst{
		Sprite: render.SpriteSmoke, Position: at.AddScaled(normal, 3), Velocity: normal.Scale(22), Life: 450 * time.Millisecond,
		Radius: radius, Growth: 7, Color: grey.Fade(0.35),
	})
}

func (v *stage) onExploded(key uint64, exploded arena.Exploded) {
	normal := exploded.Normal.Normalize()
	radius := 42.0
	if exploded.Weapon == arena.PlasmaGun {
		radius = 8
		color := looks[arena.PlasmaGun].color
		at := exploded.At.AddScaled(normal, 4)
		v.show(effect{kind: blast, key: key, from: at, radius: 24, color: color, life: 200 * time.Millisecond})
		v.sparks(exploded.At, normal, color, 5)
		v.playAt(exploded.At, sounds().fizz, 0.6, key)
	} else {
		v.explode(key, exploded.At.AddScaled(normal, 20))
		v.playAt(exploded.At, sounds().explosion, 1.6, key)
	}

	wall := v.Trace(physics.Sweep{
		From:   exploded.At.AddScaled(normal, 4),
		To:     exploded.At.AddScaled(normal, -8),
		Layers: physics.LayerSolid,
	})
	if isFixedWall(wall) && !wall.Normal.IsZero() {
		v.scorch(key, wall.End, wall.Normal, radius)
	}
}

func (v *stage) onPickedUp(key uint64, picked arena.PickedUp) {
	a := v.actors[picked.Body]
	if a == nil {
		return
	}

	clip := sounds().health
	name := picked.Kind.String()
	switch picked.Kind {
	case arena.WeaponItem:
		clip = sounds().gear
		name = picked.Weapon.String()
	case arena.AmmoItem:
		clip = sounds().gear
		name = picked.Weapon.String() + " " + name
	case arena.ArmourShard, arena.LightArmour, arena.HeavyArmour:
		clip = sounds().armour
	}

	v.playFrom(a, clip, 0.7, key)
	if a.entity == v.subject {
		v.feedback.pickup = notice{key: key, text: capital(name), color: itemColor(picked.Kind, picked.Weapon), born: v.now()}
	}
}

func (v *stage) onWarp(key uint64, at vec, color render.Color) {
	const blindingUnits = 64 // nearer than this, the column of light would fill the view
	v.playAt(at, sounds().warp, 0.7, key)
	if at.Dist(v.camera.Position) > blindingUnits {
		v.show(effect{kind: warp, key: key, from: at, color: color, life: 600 * time.Millisecond})
	}
}
