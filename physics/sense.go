package physics

const (
	groundReach  = 0.25 // how far below the feet the ground may be
	takeOffSpeed = 10   // away from the ground, above which a rising player leaves it
)

func (w *walker) hull() Box { return w.Hull(w.MoveState.Crouched) }

func (w *walker) sweep(from, to Vec3) Hit {
	return w.tracer.Trace(Sweep{From: from, To: to, Box: w.hull(), Layers: w.blockers})
}

func fits(origin Vec3, hull Box, layers Layers, t Tracer) bool {
	return !t.Trace(Sweep{From: origin, To: origin, Box: hull, Layers: layers}).StartSolid
}

// setStance crouches at once, but stands up only where there is headroom.
func (w *walker) setStance(crouch bool) {
	if crouch || (w.MoveState.Crouched && fits(w.Origin, w.Standing, w.blockers, w.tracer)) {
		w.MoveState.Crouched = crouch
	}
}

func (w *walker) probeGround() Hit { return w.sweep(w.Origin, w.Origin.Sub(Vec3{Z: groundReach})) }

// findFooting starts a move: it frees the player if need be, and senses the ground.
func (w *walker) findFooting() {
	below := w.probeGround()
	if below.StartSolid {
		w.breakFree()
		below = w.probeGround()
	}
	w.senseGround(below)
}

// stickToGround brings a walker down onto ground that is within StickHeight, and reports whether there is any.
func (w *walker) stickToGround() bool {
	below := w.sweep(w.Origin, w.Origin.Sub(Vec3{Z: w.StickHeight}))
	if below.Normal.Z <= 0 || below.Normal.Z < w.WalkableNormalZ {
		return false
	}
	w.Origin = below.End
	w.standOn(below)
	// It keeps its heading and its speed.
	along := w.Velocity
	along.Z -= along.Dot(below.Normal) / below.Normal.Z
	w.Velocity = along.Normalize().Scale(w.Velocity.Len())
	return true
}

func (w *walker) senseGround(below Hit) {
	if w.Velocity.Z > 0 && w.Velocity.Dot(below.Normal) > takeOffSpeed {
		below = Hit{}
	}
	w.standOn(below)
}

func (w *walker) standOn(below Hit) {
	w.slope = below.Normal
	w.OnGround = false
	w.Ground = 0
	if below.Normal.Z > 0 && below.Normal.Z >= w.WalkableNormalZ {
		w.OnGround = true
		w.Ground = below.Body
	}
}

func (w *walker) senseWater() {
	feet := w.hull().Min.Z
	eyes := w.EyeHeight(w.MoveState.Crouched)
	w.WaterLevel = 0
	for _, height := range [...]float64{feet + 1, Lerp(feet, eyes, 0.5), eyes} {
		if fits(w.Origin.Add(Vec3{Z: height}), Box{}, LayerWater, w.tracer) {
			return
		}
		w.WaterLevel++
	}
}

// facesBank reports whether a wall is just ahead at the waist, with room on top of it.
func (w *walker) facesBank(ahead Vec3) bool {
	const highestBank = 52 // above the feet
	reach := ahead.Scale(2 * w.hull().Max.X)
	wall := w.tracer.Trace(Sweep{From: w.Origin, To: w.Origin.Add(reach), Layers: w.blockers &^ LayerBody})
	if wall.Fraction == 1 || wall.Normal.Z >= w.WalkableNormalZ {
		return false
	}
	return fits(w.Origin.Add(reach).Add(Vec3{Z: highestBank}), w.hull(), w.blockers, w.tracer)
}

// escapes are the ways out of a solid, most natural first. The first six are the axes.
var escapes = [...]Vec3{
	{0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1},
	{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0},
	{1, 0, 1}, {-1, 0, 1}, {0, 1, 1}, {0, -1, 1},
	{1, 1, 1}, {1, -1, 1}, {-1, 1, 1}, {-1, -1, 1},
}

func (w *walker) breakFree() {
	const (
		nearestNudgeUnits, farthestNudgeUnits = 0.25, 4
		nearestJumpUnits, farthestJumpUnits   = 0.5, 32
	)
	if w.shift(escapes[:len(boxNormals)], nearestNudgeUnits, farthestNudgeUnits) {
		return
	}
	// Two players in one spot walk apart rather than jump apart.
	w.blockers &^= LayerBody
	if !fits(w.Origin, w.hull(), w.blockers, w.tracer) {
		w.shift(escapes[:], nearestJumpUnits, farthestJumpUnits)
	}
}

// shift moves the player to the first free spot along any of dirs, never through a wall.
func (w *walker) shift(dirs []Vec3, nearest, farthest float64) bool {
	for distance := nearest; distance <= farthest; distance *= 4 {
		for _, dir := range dirs {
			spot := w.Origin.AddScaled(dir, distance)
			if !fits(spot, w.hull(), w.blockers, w.tracer) {
				continue
			}
			if way := w.tracer.Trace(Sweep{From: w.Origin, To: spot, Layers: w.blockers}); way.Fraction == 1 {
				w.Origin = spot
				return true
			}
		}
	}
	return false
}
