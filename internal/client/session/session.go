// Package session is a client's connection and its reliable stream: the handshake, the level, reliable events and replays.
package session

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics/maps"
)

// Phase is game.Phase.
type Phase uint8

// The phases of a connection.
const (
	Connecting Phase = iota
	Loading
	Playing
	Ended
)

const (
	maxMessagesPerFrame = 256
	// preferencesPeriod keeps a dragged slider under the server's limit on messages.
	preferencesPeriod = 250 * time.Millisecond
	// renamePeriod does the same for a script that sets the name.
	renamePeriod = time.Second
	// welcomeTimeout outlasts a handshake at the longest delay that a link may be given.
	welcomeTimeout = 30 * time.Second
)

var errUnexpected = errors.New("the server sent a message out of turn")

// Host is what the program around a client offers it. Any field may be zero.
type Host struct {
	// FindMap looks for a map on this machine before it is downloaded.
	FindMap func(name string) (maps.Source, bool)
	// Downloads keeps what is downloaded.
	Downloads *level.Downloads
	// CanDraw keeps the client out of a level until the host is able to show it.
	CanDraw func(*maps.Map) bool
	// Reloads is control.Hello.Reloads.
	Reloads bool
}

// Welcomed is the server's answer to a hello, and how long that took.
type Welcomed struct {
	control.Welcome
	RoundTrip time.Duration
}

// Traffic counts the game's own bytes, without the transport's.
type Traffic struct{ BytesDown, BytesUp int64 }

// Session is a connection, and how far it has got.
type Session struct {
	Host Host
	// These hear of what the server sends, as it arrives.
	Welcomes world.Signal[Welcomed]
	Offers   world.Signal[control.Level]
	Events   world.Signal[snapshot.Event]
	Replays  world.Signal[[]byte]

	world   *world.World
	conn    transport.Conn
	phase   Phase
	traffic Traffic

	hello                  control.Hello
	greeted, welcomed      bool
	helloAt, preferencesAt time.Duration
	wantedName             string
	renamedAt              time.Duration
	welcome                control.Welcome
	loading                loading
	// replay holds the bytes of one that is arriving.
	replay []byte

	watchdog watchdog
}

// New returns a session that has not yet spoken.
func New(w *world.World, conn transport.Conn, hello control.Hello) *Session {
	return &Session{world: w, conn: conn, hello: hello, wantedName: hello.Name}
}

// Phase returns how far the connection has got.
func (s *Session) Phase() Phase { return s.phase }

// Playing reports whether the client has the level and a snapshot of it.
func (s *Session) Playing() bool { return s.phase == Playing }

// Welcome returns the server's, which is zero until it has come.
func (s *Session) Welcome() *control.Welcome { return &s.welcome }

// Traffic returns the bytes so far.
func (s *Session) Traffic() Traffic { return s.traffic }

// Conn returns the connection.
func (s *Session) Conn() transport.Conn { return s.conn }

// Close ends the connection, and tells the server why.
func (s *Session) Close(reason transport.Reason, text string) {
	s.conn.Close(reason, text)
	s.phase = Ended
}

// Rename asks the server for another name, which it may delay or ignore.
func (s *Session) Rename(name string) { s.wantedName = name }

// SendDatagram sends a packet of commands.
func (s *Session) SendDatagram(packet []byte) {
	s.traffic.BytesUp += int64(len(packet))
	s.conn.SendDatagram(packet)
}

// ReceiveDatagram is that of a transport.Conn.
func (s *Session) ReceiveDatagram() (data []byte, waited time.Duration, ok bool) {
	data, waited, ok = s.conn.ReceiveDatagram()
	s.traffic.BytesDown += int64(len(data))
	return data, waited, ok
}

// Converse says what the client has to say at a time, and reads the server's messages.
func (s *Session) Converse(now time.Duration, preferences control.Preferences) {
	if !s.greeted {
		s.greeted = true
		s.helloAt = now
		s.hello.Preferences = preferences
		s.hello.Name = s.wantedName
		s.hello.Reloads = s.Host.Reloads
		s.tell(control.Encode(control.KindHello, s.hello))
	}
	if s.hello.Preferences != preferences && now-s.preferencesAt > preferencesPeriod {
		s.hello.Preferences = preferences
		s.preferencesAt = now
		s.tell(control.Encode(control.KindPreferences, preferences))
	}
	if s.hello.Name != s.wantedName && now-s.renamedAt > renamePeriod {
		s.hello.Name = s.wantedName
		s.renamedAt = now
		s.tell(control.Encode(control.KindRename, control.Rename{Name: s.wantedName}))
	}

	for range maxMessagesPerFrame {
		message, ok := s.conn.ReceiveMessage()
		if !ok {
			break
		}
		s.traffic.BytesDown += int64(len(message))
		if err := s.take(now, message); err != nil {
			s.Close(transport.ReasonProtocol, err.Error())
			return
		}
	}

	s.enterLevel()
	if s.phase == Connecting && now-s.helloAt > welcomeTimeout {
		s.Close(transport.ReasonTimeout, "the server did not answer")
	}
	if s.conn.Err() != nil {
		s.phase = Ended
	}
}

func (s *Session) tell(message []byte) {
	s.traffic.BytesUp += int64(len(message))
	if err := s.conn.SendMessage(message); err != nil {
		s.Close(transport.ReasonTimeout, err.Error())
	}
}

func (s *Session) take(now time.Duration, message []byte) error {
	kind := control.KindOf(message)
	if isWelcome := kind == control.KindWelcome; isWelcome == s.welcomed { // it comes first, and once
		return errUnexpected
	}
	switch kind {
	case control.KindWelcome:
		return s.takeWelcome(now, message)
	case control.KindLevel:
		return s.takeOffer(message)
	case control.KindChunk:
		return s.takeChunk(message[1:])
	case control.KindReplay:
		return s.takeReplay(message[1:])
	case control.KindEvent:
		return s.takeEvent(message[1:])
	default:
		return errUnexpected
	}
}

func (s *Session) takeWelcome(now time.Duration, message []byte) error {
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
	s.welcome = welcome
	s.welcomed = true
	s.phase = Loading
	s.world.Rules = welcome.Rules
	s.Welcomes.Raise(Welcomed{welcome, now - s.helloAt})
	return nil
}

func (s *Session) takeEvent(body []byte) error {
	tick, length := binary.Varint(body)
	if length <= 0 {
		return errors.New("a reliable event has no tick")
	}
	r := bitio.NewReader(body[length:])
	format := s.world.Format()
	eventType, words := format.ReadEvent(&r, nil)
	if r.Err() != nil {
		return fmt.Errorf("reliable event: %w", r.Err())
	}
	s.Events.Raise(snapshot.Event{Type: eventType, Tick: tick, Words: words})
	return nil
}

// takeReplay takes the next bytes of a replay, or none to end it.
func (s *Session) takeReplay(chunk []byte) error {
	s.replay = append(s.replay, chunk...)
	if len(s.replay) > control.MaxReplayBytes {
		return errors.New("a replay is over 2 MiB")
	}
	if len(chunk) == 0 {
		s.Replays.Raise(s.replay)
		s.replay = nil
	}
	return nil
}
