package tick

import (
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/history"
)

// IndexHistory keeps the index of where a rewind can put each collider.
func IndexHistory(s *server.Server) func() {
	extents := s.Shifter.Extents
	shiftable := s.With(s.Identity.ID, s.History.ID, extents.Extent.ID)
	carried := s.Lacking(s.History.ID, s.Identity.ID, s.Attached.ID, s.Hitbox.ID)
	return func() {
		extents.Begin()
		for query := s.Arche.Query(shiftable); query.Next(); {
			e := query.Entity()
			id := s.Identity.In(&query).ID
			if hitbox := s.Hitbox.In(&query); hitbox != nil {
				extents.Update(e, id, extents.Extent.In(&query), (*history.Ring)(s.History.In(&query)), hitbox.Layers)
			}
		}
		for query := s.Arche.Query(carried); query.Next(); { // each goes where its parent does
			extents.Always(s.Identity.In(&query).ID)
		}
	}
}
