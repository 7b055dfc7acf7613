// Package command carries a client's input to the server: redundantly, in order, and at most once.
// A command's number is the tick that it is meant for, so no client can run more than one a tick.
package command

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// MaxPerPacket bounds the commands that one packet repeats.
	MaxPerPacket = 48
	// MaxRequests bounds the requests that a client may have waiting.
	MaxRequests = 32

	// waitUnit is the precision of Header.Waited.
	waitUnit          = 250 * time.Microsecond
	requestNumberBits = 8

	// The Golomb orders of a packet's numbers, and the limits of those that have no other.
	waitOrder, maxWaitUnits             = 5, 1 << 32
	viewStepOrder, eyeStepOrder         = 6, 2
	requestTypeOrder                    = 1
	requestAgeOrder, maxRequestAgeTicks = 2, 1 << 40
)

var errNoSuchRequest = errors.New("a request has a type that does not exist")

// Stamp says how to rebuild the picture that was on screen.
type Stamp struct {
	View netsync.Time  // when other entities were drawn
	Eye  netsync.Time  // when the player's own were, as a command number and a fraction
	Held snapshot.Held // the datagrams that they were drawn from
}

// Command is one tick of input.
type Command struct {
	Number int64
	Stamp  Stamp
	Input  []int32
	Extras
}

// Request is a message that runs exactly once: with its own command, or else with the first later one that runs.
type Request struct {
	Type    int
	Command int64
	Words   []int32
}

// Format is what both ends must agree on.
type Format struct {
	Input    *schema.Type
	Requests []*schema.Type
	TickRate int
}

// Header starts a packet. Then come the waiting requests, and the commands from the newest back, so that a
// reader can stop at the first that it has.
type Header struct {
	Held   snapshot.Held
	Waited time.Duration // between the arrival of the newest datagram and this packet
	Newest int64         // the number of the first command
}

func (h Header) write(w *bitio.Writer) {
	h.Held.Write(w)
	w.Uint(uint64(max(h.Waited, 0)/waitUnit), waitOrder)
	w.Bits(uint64(h.Newest), bitio.CounterBits)
}

func readHeader(r *bitio.Reader, nearSeq, tick int64) Header {
	return Header{
		Held:   snapshot.ReadHeld(r, nearSeq),
		Waited: time.Duration(r.Bounded(waitOrder, maxWaitUnits)) * waitUnit,
		Newest: r.Counter(tick),
	}
}

// before is what a command is coded against when it is the first of its packet.
func (h Header) before() Command {
	next := netsync.AtTick(h.Newest + 1)
	return Command{Number: h.Newest + 1, Stamp: Stamp{View: next, Eye: next, Held: h.Held}}
}

func (f *Format) write(w *bitio.Writer, c, later *Command) {
	viewStep := later.Stamp.View - c.Stamp.View
	eyeStep := later.Stamp.Eye - c.Stamp.Eye
	w.Int(int64(viewStep-netsync.OneTick), viewStepOrder)
	w.Int(int64(eyeStep-viewStep), eyeStepOrder)
	c.Stamp.Held.WriteBefore(w, later.Stamp.Held)
	f.Input.Write(w, later.Input, c.Input)
	f.writeExtras(w, &c.Extras)
}

func (f *Format) read(r *bitio.Reader, c, later *Command) {
	viewStep := netsync.Time(int32(r.Int(viewStepOrder))) + netsync.OneTick
	eyeStep := netsync.Time(int32(r.Int(eyeStepOrder))) + viewStep
	c.Number = later.Number - 1
	c.Stamp = Stamp{later.Stamp.View - viewStep, later.Stamp.Eye - eyeStep, snapshot.ReadHeldBefore(r, later.Stamp.Held)}
	f.Input.Read(r, later.Input, c.Input)
	f.readExtras(r, &c.Extras)
}

func (f *Format) writeRequest(w *bitio.Writer, request *Request, newest int64) {
	w.Uint(uint64(request.Type), requestTypeOrder)
	w.Uint(uint64(newest-request.Command), requestAgeOrder)
	f.Requests[request.Type].Write(w, nil, request.Words)
}

// readRequest reuses the request's storage.
func (f *Format) readRequest(r *bitio.Reader, request *Request, newest int64) {
	index := r.Uint(requestTypeOrder)
	if index >= uint64(len(f.Requests)) {
		r.Fail(fmt.Errorf("%w: %d", errNoSuchRequest, index))
		return
	}

	t := f.Requests[index]
	request.Type = int(index)
	request.Command = newest - r.Bounded(requestAgeOrder, maxRequestAgeTicks)
	request.Words = append(request.Words[:0], make([]int32, len(t.Words))...)
	t.Read(r, nil, request.Words)
}

// ring holds commands by number.
type ring []Command

func newRing(size int, input *schema.Type) ring {
	commands := make(ring, size)
	width := len(input.Words)
	words := make([]int32, size*width)
	for i := range commands {
		commands[i].Input = words[i*width : (i+1)*width : (i+1)*width]
	}
	return commands
}

func (r ring) place(number int64) *Command { return &r[uint64(number)%uint64(len(r))] }

func (r ring) find(number int64) *Command {
	if c := r.place(number); c.Number == number {
		return c
	}
	return nil
}

// Neutral turns a command into the one that stands in for a missing successor: nothing held, the same aim.
func (f *Format) Neutral(c *Command, number int64) {
	for i := range f.Input.Words {
		if !f.Input.Words[i].Aim {
			c.Input[i] = 0
		}
	}
	c.Number = number
	c.Extras = Extras{}
}

// CopyFrom makes c equal to another command, in c's own storage.
func (c *Command) CopyFrom(other *Command) {
	c.Number = other.Number
	c.Stamp = other.Stamp
	c.Extras = other.Extras
	copy(c.Input, other.Input)
}
