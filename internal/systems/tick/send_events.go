package tick

import (
	"encoding/binary"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/physics"
)

// codeEvents codes each of this tick's unreliable events once, for all who will hear it. It keeps the
// volumes of those that walls can hide in a list, which it returns.
func codeEvents(s *server.Server, heard bool, volumes []sight.Volume) []sight.Volume {
	if missing := len(s.Posted) - len(volumes); missing > 0 && s.LineOfSight {
		volumes = append(volumes, make([]sight.Volume, missing)...)
	}
	for i := range s.Posted {
		posted := &s.Posted[i]
		if posted.To.Kind == server.ToNearby && s.LineOfSight && heard {
			posted.To.Volume = &volumes[i]
			volumes[i].Fill(&s.Scene, &sight.Reach{From: posted.To.Point, Stopped: physics.Box{}.Grow(eventUnits)}, s.Tick())
		}
		if s.Def.Timings[posted.Type] != world.Reliably {
			posted.Coded = s.Store.Code(posted.Type, s.PostedWords[posted.Start:posted.End])
		}
	}
	return volumes
}

// sendReliably follows the update of the players' views, so that it goes by this tick's.
func sendReliably(s *server.Server, posted *server.Posted) {
	var w bitio.Writer
	s.Store.WriteEvent(&w, posted.Type, s.PostedWords[posted.Start:posted.End])
	message := w.AppendTo(binary.AppendVarint([]byte{byte(control.KindEvent)}, s.Tick()))
	for _, p := range s.Players {
		if p.Conn != nil && hears(s, p, &posted.To) {
			p.SendMessage(message)
		}
	}
}

func queueEvents(s *server.Server, p *server.Player) {
	for i := range s.Posted {
		switch posted := &s.Posted[i]; {
		case posted.Coded == nil:
		case posted.Player == p.ID:
			p.Sender.Queue(posted.Coded, posted.Command)
		case posted.To.Kind == server.ToPlayer && posted.To.ID != p.ID:
		case posted.To.Kind == server.ToWatchers && !p.Sender.Shows(uint32(posted.To.ID)):
		case hears(s, p, &posted.To): // the two cases above spare most events this call
			p.Sender.Queue(posted.Coded, 0)
		}
	}
}

func hears(s *server.Server, p *server.Player, to *server.Audience) bool {
	switch to.Kind {
	case server.ToPlayer:
		return p.ID == to.ID
	case server.ToGroup:
		return to.Group != 0 && s.Subject(p.ID).Group == to.Group
	case server.ToWatchers:
		return p.Sender.Shows(uint32(to.ID))
	case server.ToNearby:
		return inRange(s, p, to.Point, 0) && (p.Sight.Tick == 0 || !p.Ready || !p.Sight.Hidden(&s.Scene, to.Volume))
	default:
		return true
	}
}
