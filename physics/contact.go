package physics

// Contact is a hard meeting of a body with another solid, in one step.
type Contact struct {
	// Body and Other name solids: see [Level].
	Body, Other int
	// Normal points from Other to Body.
	Point, Normal Vec3
	// Speed is how fast the two closed. Impulse, a mass times a velocity, is what Body was given along the normal.
	Speed, Impulse float64
}

// Contacts returns those of the last step that closed at HardSpeed or faster. The list lasts until the next step.
func (s *Solver) Contacts() []Contact { return s.contacts }

// blow is a manifold that may become a Contact.
type blow struct {
	manifold       *manifold
	speed, impulse float64
}

// listenFor picks the manifolds that close at some speed. A speed of zero picks none.
func (is *island) listenFor(hardSpeed float64) {
	for i := 0; i < len(is.manifolds) && hardSpeed > 0; i++ {
		m := &is.manifolds[i]
		closing := 0.0
		for j := range m.count {
			closing = max(closing, -m.speed(&m.points[j]))
		}
		if closing >= hardSpeed {
			is.blows = append(is.blows, blow{manifold: m, speed: closing})
		}
	}
}

// countBlows adds up a substep's impulses.
func (is *island) countBlows() {
	for i := range is.blows {
		b := &is.blows[i]
		b.impulse += b.manifold.load()
	}
}

func (is *island) appendContacts(contacts []Contact) []Contact {
	for _, b := range is.blows {
		if m := b.manifold; b.impulse > 0 {
			contacts = append(contacts, Contact{int(m.a.index), int(m.b.index), m.middle, m.normal, b.speed, b.impulse})
		}
	}
	return contacts
}
