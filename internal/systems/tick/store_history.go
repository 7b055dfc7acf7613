package tick

import (
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/physics"
)

// StoreHistory copies each shiftable entity's published pose and hitbox into its History.
func StoreHistory(s *server.Server) func() {
	shiftable := s.With(s.Published.ID, s.History.ID)
	return func() {
		for query := s.Arche.Query(shiftable); query.Next(); {
			var shape physics.Shape
			if hitbox := s.Hitbox.In(&query); hitbox != nil {
				shape = hitbox.Shape
			}
			s.History.In(&query).Set(s.Tick(), *s.Published.In(&query), shape)
		}
	}
}
