package physics

import "math"

// footing solves one body against its supports, as if nothing could move those.
type footing struct {
	body *solid
	rows []footRow
}

// footRow is a row as the upper solid alone sees it.
type footRow struct {
	dir, lever, twist Vec3
	mass, speed       float64
	impulse           *float64
	// A support's points come first. Then come its two slides, each of which names the other.
	across   *float64
	friction float64
	last     bool // of its support
}

func (f *footing) reset(body *solid) {
	f.body = body
	f.rows = f.rows[:0]
}

// add lists a row along which the body should part from its support at some speed.
func (f *footing) add(s *support, dir Vec3, r *row, speed float64) *footRow {
	lever, twist := r.leverA, r.twistA
	if f.body == s.b {
		dir, lever, twist = dir.Scale(-1), r.leverB.Scale(-1), r.twistB.Scale(-1)
	}
	mass := 1 / (f.body.inverseMass + lever.Dot(twist))
	f.rows = append(f.rows, footRow{dir: dir, lever: lever, twist: twist, mass: mass, speed: speed, impulse: &r.impulse})
	return &f.rows[len(f.rows)-1]
}

func (f *footing) addPoint(s *support, p *point, speed float64) { f.add(s, s.normal, &p.row, speed) }

// endSupport follows a support's points, of which there must be some, with its friction if it grips.
func (f *footing) endSupport(s *support, grips bool, speeds [2]float64) {
	for i := 0; i < len(s.slides) && grips; i++ {
		slide := f.add(s, s.tangents[i], &s.slides[i], speeds[i])
		slide.across = &s.slides[1-i].impulse
		slide.friction = s.friction
	}
	f.rows[len(f.rows)-1].last = true
}

// solve corrects the impulses for some passes, or until a pass changes less speed than a tolerance. It returns what
// becomes of a velocity and a spin.
func (f *footing) solve(velocity, spin Vec3, passes int, tolerance float64) (Vec3, Vec3) {
	inverseMass := f.body.inverseMass
	for range passes {
		change := 0.0
		load := 0.0
		for i := range f.rows {
			r := &f.rows[i]
			impulse := *r.impulse + float64((r.speed-velocity.Dot(r.dir)-spin.Dot(r.lever))*r.mass)
			if r.across == nil {
				impulse = within(impulse, 0, math.MaxFloat64)
				load += impulse
			} else if left := float64(load*load*r.friction*r.friction) - float64(*r.across**r.across); impulse*impulse > left {
				impulse = math.Copysign(math.Sqrt(max(left, 0)), impulse)
			}
			if r.last {
				load = 0
			}
			more := impulse - *r.impulse
			*r.impulse = impulse
			velocity, spin = velocity.AddScaled(r.dir, more*inverseMass), spin.AddScaled(r.twist, more)
			change += math.Abs(more)
		}
		if change*inverseMass < tolerance {
			break
		}
	}
	return velocity, spin
}
