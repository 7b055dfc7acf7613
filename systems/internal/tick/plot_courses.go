package tick

import (
	"cmp"

	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/pose"
)

// PlotCourses gives each entity that moves or turns steadily a course, which makes its poses cheap to send.
func PlotCourses(w *world.World, roster *player.Roster) func() {
	trackers := world.Private[pose.Tracker](w)
	untracked := w.Lacking(trackers.ID, w.Identity.ID, w.Transform.ID, w.Published.ID)
	tracked := w.With(w.Identity.ID, w.Transform.ID, w.Published.ID, trackers.ID)
	type firstCourse struct {
		entity world.Entity
		course pose.Course
	}
	var found []world.Entity
	var firsts []firstCourse

	return func() {
		interval := w.IntervalTicks()
		if w.Tick()%interval != 0 || roster.Clients() == 0 {
			return
		}
		found = w.Collect(untracked, found)
		for _, e := range found {
			if !w.Missile.Has(e) { // it is sent as a path
				trackers.Ensure(e)
			}
		}

		firsts = firsts[:0]
		for query := w.Arche.Query(tracked); query.Next(); {
			itsTurn := (w.Tick()/interval+int64(w.Identity.In(&query).ID))%pose.LookSnapshots == 0
			if !itsTurn || query.Has(w.Trajectory.ID) || w.Published.In(&query).Parent != 0 {
				continue
			}
			var first pose.Course
			at := w.Transform.In(&query)
			trackers.In(&query).Look(cmp.Or(w.Course.In(&query), &first), at.Origin, at.Angles, w.Tick(), interval*pose.LookSnapshots)
			if first != (pose.Course{}) { // the component cannot be added while the query is open
				firsts = append(firsts, firstCourse{query.Entity(), first})
			}
		}
		for _, first := range firsts {
			*w.Course.Ensure(first.entity) = first.course
		}
	}
}
