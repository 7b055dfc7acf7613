package command

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// Kept is how many commands a client remembers: eight seconds at the highest tick rate.
const Kept = 1024

// ErrTooManyRequests is for a request that the client has no room for.
var ErrTooManyRequests = errors.New("32 requests are already waiting for the server: try again later")

// Outbox is the client's half.
type Outbox struct {
	Format
	commands     ring
	newest       int64
	requests     []Request
	firstRequest uint8 // the number of requests[0], modulo 256
	writer       bitio.Writer
	bytes        []byte
}

// NewOutbox returns an empty outbox.
func NewOutbox(format Format) *Outbox {
	return &Outbox{Format: format, commands: newRing(Kept, format.Input)}
}

// Newest returns the number of the last command added, or zero.
func (o *Outbox) Newest() int64 { return o.newest }

// Find returns a kept command, or nil.
func (o *Outbox) Find(number int64) *Command { return o.commands.find(number) }

// Add copies a command, which takes on the requests made since the last.
func (o *Outbox) Add(c *Command) {
	o.commands.place(c.Number).CopyFrom(c)
	o.newest = c.Number
	for i := range o.requests {
		if o.requests[i].Command == 0 {
			o.requests[i].Command = c.Number
		}
	}
}

// Ask queues a request for the next command, and keeps words.
func (o *Outbox) Ask(requestType int, words []int32) error {
	if len(o.requests) == MaxRequests {
		return ErrTooManyRequests
	}
	o.requests = append(o.requests, Request{Type: requestType, Words: words})
	return nil
}

// Requests returns those that the server has not yet run, oldest first.
func (o *Outbox) Requests() []Request { return o.requests }

// RequestsRun drops the requests that the server has run, given their count modulo 256.
func (o *Outbox) RequestsRun(count uint8) {
	if done := int(count - o.firstRequest); done <= len(o.requests) {
		o.requests = slices.Delete(o.requests, 0, done)
		o.firstRequest = count
	}
}

// Packet codes the waiting requests and the newest commands after acked that fit the budget. The first request
// and the first command always go. The bytes are valid until the next call.
func (o *Outbox) Packet(header Header, acked int64, budgetBytes int) []byte {
	w := &o.writer
	w.Truncate(0)
	header.Newest = o.newest
	header.write(w)

	for i := range o.requests {
		if o.requests[i].Command == 0 {
			break
		}
		start := w.Len()
		w.Bool(true)
		if i == 0 {
			w.Bits(uint64(o.firstRequest), requestNumberBits)
		}
		o.writeRequest(w, &o.requests[i], o.newest)
		if i > 0 && w.Len() > budgetBytes*8/2 { // requests may take half of the packet
			w.Truncate(start)
			break
		}
	}
	w.Bool(false)

	first := header.before()
	later := &first
	for n := 0; n < MaxPerPacket; n++ {
		c := o.Find(later.Number - 1)
		start := w.Len()
		if c == nil || n > 0 && c.Number <= acked {
			break
		}
		w.Bool(true)
		o.write(w, c, later)
		if n > 0 && w.Len() >= budgetBytes*8 {
			w.Truncate(start)
			break
		}
		later = c
	}
	w.Bool(false)

	o.bytes = w.AppendTo(o.bytes[:0])
	return o.bytes
}
