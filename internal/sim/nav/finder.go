package nav

// Finder finds paths in one world, whose obstacles it knows. One goroutine owns it.
type Finder struct {
	*Graph
	obstacles map[uint32]*obstacle
	near      map[nodeID][]*obstacle
	// byAge has the obstacles too, the oldest first.
	byAge []*obstacle
	// These count the calls of SetObstacles, the obstacles ever added, and the searches.
	surveys             uint32
	additions, searches uint64
	steps               []step
}

// NewFinder returns a finder with no obstacles.
func NewFinder(g *Graph) *Finder {
	return &Finder{Graph: g, obstacles: map[uint32]*obstacle{}, near: map[nodeID][]*obstacle{}}
}

// step is a point of a path, and how it is reached from the one before. It is small, as a Follower holds many.
type step struct {
	origin [3]float32
	travel travel
	// lift and raised are those of its node.
	raised bool
	lift   int16
}

func stepTo(origin vec, how travel, in *node) step {
	return step{[3]float32{float32(origin.X), float32(origin.Y), float32(origin.Z)}, how, in.raised, in.lift}
}

func (s *step) place() vec {
	return vec{X: float64(s.origin[0]), Y: float64(s.origin[1]), Z: float64(s.origin[2])}
}

// Waypoint is game.Waypoint.
type Waypoint struct {
	Origin vec
	By     Way
}

// Path appends the corners of the way between two points, starting with the walkable point nearest the first.
func (f *Finder) Path(path []Waypoint, from, to vec, avoid Way) ([]Waypoint, bool) {
	const longestLegUnits = 8192
	at, ok := f.plan(from, to, avoid, pathHaste)
	if !ok {
		return path, false
	}
	path = append(path, Waypoint{Origin: at})
	for steps := f.steps; len(steps) > 0; steps = steps[1:] {
		steps = steps[f.furthest(at, steps, longestLegUnits):]
		at = steps[0].place()
		path = append(path, Waypoint{at, wayOf[steps[0].travel]})
	}
	return path, true
}

// plan lists the steps between two points, and returns where they start.
func (f *Finder) plan(from, to vec, avoid Way, haste float32) (vec, bool) {
	var start, goal guest
	start.origin, start.host = f.nearest(from, endUnits)
	goal.origin, goal.host = f.nearest(to, endUnits)
	return start.origin, start.host != none && goal.host != none && f.route(start, goal, avoid, haste)
}

// Outline visits what an overlay shows about a point: the cells as squares, and the edges that are not plain walks.
func (g *Graph) Outline(about vec, radiusUnits float64, cell func(corners [4]vec, open bool), link func(from, to vec, by Way)) {
	p := prober{level: g.level}
	feet := vec{Z: g.level.move.Standing.Min.Z}
	for n := range g.within(pointBox(about).Grow(radiusUnits)) {
		at := &g.nodes[n]
		square := at.square()
		corners := [4]vec{square.Min, {X: square.Max.X, Y: square.Min.Y, Z: square.Min.Z}, square.Max, {X: square.Min.X, Y: square.Max.Y, Z: square.Min.Z}}
		for i := range corners {
			if at.open {
				corners[i] = p.placeIn(at, corners[i])
			}
			corners[i] = corners[i].Add(feet)
		}
		cell(corners, at.open)
		for _, e := range g.edgesOf(n) {
			if e.travel == door {
				link(at.origin.Add(feet), g.nodes[e.to].origin.Add(feet), Doors)
			} else if e.travel != walk {
				link(g.links[e.link].start.Add(feet), g.links[e.link].end.Add(feet), wayOf[e.travel])
			}
		}
	}
}

// Nodes returns the size of the graph.
func (g *Graph) Nodes() int { return len(g.nodes) }
