package physics

// exitStepUnits is the narrowest gap between two walls that is sure to part them.
const exitStepUnits = 1

// Exit returns where a ray comes out of what it has met, just clear of that. The ray starts where a sweep stopped, and
// its length is how deep it may go.
//
// A ray that has entered the front of a triangle comes out through the back of another. So terrain, or a single sheet of
// triangles, has no way through from the front, and no thickness from behind.
func Exit(level Tracer, ray Ray, layers Layers) (Vec3, bool) {
	if w, ok := level.(*World); ok && w != nil && w.surfaces != nil {
		if entry, met := w.firstTriangle(ray, layers); met {
			return w.exitTriangles(ray, layers, entry)
		}
	}

	entered := false
	for depth := float64(exitStepUnits); depth <= ray.Length; depth += exitStepUnits {
		point := ray.At(depth)
		if level.Trace(Sweep{From: point, To: point, Layers: layers}).StartSolid {
			entered = true
			continue
		}
		// At a shallow angle the ray is some way from the wall where it stopped, and may not have reached it yet.
		if back := level.Trace(Sweep{From: point, To: ray.From, Layers: layers}); back.Fraction < 1 || entered {
			return back.End, true
		}
	}
	return Vec3{}, false
}

// firstTriangle is false if a ray meets nothing, or a brush first.
func (w *World) firstTriangle(ray Ray, layers Layers) (firstTouched, bool) {
	var c caster
	c.start(&Sweep{From: ray.From, To: ray.End(), Layers: layers})
	if len(w.nodes) > 0 {
		w.meetBrushes(&c, layers, false)
	}
	among := amongTriangles(&c, layers, false)
	w.surfaces.meet(&among)
	return among.first, among.end()
}

// exitTriangles counts fronts and backs, so that a ray leaves all of some closed meshes that overlap.
func (w *World) exitTriangles(ray Ray, layers Layers, next firstTouched) (Vec3, bool) {
	const (
		maxCrossings = 64
		pastUnits    = 1e-3
	)
	inside := 0
	for range maxCrossings {
		units := float64(next.at*ray.Length) + pastUnits
		ray.From = ray.At(units)
		ray.Length -= units
		if ray.Length <= 0 {
			break
		}
		if next.back {
			inside--
		} else {
			inside++
		}
		if inside <= 0 {
			beyond := w.Trace(Sweep{From: ray.From, To: ray.At(Gap), Layers: layers})
			return beyond.End, !beyond.AllSolid
		}
		var met bool
		next, met = w.firstTriangle(ray, layers)
		if !met {
			break
		}
	}
	return Vec3{}, false
}
