package tick

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/pose"
)

// PlotCourses gives each entity that moves or turns steadily a course, which makes its poses cheap to send.
func PlotCourses(s *server.Server) func() {
	trackers := world.Private[pose.Tracker](s.World)
	courses := world.Private[pose.Course](s.World)
	untracked := s.Lacking(trackers.ID, s.Identity.ID, s.Transform.ID, s.Published.ID)
	tracked := s.With(s.Identity.ID, s.Transform.ID, s.Published.ID, trackers.ID)
	type start struct {
		entity world.Entity
		course pose.Course
	}
	var found []world.Entity
	var starts []start
	return func() {
		interval := s.IntervalTicks()
		if s.Tick()%interval != 0 || !slices.ContainsFunc(s.Players, func(p *server.Player) bool { return p.Conn != nil }) {
			return
		}
		found = s.Collect(untracked, found)
		starts = starts[:0]
		for _, e := range found {
			if !s.Missile.Has(e) { // it is sent as a path
				trackers.Ensure(e)
			}
		}
		for query := s.Arche.Query(tracked); query.Next(); {
			turn := s.Tick()/interval + int64(s.Identity.In(&query).ID)
			if turn%pose.LookSnapshots != 0 || query.Has(s.Trajectory.ID) || s.Published.In(&query).Parent != 0 {
				continue
			}
			var fresh pose.Course
			course := cmp.Or(courses.In(&query), &fresh)
			at := s.Transform.In(&query)
			trackers.In(&query).Look(course, at.Origin, at.Angles, s.Tick(), interval*pose.LookSnapshots)
			if fresh != (pose.Course{}) {
				starts = append(starts, start{query.Entity(), fresh})
			}
		}
		for i := range starts {
			*courses.Ensure(starts[i].entity) = starts[i].course
		}
	}
}
