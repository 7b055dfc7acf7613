package nav

import "slices"

const (
	// maxVisits bounds a search, to some 10 ms. Only a goal that obstacles or avoided ways cut off takes so many.
	maxVisits = 40_000
	// A search's haste overstates the distance that is left. Its path may be that much longer than the best, though it
	// seldom is, and is found far sooner. A follower searches often, and so is hastier.
	pathHaste, followerHaste = 1.05, 1.25
)

// search is the scratch space of A*. Its vertices are the graph's nodes and then its guests: the two ends, and the corners
// of obstacles. A guest lies in the cell of a node, which is its host.
type search struct {
	visits  []visit
	guests  []guest
	waiting queue
	stamp   uint32
}

type visit struct {
	stamp  uint32
	units  float32
	parent nodeID
	edge   int32 // by which it was reached, or -1 if that was a plain walk
	closed bool
}

type guest struct {
	origin vec
	host   nodeID
}

func (g *Graph) borrowSearch() *search {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if last := len(g.idle) - 1; last >= 0 {
		s := g.idle[last]
		g.idle = g.idle[:last]
		return s
	}
	const usualGuests = 1024
	return &search{visits: make([]visit, len(g.nodes), len(g.nodes)+usualGuests)}
}

func (g *Graph) returnSearch(s *search) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.idle = append(g.idle, s)
}

// query is one search in progress.
type query struct {
	*Finder
	*search
	avoid Way
	haste float32
	goal  guest
	end   nodeID // the goal's vertex
}

// route writes the steps of the way between two guests to the finder's list, and reports whether there is one.
func (f *Finder) route(start, goal guest, avoid Way, haste float32) bool {
	f.steps = f.steps[:0]
	onFootAlone := avoid|Doors == Doors|Drops|Jumps|Pads|Lifts
	if onFootAlone && f.nodes[start.host].region != f.nodes[goal.host].region ||
		f.marks[start.host].atLeast(&f.marks[goal.host]) > unreached/2 {
		return false
	}

	s := f.borrowSearch()
	defer f.returnSearch(s)
	s.stamp++
	if s.stamp == 0 {
		clear(s.visits)
		s.stamp++
	}
	s.visits = s.visits[:len(f.nodes)]
	s.guests = s.guests[:0]
	s.waiting = s.waiting[:0]
	f.searches++

	q := query{Finder: f, search: s, avoid: avoid, haste: haste, goal: goal}
	q.end = q.invite(goal)
	q.reach(q.invite(start), none, 0, -1)
	for visits := 0; len(s.waiting) > 0 && visits < maxVisits; {
		v := s.waiting.pop().id
		if v == q.end {
			q.retrace()
			return true
		}
		if !s.visits[v].closed {
			s.visits[v].closed = true
			visits++
			q.expand(v)
		}
	}
	return false
}

func (q *query) invite(g guest) nodeID {
	q.guests = append(q.guests, g)
	q.visits = append(q.visits, visit{})
	return nodeID(len(q.visits) - 1)
}

func (q *query) place(v nodeID) guest {
	if int(v) < len(q.nodes) {
		return guest{q.nodes[v].origin, v}
	}
	return q.guests[int(v)-len(q.nodes)]
}

func (q *query) improves(v nodeID, units float32) bool {
	known := &q.visits[v]
	return known.stamp != q.stamp || !known.closed && units < known.units
}

func (q *query) reach(v, parent nodeID, units float32, edge int32) {
	q.visits[v] = visit{stamp: q.stamp, units: units, parent: parent, edge: edge}
	at := q.place(v)
	left := max(q.marks[at.host].atLeast(&q.marks[q.goal.host]), float32(q.asTheCrowFlies(at.origin, q.goal.origin)))
	if left < unreached/2 {
		q.waiting.push(v, units+q.haste*left)
	}
}

func (q *query) expand(v nodeID) {
	from := q.place(v)
	crowded := len(q.near) > 0 && len(q.near[from.host]) > 0
	if v != from.host || crowded || from.host == q.goal.host {
		q.visitCell(v, from.host)
	}
	if v != from.host && !crowded {
		return
	}
	first := q.nodes[from.host].firstEdge
	for i, e := range q.edgesOf(from.host) {
		if wayOf[e.travel]&q.avoid != 0 {
			continue
		}
		nearObstacle := crowded || len(q.near) > 0 && len(q.near[e.to]) > 0
		if nearObstacle && e.travel == walk {
			q.visitCell(v, e.to)
		}
		units := q.visits[v].units + e.units
		if v == from.host && q.improves(e.to, units) && (!nearObstacle || !q.blocks(v, &e)) {
			q.reach(e.to, v, units, first+int32(i))
		}
	}
}

// blocks reports whether an obstacle is on an edge.
func (q *query) blocks(from nodeID, e *edge) bool {
	start, end := q.nodes[from].origin, q.nodes[e.to].origin
	crosses := func(a, b vec) bool { return q.obstructed(from, a, b) || q.obstructed(e.to, a, b) }
	if e.travel.onFoot() {
		return crosses(start, end)
	}
	l := &q.links[e.link]
	return crosses(start, l.start) || crosses(l.start, l.end) || crosses(l.end, end)
}

// visitCell walks from a vertex to those in a node's cell. Between two nodes, their edge does that.
func (q *query) visitCell(v, host nodeID) {
	if int(v) >= len(q.nodes) {
		q.walkTo(v, host)
	}
	if host == q.goal.host {
		q.walkTo(v, q.end)
	}
	for _, o := range q.near[host] {
		for i := range o.corners {
			c := &o.corners[i]
			if c.host != host {
				continue
			}
			if c.stamp != q.searches {
				c.stamp = q.searches
				c.vertex = q.invite(guest{c.origin, host})
			}
			q.walkTo(v, c.vertex)
		}
	}
}

func (q *query) walkTo(from, to nodeID) {
	a, b := q.place(from), q.place(to)
	units := q.visits[from].units + float32(a.origin.Dist(b.origin))
	if !q.improves(to, units) || q.obstructed(a.host, a.origin, b.origin) || q.obstructed(b.host, a.origin, b.origin) {
		return
	}
	if a.host == b.host || q.straight(a.origin, b.origin) {
		q.reach(to, from, units, -1)
	}
}

// retrace lists the steps from the start, which it leaves out, to the goal.
func (q *query) retrace() {
	for v := q.end; q.visits[v].parent != none; v = q.visits[v].parent {
		at := q.place(v)
		host := &q.nodes[at.host]
		next := stepTo(at.origin, walk, host)
		if q.visits[v].edge < 0 {
			q.steps = append(q.steps, next)
			continue
		}
		e := &q.edges[q.visits[v].edge]
		if e.travel.onFoot() {
			next.travel = e.travel
			q.steps = append(q.steps, next)
			continue
		}
		l := &q.links[e.link]
		source := &q.nodes[q.visits[v].parent]
		if l.end != at.origin {
			q.steps = append(q.steps, next)
		}
		arrival := stepTo(l.end, e.travel, host)
		if e.travel == rideLift {
			arrival.lift = source.lift // the floor beside the lift may share its cell at the top
			arrival.raised = true
		}
		q.steps = append(q.steps, arrival)
		if e.travel == leap {
			q.steps = append(q.steps, stepTo(l.start, runUp, source), stepTo(l.runUp, walk, source))
		} else if l.start != source.origin {
			q.steps = append(q.steps, stepTo(l.start, walk, source))
		}
	}
	slices.Reverse(q.steps)
}
