package server

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/physics"
)

// AudienceKind says how an Audience is read.
type AudienceKind uint8

// The kinds of audience.
const (
	ToEveryone AudienceKind = iota
	ToPlayer                // ID
	ToGroup                 // Group
	ToWatchers              // those who are sent the entity ID
	ToNearby                // those who could see Point
)

// Audience is who is sent an event.
type Audience struct {
	Kind   AudienceKind
	Group  uint16
	ID     components.ID
	Point  physics.Vec3
	Volume *sight.Volume // about Point, once SendSnapshots has looked
}

// Posted is an event that the server has yet to send. Its value is PostedWords[Start:End].
type Posted struct {
	Type       int
	Start, End int
	To         Audience
	// Player and Command name the command that caused it, if the player's client expects a copy.
	Player  components.ID
	Command int64
	Coded   *snapshot.CodedEvent
}

// Mail is the events that a server has raised.
type Mail struct {
	Posted      []Posted
	PostedWords []int32
	// Sent is how many of Posted have gone. They stay until the next tick, for recorders.
	Sent int
}

func (m *Mail) dropSent() {
	m.Posted = slices.Delete(m.Posted, 0, m.Sent)
	m.Sent = 0
	if len(m.Posted) == 0 {
		m.PostedWords = m.PostedWords[:0]
	}
}

// Post queues the event at p.
func (s *Server) Post(eventType int, p unsafe.Pointer, to Audience) {
	t := s.Def.Events[eventType]
	start := len(s.PostedWords)
	s.PostedWords = slices.Grow(s.PostedWords, len(t.Words))[:start+len(t.Words)]
	s.CheckRange(t.Capture(p, s.PostedWords[start:]))
	s.Posted = append(s.Posted, Posted{Type: eventType, Start: start, End: len(s.PostedWords), To: to})
}

// PostForCommand is Post for an event of the running command, whose player expects a copy.
func (s *Server) PostForCommand(eventType int, p unsafe.Pointer, to Audience) {
	s.Post(eventType, p, to)
	posted := &s.Posted[len(s.Posted)-1]
	posted.Player = s.Commands.Run.Pilot.ID
	posted.Command = s.World.Tick
}
