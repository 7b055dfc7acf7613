package tick

import (
	"encoding/binary"

	"github.com/hindsight/hindsight/internal/netsync/bitio"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sight"
	"github.com/hindsight/hindsight/internal/world"
)

// codeEvents codes each of this tick's unreliable events once, for all who will hear it.
func codeEvents(s *server.Server) {
	for i := range s.Posted {
		posted := &s.Posted[i]
		if posted.To.Cluster = -1; posted.To.Kind == server.ToNearby && s.LineOfSight && s.Level.Map != nil {
			posted.To.Cluster = s.Level.Map.Cluster(posted.To.Point)
		}
		if s.Def.Timings[posted.Type] != world.Reliably {
			posted.Coded = s.Store.Code(posted.Type, s.PostedWords[posted.Start:posted.End])
		}
	}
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
		return inRange(s, p, to.Point, 0) && (p.Roams || sight.MaySee(s.Level, &p.Spread, to.Cluster))
	default:
		return true
	}
}
