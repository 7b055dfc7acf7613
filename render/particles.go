package render

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
)

// MaxParticles is the most that one Particles holds. Beyond it, new ones take
// the places of others.
const MaxParticles = 4096

// Burst describes particles that start together. Each one's life and size vary
// by up to a quarter.
type Burst struct {
	Sprite Sprite
	// Count is how many there are. Zero means one.
	Count int
	// Position and Velocity are shared by all.
	Position, Velocity physics.Vec3
	// Scatter and Speed are the most that is added to each, in a random direction.
	Scatter, Speed float64
	// Gravity pulls down, in units per second squared. Drag slows: at 1, a
	// particle loses about two thirds of its speed each second.
	Gravity, Drag float64
	Life          time.Duration
	// Radius is the size at birth, and Growth is added to it over the life.
	Radius, Growth float64
	// Color turns into EndColor, if that is set, and fades out.
	Color, EndColor Color
	// Streak, if positive, draws each one as the path it covers in that time.
	Streak time.Duration
}

type particle struct {
	position, velocity               mgl32.Vec3
	from, to                         Color
	age, life, gravity, drag, streak float32
	radius, growth, degrees          float32
	sprite                           Sprite
}

// Particles holds sparks, smoke and the like, which collide with nothing. The
// zero value is empty and ready.
type Particles struct {
	live   []particle
	victim int
	random rand.PCG
}

// signed returns a number from -1 to 1.
func (p *Particles) signed() float32 { return float32(p.random.Uint64()>>40)/(1<<23) - 1 }

func (p *Particles) inBall(radius float64) mgl32.Vec3 {
	for {
		if v := (mgl32.Vec3{p.signed(), p.signed(), p.signed()}); v.Dot(v) <= 1 {
			return v.Mul(float32(radius))
		}
	}
}

// Emit starts a burst.
func (p *Particles) Emit(b Burst) {
	if b.Life <= 0 {
		return
	}
	if b.Count == 0 {
		b.Count = 1
	}
	if b.EndColor == (Color{}) {
		b.EndColor = b.Color
	}

	for range min(b.Count, MaxParticles) {
		size := 1 + p.signed()/4
		born := particle{
			position: vec(b.Position).Add(p.inBall(b.Scatter)),
			velocity: vec(b.Velocity).Add(p.inBall(b.Speed)),
			from:     b.Color,
			to:       b.EndColor,
			sprite:   b.Sprite,
			degrees:  180 * p.signed(),
			life:     float32(b.Life.Seconds()) * (1 + p.signed()/4),
			streak:   float32(b.Streak.Seconds()),
			gravity:  float32(b.Gravity),
			drag:     float32(max(0, b.Drag)),
			radius:   float32(b.Radius) * size,
			growth:   float32(b.Growth) * size,
		}

		if len(p.live) < MaxParticles {
			p.live = append(p.live, born)
		} else {
			p.live[p.victim] = born
			p.victim = (p.victim + 1) % MaxParticles
		}
	}
}

// Advance moves and ages the particles.
func (p *Particles) Advance(elapsed time.Duration) {
	dt := float32(max(0, elapsed).Seconds())
	kept := p.live[:0]
	for _, q := range p.live {
		q.age += dt
		if q.age < q.life {
			q.velocity[2] -= q.gravity * dt
			q.velocity = q.velocity.Mul(1 / (1 + q.drag*dt))
			q.position = q.position.Add(q.velocity.Mul(dt))
			kept = append(kept, q)
		}
	}
	p.live = kept
}

// Len returns the number of live particles.
func (p *Particles) Len() int { return len(p.live) }

// Particles draws the particles.
func (f *Frame) Particles(p *Particles) {
	for i := range p.live {
		q := &p.live[i]
		t := q.age / q.life
		c := q.from.Mix(q.to, float64(t)).Fade(float64(1 - t*t))
		radius := q.radius + q.growth*t*(2-t)
		if q.streak <= 0 {
			f.Billboard(q.sprite, unvec(q.position), float64(radius), float64(q.degrees), c)
			continue
		}
		tail := q.position.Sub(q.velocity.Mul(min(q.streak, q.age)))
		back := ribbonEnd{at: f.point(unvec(tail)), radius: radius}
		front := ribbonEnd{f.point(unvec(q.position)), radius, q.sprite.tint(c)}
		f.ribbon(q.sprite, back, front)
	}
}
