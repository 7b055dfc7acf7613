package link

import (
	"time"

	"github.com/hindsight/hindsight/internal/wire/command"
)

// What one client may send. Datagrams over the rate are dropped, and a second burst of them ends the connection.
const (
	datagramsPerSecond = 256
	datagramBurst      = 256
	messagesPerSecond  = 10
	messageBurst       = 40
	requestsPerSecond  = 20
	requestBurst       = command.MaxRequests

	// A gap of more than shortestStall between two reads is the server's own doing.
	shortestStall = 250 * time.Millisecond
)

// allowances fill each tick and drain with use.
type allowances struct{ datagrams, messages, requests float64 }

var fullAllowances = allowances{datagramBurst, messageBurst, requestBurst}

// refill moves each allowance a tick towards its burst. After a gap it adds what an honest client sent meanwhile.
func (a *allowances) refill(ticksPerSecond float64, gap time.Duration) {
	var stallSeconds float64
	if gap > shortestStall {
		stallSeconds = min(gap, commandTimeout).Seconds()
	}
	refill := func(allowance *float64, perSecond, burst, stallSeconds float64) {
		step := perSecond / ticksPerSecond
		*allowance += min(max(burst-*allowance, -step), step) + float64(perSecond*stallSeconds)
	}
	refill(&a.datagrams, datagramsPerSecond, datagramBurst, stallSeconds)
	refill(&a.messages, messagesPerSecond, messageBurst, stallSeconds)
	refill(&a.requests, requestsPerSecond, requestBurst, 0)
}

// NextRequest takes the next request that is due from an inbox. One that exceeds the rate runs later: none is lost.
func (l *Link) NextRequest(inbox *command.Inbox) *command.Request {
	if l.allowed.requests < 1 {
		return nil
	}
	request := inbox.NextRequest()
	if request != nil {
		l.allowed.requests--
	}
	return request
}
