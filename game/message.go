package game

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/hindsight/hindsight/internal/server/events"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Timing says how an event travels and when a client fires it.
type Timing uint8

const (
	// OnArrival fires as soon as it arrives, and at most once. It is resent for up to a second, and after that is lost.
	OnArrival = Timing(world.OnArrival)
	// AtViewTime travels likewise, and fires when the drawn world reaches its tick.
	AtViewTime = Timing(world.AtViewTime)
	// Reliably always arrives, in order, and fires then. It cannot be predicted: [Emit] panics, so raise it with [Send].
	Reliably = Timing(world.Reliably)
)

// DefineEvent registers a type of event, a struct with `net` tags. It holds at most 96 values.
func DefineEvent[T, I any](g *Game[I], timing Timing) {
	g.registry.AddEvent(reflect.TypeFor[T](), world.Timing(timing))
}

func eventType[T any](w *world.World) int {
	index := world.IndexOf(w.Def.Events, reflect.TypeFor[T]())
	if index < 0 {
		panic(fmt.Sprintf("the event %[1]s is not registered: call game.DefineEvent[%[1]s](g, game.OnArrival) before the game starts", reflect.TypeFor[T]()))
	}
	return index
}

// Emit raises an event from a command. The player's own client fires it at once and only once, and withdraws it
// if the prediction proves wrong. Others who are sent Self get it from the server. If the same command raises it with
// another value on the server, it is still the same event, and its player keeps the predicted value.
func Emit[T, I any](c *Command[I], event T) {
	c.state().Commands.Emit(eventType[T](c.entities()), unsafe.Pointer(&event))
}

// EmitTo is [Emit] for an audience, whose players get the event even if they are not sent Self. The player's own client
// always fires it, so with Only(c.Player) it is the reply to a request.
func EmitTo[T, I any](c *Command[I], to Audience, event T) {
	Emit(c, event)
	if c.server != nil {
		c.server.side.Events.Readdress(to.to)
	}
}

// Audience is who is sent an event.
type Audience struct{ to relevancy.Audience }

// Everyone is every player.
func Everyone() Audience { return Audience{} }

// Only is one player.
func Only(p Player) Audience { return Audience{relevancy.Audience{Kind: relevancy.ToPlayer, ID: p.ID}} }

// InGroup is the players with a components.Group.
func InGroup(number uint16) Audience {
	return Audience{relevancy.Audience{Kind: relevancy.ToGroup, Group: number}}
}

// Near is the players who would be sent an entity at a point.
func Near(point physics.Vec3) Audience {
	return Audience{relevancy.Audience{Kind: relevancy.ToNearby, Point: point}}
}

// Send raises an event from the server, at this tick.
func Send[T any](s *Server, to Audience, event T) {
	s.side.Events.Post(eventType[T](s.entities()), unsafe.Pointer(&event), to.to, events.Cause{})
}

// Event is an event as a client fires it.
type Event[T any] struct {
	Value T
	Tick  int64
	// Predicted is set if the player's own command raised it ahead of the server.
	Predicted bool
	// Withdrawn is set when a predicted event fires a second time, with the same Key, because it never happened.
	Withdrawn bool
	Key       uint64
}

// ClientScope is a [Client], or anything that embeds one, or a bot's [Senses]. A bot on a server hears no events.
type ClientScope interface{ client() *World }

func (c *Client[I]) client() *World { return c.World }
func (s *Senses) client() *World    { return s.World }

// Events visits the events of a type that fired in the client's last Advance. An event is there for that one frame only, so
// call it in every frame.
func Events[T any](scope ClientScope) iter.Seq[Event[T]] {
	return func(yield func(Event[T]) bool) { eachEvent(scope.client(), yield) } // small enough to inline, so it allocates nothing
}

// decoded is where an event is unpacked, as a variable of the loop's own would be allocated.
type decoded[T any] struct{ value T }

func eachEvent[T any](c *World, yield func(Event[T]) bool) {
	index := eventType[T](c.entities())
	if c.state().Client == nil {
		return
	}
	for _, shown := range c.state().Client.Events.Fired() {
		if shown.Type != index {
			continue
		}
		scratch := Local[decoded[T]](c)
		c.entities().Def.Events[index].Apply(unsafe.Pointer(&scratch.value), shown.Words)
		if !yield(Event[T]{Value: scratch.value, Tick: shown.Tick, Predicted: shown.Predicted, Withdrawn: shown.Withdrawn, Key: shown.Key}) {
			return
		}
	}
}

// DefineRequest registers a type of request, a struct with `net` tags and at most 96 values. Each one that a client makes
// with [Ask] runs on the server exactly once, in order, before the systems of the command that carries it. The handler runs
// in prediction too.
//
// A cheating client can send any request at any time, so the handler must check that the player may do what it asks.
func DefineRequest[T, I any](g *Game[I], handle func(c *Command[I], request T)) {
	g.registry.AddRequest(reflect.TypeFor[T]())
	compiled := g.registry.Requests[len(g.registry.Requests)-1]
	g.handlers = append(g.handlers, func(c *Command[I], words []int32) {
		var request T
		compiled.Apply(unsafe.Pointer(&request), words)
		handle(c, request)
	})
}

// Ask puts a request on a client's or a bot's next command. It fails if a field is out of its range, or if 32 requests are
// already waiting. The server runs at most 20 a second for each player, and holds the rest back.
func Ask[T any](scope ClientScope, request T) error {
	c := scope.client()
	index := world.IndexOf(c.entities().Def.Requests, reflect.TypeFor[T]())
	if index < 0 {
		panic(fmt.Sprintf("the request %T is not registered: call game.DefineRequest before the game starts", request))
	}
	compiled := c.entities().Def.Requests[index]
	words := make([]int32, len(compiled.Words))
	if err := compiled.Capture(unsafe.Pointer(&request), words); err != nil {
		return err
	}
	switch state := c.state(); {
	case state.Client != nil:
		return state.Client.Controls.Outbox().Ask(index, words)
	case state.Thinking != nil:
		return state.Thinking.Ask(index, words)
	default:
		return errNotThinking
	}
}

var errNotThinking = errors.New("a bot can ask only while it decides")
