package frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	maxMessagesPerFrame = 256
	// preferencesPeriod keeps a dragged slider under the server's limit on messages.
	preferencesPeriod = 250 * time.Millisecond
	// welcomeTimeout outlasts a handshake at the longest delay that a link may be given.
	welcomeTimeout = 30 * time.Second
)

var errUnexpected = errors.New("the server sent a message out of turn")

// converse is the client's side of the reliable stream: the handshake, the level and reliable events.
func converse(c *client.Client) {
	if !c.Greeted {
		c.Greeted = true
		c.HelloAt = c.Now
		c.Hello.Preferences = c.Pilot.Preferences
		tell(c, control.Encode(control.KindHello, c.Hello))
	}
	if c.Hello.Preferences != c.Pilot.Preferences && c.Now-c.PreferredAt > preferencesPeriod {
		c.Hello.Preferences = c.Pilot.Preferences
		c.PreferredAt = c.Now
		tell(c, control.Encode(control.KindPreferences, c.Pilot.Preferences))
	}
	for range maxMessagesPerFrame {
		message, ok := c.Conn.ReceiveMessage()
		if !ok {
			break
		}
		c.Stats.BytesDown += int64(len(message))
		if err := takeServerMessage(c, message); err != nil {
			c.Fail(transport.ReasonProtocol, err)
			return
		}
	}
	if c.Loaded && !c.Entered && (c.CanDraw == nil || c.CanDraw(c.Level.Map)) {
		c.Entered = true
		tell(c, control.Encode(control.KindReady, control.Epoch{Epoch: c.Offer.Epoch}))
	}
	if c.Phase == client.Connecting && c.Now-c.HelloAt > welcomeTimeout {
		c.Fail(transport.ReasonTimeout, errors.New("the server did not answer"))
	}
}

func tell(c *client.Client, message []byte) {
	c.Stats.BytesUp += int64(len(message))
	if err := c.Conn.SendMessage(message); err != nil {
		c.Fail(transport.ReasonTimeout, err)
	}
}

func takeServerMessage(c *client.Client, message []byte) error {
	kind := control.KindOf(message)
	if (kind == control.KindWelcome) != (c.Receiver == nil) {
		return errUnexpected
	}
	switch kind {
	case control.KindWelcome:
		return takeWelcome(c, message)
	case control.KindLevel:
		return takeLevel(c, message)
	case control.KindChunk:
		return takeChunk(c, message[1:])
	case control.KindReplay:
		return takeReplay(c, message[1:])
	case control.KindEvent:
		return takeReliableEvent(c, message[1:])
	default:
		return errUnexpected
	}
}

func takeWelcome(c *client.Client, message []byte) error {
	welcome, err := control.Decode[control.Welcome](message)
	if err != nil {
		return err
	}
	if err := welcome.Validate(); err != nil {
		return fmt.Errorf("the server's rules: %w", err)
	}
	if welcome.FirstSeq <= 0 || welcome.FirstSeq > control.MaxTick {
		return errors.New("the server's first datagram has an impossible number")
	}
	c.Welcome = welcome
	c.Rules = welcome.Rules
	c.Phase = client.Loading
	c.Outbox.TickRate = c.TickRate
	c.Pilot.ID = components.ID(welcome.Player)
	c.Pilot.Seed = welcome.Seed
	c.Receiver = snapshot.NewReceiver(c.Format(), welcome.FirstSeq)
	c.Frame.Receiver = c.Receiver
	c.Sync = clock.NewSync(clock.Config{
		TickRate: c.TickRate, IntervalTicks: float64(c.IntervalTicks()), MaxDelayTicks: c.LocalTicks(c.MaxViewDelay),
	}, c.LocalTicks(c.Now), c.LocalTicks(c.Now-c.HelloAt))
	return nil
}

func takeLevel(c *client.Client, message []byte) error {
	offer, err := control.Decode[control.Level](message)
	if err != nil {
		return err
	}
	if offer.Bytes < 0 || offer.Bytes > control.MaxMapBytes || offer.PackedBytes > offer.Bytes+offer.Bytes/100+1024 || offer.Tick <= 0 || offer.Tick > control.MaxTick {
		return fmt.Errorf("the server offers a map of %d bytes at tick %d: the limit is %d MiB", offer.Bytes, offer.Tick, control.MaxMapBytes>>20)
	}
	offer.Name = netsync.NewText(offer.Name).String()
	c.Offer = offer
	c.Download = nil
	c.Phase = client.Loading
	c.Entered = false
	c.Loaded = false
	c.KnownTick = offer.Tick
	c.KnownAt = c.Now
	if offer.Bytes == 0 {
		return enter(c, level.Bare(c.Def.Collision))
	}
	if loaded := c.Def.LoadedLevel(offer.SHA256); loaded != nil {
		return enter(c, loaded)
	}
	for _, find := range []func(string) (maps.Source, bool){c.Def.OwnMap, c.FindMap} {
		if find == nil {
			continue
		}
		if source, found := find(offer.Name); found && level.Digest(source.Data) == offer.SHA256 {
			return load(c, source)
		}
	}
	c.Download = c.Downloads.Held(offer)
	if len(c.Download) == offer.PackedBytes {
		if source, err := unpack(c); err == nil {
			return load(c, source)
		}
		c.Download = []byte{}
	}
	c.Log.Info("downloading the map", "map", offer.Name, "bytes", offer.PackedBytes, "held", len(c.Download))
	tell(c, control.Encode(control.KindWantMap, control.Epoch{Epoch: offer.Epoch, Offset: len(c.Download)}))
	return nil
}

func takeChunk(c *client.Client, chunk []byte) error {
	if c.Download == nil || len(c.Download)+len(chunk) > c.Offer.PackedBytes {
		return errUnexpected
	}
	c.Download = append(c.Download, chunk...)
	if err := c.Downloads.Keep(c.Offer, c.Download, len(chunk)); err != nil {
		c.Log.Warn("the map will not be kept for next time", "error", err)
	}
	if len(c.Download) < c.Offer.PackedBytes {
		return nil
	}
	source, err := unpack(c)
	if err != nil {
		return err
	}
	return load(c, source)
}

// unpack ends a download that has all its bytes.
func unpack(c *client.Client) (maps.Source, error) {
	data, err := level.Unpack(c.Download, c.Offer.Bytes)
	c.Download = nil
	if err != nil || level.Digest(data) != c.Offer.SHA256 {
		c.Downloads.Discard(c.Offer)
		return maps.Source{}, fmt.Errorf("the map %s arrived damaged: join again to fetch it afresh", c.Offer.Name)
	}
	return maps.Source{Name: c.Offer.Name, Data: data}, nil
}

func load(c *client.Client, source maps.Source) error {
	loaded, err := c.Def.LoadLevel(source)
	if err != nil {
		return fmt.Errorf("the server's map cannot be read: %w", err)
	}
	return enter(c, loaded)
}

func enter(c *client.Client, next *level.Level) error {
	c.Level = next
	c.Loaded = true
	return nil
}

func takeReliableEvent(c *client.Client, body []byte) error {
	tick, length := binary.Varint(body)
	if length <= 0 {
		return errors.New("a reliable event has no tick")
	}
	r := bitio.NewReader(body[length:])
	event := snapshot.Event{Tick: tick}
	event.Type, event.Words = c.Receiver.ReadEvent(&r, nil)
	if r.Err() != nil {
		return fmt.Errorf("reliable event: %w", r.Err())
	}
	c.Events.Arrive(c.World, event)
	return nil
}

func takeReplay(c *client.Client, chunk []byte) error {
	c.Replay = append(c.Replay, chunk...)
	if len(c.Replay) > control.MaxReplayBytes {
		return errors.New("a replay is over 2 MiB")
	}
	if len(chunk) == 0 {
		c.Replays.Raise(c.Replay)
		c.Replay = nil
	}
	return nil
}
