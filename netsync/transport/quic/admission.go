package quic

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
)

var errRefused = errors.New("over a connection limit")

// admission counts handshakes and connections against a listener's limits.
type admission struct {
	config    ListenConfig
	mutex     sync.Mutex
	stats     Stats
	byAddress map[netip.Prefix]int
}

// ticket is one peer's claim on the limits, from its first packet to its end.
type ticket struct {
	address                     netip.Prefix
	pending, charged, connected bool
}

type ticketKey struct{}

// addressGroup is what one subscriber holds: an IPv4 address or an IPv6 /64.
func addressGroup(address net.Addr) netip.Prefix {
	const subscriberBits = 64
	ip := addrPort(address).Addr().WithZone("")
	return netip.PrefixFrom(ip, min(ip.BitLen(), subscriberBits)).Masked()
}

// mustValidate asks for a Retry under load, so that forged addresses can hold
// at most an eighth of the handshakes.
func (a *admission) mustValidate(net.Addr) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.stats.Handshakes < a.config.MaxHandshakes/8 {
		return false
	}
	a.stats.Retries++
	return true
}

// begin decides whether a handshake may start.
func (a *admission) begin(ctx context.Context, client *quicgo.ClientInfo) (context.Context, error) {
	t := &ticket{address: addressGroup(client.RemoteAddr), pending: true}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.stats.Handshakes >= a.config.MaxHandshakes {
		a.stats.RefusedBusy++
		return nil, errRefused
	}

	// An address that may be forged must not use up its owner's allowance.
	if client.AddrVerified && !a.charge(t) {
		return nil, errRefused
	}
	a.stats.Handshakes++
	context.AfterFunc(ctx, func() { a.release(t) })
	return context.WithValue(ctx, ticketKey{}, t), nil
}

// complete decides whether a finished handshake becomes a connection, and says
// why not.
func (a *admission) complete(ctx context.Context, hasRoom bool) *transport.Closed {
	t := ctx.Value(ticketKey{}).(*ticket)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !t.pending { // it has ended already
		return &transport.Closed{Reason: transport.ReasonLeft}
	}

	t.pending = false
	a.stats.Handshakes--
	if !hasRoom || a.stats.Connections >= a.config.MaxConnections {
		a.stats.RefusedFull++
		return &transport.Closed{Reason: transport.ReasonFull}
	}
	if !t.charged && !a.charge(t) {
		return &transport.Closed{Reason: transport.ReasonRefused, Text: "it has too many connections from your address"}
	}

	t.connected = true
	a.stats.Connections++
	a.stats.Accepted++
	return nil
}

func (a *admission) charge(t *ticket) bool {
	if a.byAddress[t.address] >= a.config.MaxPerAddress {
		a.stats.RefusedPerAddress++
		return false
	}
	a.byAddress[t.address]++
	t.charged = true
	return true
}

func (a *admission) release(t *ticket) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if t.pending {
		t.pending = false
		a.stats.Handshakes--
		a.stats.FailedHandshakes++
	}
	if t.connected {
		a.stats.Connections--
	}
	if t.charged {
		a.byAddress[t.address]--
		if a.byAddress[t.address] == 0 {
			delete(a.byAddress, t.address)
		}
	}
}

func (a *admission) snapshot() Stats {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.stats
}
