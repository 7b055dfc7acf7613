//go:build js

// Package browser connects a web page to the server that it came from, by WebTransport or else by WebSocket. It works
// in a page that cmd/hindsight-web has built, whose net.js is its other half. Package quic has the server's end.
package browser

import (
	"context"
	"fmt"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/frame"
	"github.com/hindsight/hindsight/netsync/transport/internal/queue"
	"github.com/hindsight/hindsight/netsync/transport/internal/shape"
)

const (
	maxDatagrams    = 256
	maxBacklogBytes = 256 << 10
	// A WebSocket with this much unsent takes no more datagrams, as they would go stale.
	staleBytes = 4 << 10
	// A server sends something every second on a WebSocket, so a shorter silence means nothing.
	shortestSilence = 3 * time.Second
	// A browser keeps its congestion window to itself.
	bytesPerSecond = 64 << 10
)

// What receive returns.
const (
	gotNothing = iota
	gotDatagram
	gotStream
	gotEnd
)

type arrival struct{ bytes, ageMillis float64 }

//go:wasmimport net receive
func receive(id int32, into unsafe.Pointer, room int32, notes unsafe.Pointer) int32

//go:wasmimport net sendDatagram
func sendDatagram(id int32, start unsafe.Pointer, bytes int32)

//go:wasmimport net send
func send(id int32, start unsafe.Pointer, bytes int32)

//go:wasmimport net backlog
func backlog(id int32) int32

//go:wasmimport net hangUp
func hangUp(id int32, linger bool)

// Conn is a page's connection. It has no goroutine: the browser queues what arrives, and each Receive collects that.
type Conn struct {
	id       int32
	fallback bool
	// idleTimeout is the server's, and ends a silent WebSocket. QUIC sees to that by itself.
	idleTimeout time.Duration
	closed      *transport.Closed

	opened           time.Time
	polled, silence  time.Duration
	up, down         shape.Shaper
	out, in          queue.Queue // datagrams, until the simulated link lets them through
	messages         queue.Queue
	unframed, frames []byte
	chunk            [16 << 10]byte
	arrival          arrival
}

var _ transport.Conn = (*Conn)(nil)

// Dial connects to the page's server. ctx bounds only the attempt. A refusal comes later, through Err.
func Dial(ctx context.Context) (*Conn, error) {
	var conn *Conn
	result := make(chan error, 1)
	var done js.Func
	done = js.FuncOf(func(_ js.Value, args []js.Value) any {
		done.Release()
		switch id := int32(args[0].Int()); {
		case id == 0:
			result <- fmt.Errorf("cannot connect to the server: %s", args[1].String())
		case ctx.Err() != nil:
			hangUp(id, false)
		default:
			conn = &Conn{id: id, fallback: args[1].Bool(), opened: time.Now()}
			conn.idleTimeout = max(time.Duration(args[2].Int())*time.Millisecond, shortestSilence)
			result <- nil
		}
		return nil
	})

	js.Global().Get("hindsight").Get("net").Call("dial", done)
	select {
	case err := <-result:
		return conn, err
	case <-ctx.Done():
		if conn != nil {
			return conn, nil
		}
		return nil, ctx.Err()
	}
}

// SetLink simulates a bad link for datagrams, above the transport. It panics on a link that fails Validate.
func (c *Conn) SetLink(link transport.Link) {
	shape.MustBeValid(link)
	c.up.Seed(link.Seed, 0)
	c.down.Seed(link.Seed, 1)
	c.up.Set(link.Up)
	c.down.Set(link.Down)
}

func pass(link *shape.Shaper, to *queue.Queue, at time.Duration, datagram []byte) {
	arrivals, copies := link.Pass(at, len(datagram))
	for _, due := range arrivals[:copies] {
		if to.Len() == maxDatagrams {
			to.Drop()
		}
		to.Push(due, datagram)
	}
}

// SendDatagram implements [transport.Conn].
func (c *Conn) SendDatagram(p []byte) {
	if len(p) > transport.MaxDatagramBytes {
		return
	}
	now := time.Since(c.opened)
	pass(&c.up, &c.out, now, p)
	c.flush(now)
}

func (c *Conn) flush(now time.Duration) {
	for c.closed == nil && c.out.Due(now) {
		p := c.out.Pop().Data
		switch {
		case !c.fallback:
			sendDatagram(c.id, unsafe.Pointer(unsafe.SliceData(p)), int32(len(p)))
		case backlog(c.id) < staleBytes:
			c.write(frame.Append(c.frames[:0], frame.Datagram, p))
		}
	}
}

func (c *Conn) write(frames []byte) {
	c.frames = frames
	send(c.id, unsafe.Pointer(&frames[0]), int32(len(frames)))
}

// SendMessage implements [transport.Conn].
func (c *Conn) SendMessage(p []byte) error {
	switch {
	case c.closed != nil:
		return c.closed
	case len(p) > transport.MaxMessageBytes:
		return transport.ErrTooLarge
	case int(backlog(c.id))+len(p) > maxBacklogBytes:
		return transport.ErrBacklog
	}
	c.write(frame.Append(c.frames[:0], frame.Message, p))
	return nil
}

// ReceiveDatagram implements [transport.Conn].
func (c *Conn) ReceiveDatagram() (p []byte, waited time.Duration, ok bool) {
	now := c.collect()
	if !c.in.Due(now) {
		return nil, 0, false
	}
	packet := c.in.Pop()
	return packet.Data, now - packet.At, true
}

// ReceiveMessage implements [transport.Conn].
func (c *Conn) ReceiveMessage() (p []byte, ok bool) {
	c.collect()
	if c.messages.Len() == 0 {
		return nil, false
	}
	return c.messages.Pop().Data, true
}

// collect takes in what the browser has queued, and returns the time.
func (c *Conn) collect() (now time.Duration) {
	now = time.Since(c.opened)
	c.flush(now)
	c.silence += min(now-c.polled, time.Second) // a stall of the page's own is no silence
	c.polled = now

	for c.closed == nil && c.messages.Bytes() < maxBacklogBytes {
		kind := receive(c.id, unsafe.Pointer(&c.chunk), int32(len(c.chunk)), unsafe.Pointer(&c.arrival))
		silentSocket := kind == gotNothing && c.fallback && c.silence > c.idleTimeout
		if kind == gotEnd || silentSocket {
			c.end(&transport.Closed{Reason: transport.ReasonTimeout}, false)
		}
		if kind != gotDatagram && kind != gotStream {
			break
		}

		c.silence = 0
		data := c.chunk[:int(c.arrival.bytes)]
		at := now - time.Duration(c.arrival.ageMillis*float64(time.Millisecond))
		if kind == gotDatagram {
			pass(&c.down, &c.in, at, data)
		} else {
			rest := c.divide(append(c.unframed, data...), at)
			c.unframed = append(c.unframed[:0], rest...)
		}
	}
	return now
}

// divide takes the whole frames from a stream, and returns the rest.
func (c *Conn) divide(stream []byte, at time.Duration) (rest []byte) {
	for c.closed == nil && len(stream) >= frame.HeaderBytes {
		kind, length, err := frame.Header(stream)
		if err != nil {
			c.Close(transport.ReasonProtocol, "the message stream broke: "+err.Error())
		}
		if err != nil || len(stream) < frame.HeaderBytes+length {
			break
		}

		body := stream[frame.HeaderBytes:][:length]
		stream = stream[frame.HeaderBytes+length:]
		switch {
		case kind == frame.Close:
			c.end(frame.Closed(body), false)
		case kind == frame.Message:
			c.messages.Push(0, body)
		case length > 0:
			pass(&c.down, &c.in, at, body)
		}
	}
	return stream
}

// Budget implements [transport.Conn].
func (c *Conn) Budget(sendsPerSecond int) int {
	if c.closed != nil || c.fallback && backlog(c.id) >= staleBytes {
		return transport.MinBudgetBytes
	}
	return max(transport.MinBudgetBytes, bytesPerSecond/max(sendsPerSecond, 1))
}

// RemoteAddr implements [transport.Conn].
func (c *Conn) RemoteAddr() string { return Server() }

// Server returns where the page came from, as HOST:PORT.
func Server() string { return js.Global().Get("hindsight").Get("server").String() }

// Close implements [transport.Conn].
func (c *Conn) Close(reason transport.Reason, text string) {
	if c.closed == nil {
		closed := &transport.Closed{Reason: reason, Text: text[:min(len(text), transport.MaxCloseTextBytes)]}
		c.write(frame.AppendClose(nil, closed))
		c.end(closed, true)
	}
}

func (c *Conn) end(closed *transport.Closed, linger bool) {
	c.closed = closed
	hangUp(c.id, linger)
}

// Err implements [transport.Conn].
func (c *Conn) Err() error {
	if c.closed == nil {
		return nil
	}
	return c.closed
}
