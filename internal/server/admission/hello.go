package admission

import (
	"fmt"

	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// readHello keeps the hello of a client that can play the game, or says why its connection must close.
func (g *Gate) readHello(h *handshake, message []byte) *transport.Closed {
	hello, err := control.Decode[control.Hello](message)
	if err != nil || control.KindOf(message) != control.KindHello {
		return &transport.Closed{Reason: transport.ReasonProtocol, Text: "the first message is not a hello"}
	}
	if hello.Query {
		_ = h.conn.SendMessage(control.Encode(control.KindInfo, g.QueryAnswer())) // the connection closes either way
		return &transport.Closed{Reason: transport.ReasonLeft}
	}
	if difference := g.differs(&hello); difference != "" {
		return &transport.Closed{Reason: transport.ReasonVersion, Text: difference}
	}
	h.hello = &hello
	return nil
}

// applyPolicy starts to verify a hello, or says why its connection must close. It runs when the hello's turn has come,
// so that a ban or a drain also holds for those that were waiting.
func (g *Gate) applyPolicy(h *handshake) *transport.Closed {
	if g.Policy.Admit != nil {
		if refusal := g.Policy.Admit(h.hello, h.conn.RemoteAddr()); refusal != nil {
			return refusal
		}
	}
	if g.Policy.Verify != nil {
		h.verification = g.Policy.Verify(h.hello, h.conn.RemoteAddr())
		g.verifying++
	}
	return nil
}

// differs says why a client cannot play the server's game, or returns "".
func (g *Gate) differs(hello *control.Hello) string {
	def := g.world.Def
	if hello.Protocol != control.Protocol {
		return fmt.Sprintf("the server speaks protocol %d and the client %d: update the older one", control.Protocol, hello.Protocol)
	}
	if hello.Game != def.Name {
		return fmt.Sprintf("the server runs the game %q and the client %q", def.Name, netsync.NewName(hello.Game).String())
	}
	if mismatch := control.Mismatch(g.hashes, hello.Types); mismatch != "" {
		return mismatch + ": build both ends from the same source"
	}
	return ""
}

// welcome makes a player of a connection, or says why it must close.
func (g *Gate) welcome(conn transport.Conn, hello *control.Hello) *transport.Closed {
	w := g.world
	if old := g.roster.ByRejoinKey(hello.Rejoin); old != nil && !old.Gone() { // its link has failed unnoticed
		old.Dismiss(transport.ReasonLeft, "the player rejoined on another connection")
		g.roster.Remove(old, true)
	}
	if limit := g.roster.Limits.MaxPlayers; g.roster.Clients() >= limit {
		return &transport.Closed{Reason: transport.ReasonFull, Text: "it holds " + letters.Count(limit, "player")}
	}

	wasAway := g.roster.ByRejoinKey(hello.Rejoin)
	p := g.roster.AddClient(hello.Name, link.New(w, g.clock, conn, g.newSender()), wasAway)
	p.Token = hello.Token
	p.Reloads = hello.Reloads
	p.Predicted.Preferences = link.Allowed(w, hello.Preferences)
	p.Link.SendMessage(control.Encode(control.KindWelcome, control.Welcome{
		Info: g.Info(), Player: uint32(p.ID), Seed: p.Predicted.Seed, FirstSeq: p.Link.Sender().NextSeq(), Rejoin: p.RejoinKey(),
	}))
	p.Link.OfferLevel()
	w.Log.Info("player joined", "player", p.ID, "name", p.Name, "address", conn.RemoteAddr(), "rejoined", wasAway != nil)
	g.roster.Joined.Raise(p)
	return nil
}

func (g *Gate) newSender() *snapshot.Sender {
	usualEntities := min(2*g.roster.Limits.MaxPlayers+96, 224)
	sender := snapshot.NewSender(g.store, g.world.Tick(), usualEntities)
	sender.LagTicks = g.world.Ticks(world.LagAllowance)
	return sender
}
