package tick

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	maxHandshakes    = 256
	handshakeTimeout = 10 * time.Second
	// maxJoinsPerTick keeps a rush of players from stalling those who are in.
	maxJoinsPerTick = 16
)

// admit takes in new connections, and answers those that have said hello.
func admit(s *server.Server) {
	for s.Listener != nil && len(s.Handshakes) < maxHandshakes {
		conn, ok := s.Listener.Accept()
		if !ok {
			break
		}
		s.Handshakes = append(s.Handshakes, server.Handshake{Conn: conn, SinceTick: s.Tick()})
	}
	answered := 0
	waiting := s.Handshakes[:0]
	for i := range s.Handshakes {
		h := &s.Handshakes[i]
		var refusal *transport.Closed
		over := false
		if answered < maxJoinsPerTick {
			refusal, over = shake(s, h)
		}
		if !over {
			waiting = append(waiting, *h)
			continue
		}
		answered++
		if refusal != nil {
			s.Disconnects[refusal.Reason]++
			h.Conn.Close(refusal.Reason, refusal.Text)
		}
	}
	clear(s.Handshakes[len(waiting):])
	s.Handshakes = waiting
}

// shake takes a handshake as far as it can go in this tick. One that is over without a refusal has made a player.
func shake(s *server.Server, h *server.Handshake) (refusal *transport.Closed, over bool) {
	if h.Hello == nil {
		message, ok := h.Conn.ReceiveMessage()
		if !ok {
			if h.Conn.Err() == nil && s.Tick()-h.SinceTick < s.Ticks(handshakeTimeout) {
				return nil, false
			}
			return &transport.Closed{Reason: transport.ReasonTimeout, Text: "no hello arrived"}, true
		}
		if refusal := greet(s, h, message); refusal != nil {
			return refusal, true
		}
	}
	if h.Verdict != nil {
		cause := context.Cause(h.Verdict)
		if cause == nil {
			return nil, false
		} else if refusal, refused := errors.AsType[*transport.Closed](cause); refused {
			return refusal, true
		} else if h.Conn.Err() != nil {
			return &transport.Closed{Reason: transport.ReasonLeft}, true
		}
	}
	return welcome(s, h.Conn, h.Hello), true
}

// greet reads a hello and starts to verify it, or says why its connection must close.
func greet(s *server.Server, h *server.Handshake, message []byte) *transport.Closed {
	conn := h.Conn
	hello, err := control.Decode[control.Hello](message)
	if err != nil || control.KindOf(message) != control.KindHello {
		return &transport.Closed{Reason: transport.ReasonProtocol, Text: "the first message is not a hello"}
	}
	if hello.Query {
		_ = conn.SendMessage(control.Encode(control.KindInfo, s.Info())) // the connection closes either way
		return &transport.Closed{Reason: transport.ReasonLeft}
	}
	if difference := differs(s, &hello); difference != "" {
		return &transport.Closed{Reason: transport.ReasonVersion, Text: difference}
	}
	if s.Admit != nil {
		if refusal := s.Admit(&hello, conn.RemoteAddr()); refusal != nil {
			return refusal
		}
	}
	h.Hello = &hello
	if s.Verify != nil {
		h.Verdict = s.Verify(&hello, conn.RemoteAddr())
	}
	return nil
}

// welcome makes a player of a connection, or says why it must close.
func welcome(s *server.Server, conn transport.Conn, hello *control.Hello) *transport.Closed {
	returning := func(p *server.Player) bool {
		return p.Rejoin != "" && subtle.ConstantTimeCompare([]byte(p.Rejoin), []byte(hello.Rejoin)) == 1
	}
	if i := slices.IndexFunc(s.Players, returning); i >= 0 { // its old link has failed unnoticed
		s.Players[i].Conn.Close(transport.ReasonLeft, "the player rejoined on another connection")
		s.Remove(s.Players[i], true)
	}
	if s.Info().Players >= s.MaxPlayers {
		return &transport.Closed{Reason: transport.ReasonFull, Text: fmt.Sprintf("it holds %d players", s.MaxPlayers)}
	}
	var entity world.Entity
	if i := slices.IndexFunc(s.Away, returning); i >= 0 {
		entity = s.Away[i].Entity
		s.Away = slices.Delete(s.Away, i, i+1)
	}
	p := s.NewPlayer(hello.Name, conn, entity)
	p.Token = hello.Token
	prefer(s, p, hello.Preferences)
	p.DatagramAllowance = datagramBurst
	p.MessageAllowance = messageBurst
	p.RequestAllowance = requestBurst
	p.SendMessage(control.Encode(control.KindWelcome, control.Welcome{
		Info: s.Info(), Player: uint32(p.ID), Seed: p.Seed, FirstSeq: p.Sender.NextSeq(), Rejoin: p.Rejoin,
	}))
	s.OfferLevel(p)
	s.Log.Info("player joined", "player", p.ID, "name", p.Name, "address", conn.RemoteAddr(), "rejoined", !entity.IsZero())
	s.Joined(p)
	return nil
}

func differs(s *server.Server, hello *control.Hello) string {
	if hello.Protocol != control.Protocol {
		return fmt.Sprintf("the server speaks protocol %d and the client %d: update the older one", control.Protocol, hello.Protocol)
	}
	if hello.Game != s.Def.Name {
		return fmt.Sprintf("the server runs the game %q and the client %q", s.Def.Name, netsync.NewName(hello.Game).String())
	}
	if mismatch := control.Mismatch(s.Def.Hashes(), hello.Types); mismatch != "" {
		return mismatch + ": build both ends from the same source"
	}
	return ""
}

func prefer(s *server.Server, p *server.Player, preferences control.Preferences) {
	p.Preferences = preferences
	p.GiveUp = min(max(p.GiveUp, 0), s.MaxRewind)
}

// dropLeavers removes the players whose connection has ended, and those who have been away too long.
func dropLeavers(s *server.Server) {
	for i := len(s.Players) - 1; i >= 0; i-- {
		p := s.Players[i]
		if p.Conn == nil {
			if p.Think == nil {
				s.Remove(p, false)
			}
		} else if err := p.Conn.Err(); err != nil {
			reason := transport.ReasonProtocol
			if closed, ok := errors.AsType[*transport.Closed](err); ok {
				reason = closed.Reason
			}
			s.Disconnects[reason]++
			s.Log.Info("player left", "player", p.ID, "name", p.Name, "reason", reason.String(), "detail", err.Error())
			s.Remove(p, reason == transport.ReasonTimeout)
		}
	}
	for len(s.Away) > 0 && (len(s.Away) > s.MaxPlayers || s.Tick()-s.Away[0].AwaySinceTick > s.Ticks(s.RejoinWindow)) {
		s.Unbind(s.Away[0].ID)
		s.Away = slices.Delete(s.Away, 0, 1)
	}
}
