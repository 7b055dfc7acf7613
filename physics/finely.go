package physics

import "math"

const (
	// fineSeconds is the longest step in which walkFinely works out a velocity.
	fineSeconds = 1.0 / 224
	// maxFineSteps bounds the steps of one move.
	maxFineSteps = 64
	// leastGainShare is the share of the acceleration that friction always leaves, so that a light push on the stick
	// still starts a player from rest.
	leastGainShare = 0.25
)

// walkFinely finds the velocity in small steps, and then travels once, by its mean.
func (w *walker) walkFinely(in MoveInput) {
	wish, limit := w.groundWish(in)
	dir := wish.Normalize()
	wished := min(wish.Len(), limit)
	if wished == 0 && w.Velocity.IsZero() {
		return
	}

	steps := min(math.Ceil(w.seconds/fineSeconds), maxFineSteps)
	seconds := w.seconds / steps
	velocity := w.Velocity
	gain := float64(w.GroundAcceleration * wished * seconds)
	drag := float64(w.WaterFriction * float64(w.WaterLevel))

	var sum Vec3
	for range int(steps) {
		before := velocity
		speed := Vec2{velocity.X, velocity.Y}.Len()
		loss := float64((float64(max(speed, w.StopSpeed)*w.GroundFriction) + float64(speed*drag)) * seconds)
		velocity = Vec3{}
		if speed > loss {
			velocity = before.Scale((speed - loss) / speed)
		}
		if missing := wished - velocity.Dot(dir); missing > 0 {
			velocity = velocity.AddScaled(dir, min(missing, max(gain-max(loss-speed, 0), float64(gain*leastGainShare))))
		}
		sum = sum.Add(before).Add(velocity)
	}

	mean := w.alongGround(sum.Scale(0.5 / steps))
	w.Velocity = w.alongGround(velocity)
	if mean.X != 0 || mean.Y != 0 {
		w.travelBy(motion{w.Origin, mean, w.Velocity})
	}
}
