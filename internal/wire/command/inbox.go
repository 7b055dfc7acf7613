package command

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// Window is how many commands past the last that ran the server holds.
const Window = 128

var errTooMany = errors.New("too many commands or requests")

// Inbox is the server's half.
type Inbox struct {
	Format
	// waiting holds the commands that have not run, in order. They are few, so a list stays in the cache where a ring
	// would not. The places beyond its length keep their storage.
	waiting []Command
	scratch [2]Command
	// Last is the command that ran last.
	Last Command
	// complete is the newest number up to which no command is missing, so it is never before Last's.
	complete int64
	// newest is the highest number that has arrived.
	newest       int64
	gapSinceTick int64

	// Early counts the commands dropped for being too far ahead, and Replayed the packets that held nothing new.
	Early, Replayed int64

	requestsIn, requestsRun uint8
	scratchRequest          Request
	requests                *[MaxRequests]Request
}

// NewInbox returns an inbox whose first command follows last.
func NewInbox(format Format, last int64) *Inbox {
	const spares = 3 // Last, and the two of scratch
	places := newRing(spares+Window, format.Input)
	in := &Inbox{
		Format:   format,
		Last:     places[0],
		scratch:  [2]Command(places[1:]),
		waiting:  places[spares:spares],
		complete: last,
		newest:   last,
	}
	in.Last.Number = last
	in.requests = new([MaxRequests]Request)
	return in
}

// hold keeps a copy of a command, unless the inbox has it already. The command must be within the Window.
func (in *Inbox) hold(c *Command) (fresh bool) {
	at := len(in.waiting)
	for at > 0 && in.waiting[at-1].Number >= c.Number {
		at--
	}
	if at < len(in.waiting) && in.waiting[at].Number == c.Number {
		return false
	}

	place := in.waiting[:len(in.waiting)+1][len(in.waiting)]
	place.CopyFrom(c)
	in.waiting = slices.Insert(in.waiting, at, place)
	in.newest = max(in.newest, c.Number)
	return true
}

func (in *Inbox) dropFirst() {
	first := in.waiting[0]
	last := len(in.waiting) - 1
	copy(in.waiting, in.waiting[1:])
	in.waiting[last] = first
	in.waiting = in.waiting[:last]
}

// Receive takes in a packet. nearSeq is a datagram that was sent lately.
func (in *Inbox) Receive(data []byte, nearSeq, tick int64) (Header, error) {
	r := bitio.NewReader(data)
	header := readHeader(&r, nearSeq, tick)
	in.readRequests(&r, header.Newest)

	first := header.before()
	later := &first
	fresh := false
	for n := 0; later.Number-1 > in.complete && r.Bool(); n++ {
		if n == MaxPerPacket {
			r.Fail(errTooMany)
		}
		c := &in.scratch[n%2]
		in.read(&r, c, later)
		if r.Err() != nil {
			break
		}
		if c.Number > in.Last.Number+Window {
			in.Early++
		} else if in.hold(c) {
			fresh = true
		}
		later = c
	}

	for i := range in.waiting {
		if in.waiting[i].Number == in.complete+1 {
			in.complete++
		}
	}
	if err := r.Err(); err != nil {
		return header, fmt.Errorf("command packet: %w", err)
	}
	if !fresh {
		in.Replayed++
	}
	return header, nil
}

func (in *Inbox) readRequests(r *bitio.Reader, newest int64) {
	var number uint8
	for n := 0; r.Bool(); n, number = n+1, number+1 {
		switch n {
		case 0:
			number = uint8(r.Bits(requestNumberBits))
		case MaxRequests:
			r.Fail(errTooMany)
		}
		in.readRequest(r, &in.scratchRequest, newest)
		hasRoom := in.requestsIn-in.requestsRun < MaxRequests
		if r.Err() == nil && number == in.requestsIn && hasRoom {
			place := &in.requests[number%MaxRequests]
			*place, in.scratchRequest = in.scratchRequest, *place
			in.requestsIn++
		}
	}
}

// Patience is how long the server waits for a command before a neutral one takes its number.
type Patience struct {
	GapTicks     int64 // when a later command has arrived
	SilenceTicks int64 // when none has
}

// Next makes the next command that is due by tick the Last, or reports that there is none.
func (in *Inbox) Next(tick int64, patience Patience) (ok, neutral bool) {
	number := in.Last.Number + 1
	if number > tick {
		return false, false
	}

	if len(in.waiting) > 0 && in.waiting[0].Number == number {
		in.Last.CopyFrom(&in.waiting[0])
		in.dropFirst()
		in.complete = max(in.complete, number)
		in.gapSinceTick = 0
		return true, false
	}

	if in.newest > number && in.gapSinceTick == 0 {
		in.gapSinceTick = tick
	}
	gapExpired := in.newest > number && tick-in.gapSinceTick >= patience.GapTicks
	if !gapExpired && tick-number < patience.SilenceTicks {
		return false, false
	}

	in.Neutral(&in.Last, number)
	in.complete = max(in.complete, number)
	return true, true
}

// SkipTo gives up the numbers before a command without running them.
func (in *Inbox) SkipTo(number int64) {
	in.Last.Number = max(in.Last.Number, number-1)
	in.complete = max(in.complete, in.Last.Number)
	for len(in.waiting) > 0 && in.waiting[0].Number <= in.Last.Number {
		in.dropFirst()
	}
}

// Queued returns how far the newest command held is ahead of the last that ran.
func (in *Inbox) Queued() int64 { return max(in.newest-in.Last.Number, 0) }

// NextRequest returns the next request that is due with the Last command, or nil.
func (in *Inbox) NextRequest() *Request {
	place := in.requestsRun % MaxRequests
	if in.requestsRun == in.requestsIn || in.requests[place].Command > in.Last.Number {
		return nil
	}
	in.requestsRun++
	return &in.requests[place]
}

// RequestsRun returns how many requests have run, modulo 256.
func (in *Inbox) RequestsRun() uint8 { return in.requestsRun }

// Prefetch asks for the commands that Receive and Next read.
func (in *Inbox) Prefetch() {
	prefetch.Slice(in.waiting[:min(len(in.waiting)+1, cap(in.waiting))])
	prefetch.Slice(in.Last.Input)
}
