package systems

import (
	"encoding/binary"

	"github.com/hindsight/hindsight/internal/netsync/bitio"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/sim"
)

// postEvents sends this tick's reliable events, and codes each of the others once for all who will hear it.
func postEvents(s *sim.Server) {
	for i := range s.Posted {
		posted := &s.Posted[i]
		if posted.To.Cluster = -1; posted.To.Kind == sim.ToNearby && s.LineOfSight && s.Level.Map != nil {
			posted.To.Cluster = s.Level.Map.Cluster(posted.To.Point)
		}
		if s.Def.Timings[posted.Type] == sim.Reliably {
			sendReliably(s, posted)
		} else {
			posted.Coded = s.Store.Code(posted.Type, s.PostedWords[posted.Start:posted.End])
		}
	}
}

func sendReliably(s *sim.Server, posted *sim.Posted) {
	var w bitio.Writer
	s.Store.WriteEvent(&w, posted.Type, s.PostedWords[posted.Start:posted.End])
	message := w.AppendTo(binary.AppendVarint([]byte{byte(control.KindEvent)}, s.Tick()))
	for _, p := range s.Players {
		if p.Conn != nil && hears(s, p, &posted.To) {
			p.SendMessage(message)
		}
	}
}

func queueEvents(s *sim.Server, p *sim.Player) {
	for i := range s.Posted {
		switch posted := &s.Posted[i]; {
		case posted.Coded == nil:
		case posted.Player == p.ID:
			p.Sender.Queue(posted.Coded, posted.Command)
		case posted.To.Kind == sim.ToPlayer && posted.To.ID != p.ID:
		case posted.To.Kind == sim.ToWatchers && !p.Sender.Shows(uint32(posted.To.ID)):
		case hears(s, p, &posted.To): // the two cases above spare most events this call
			p.Sender.Queue(posted.Coded, 0)
		}
	}
}

func hears(s *sim.Server, p *sim.Player, to *sim.Audience) bool {
	switch to.Kind {
	case sim.ToPlayer:
		return p.ID == to.ID
	case sim.ToGroup:
		return to.Group != 0 && s.Facts(p.ID).Audience.Group == to.Group
	case sim.ToWatchers:
		return p.Sender.Shows(uint32(to.ID))
	case sim.ToNearby:
		return inRange(s, p, to.Point) && (p.Roams || s.Level.MaySee(&p.Spread, to.Cluster))
	default:
		return true
	}
}
