package tick

import (
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// StepProps moves every prop.
func StepProps(s *server.Server) func() {
	props := s.With(s.Identity.ID, s.Transform.ID, s.Prop.ID)
	s.Unbound.Listen(s.Props.Vacate)
	var found []world.Entity
	return func() {
		found = s.Collect(props, found)
		s.Props.Step(found, s.Tick())
	}
}
