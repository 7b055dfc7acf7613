package admission_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/admission"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// door is a gate on virtual time.
type door struct {
	*admission.Gate
	world   *world.World
	network *memory.Network
	hello   control.Hello
}

func newDoor() door {
	s := bare.Server(server.Config{})
	network := memory.NewNetwork()
	hello := control.Hello{Protocol: control.Protocol, Game: s.World.Def.Name, Types: s.World.Def.Hashes()}
	return door{admission.NewGate(s.World, s.Roster, nil, &link.Clock{}, network), s.World, network, hello}
}

func (d door) sayHello(t *testing.T) *memory.Conn {
	conn := d.network.Dial(transport.Link{})
	if err := conn.SendMessage(control.Encode(control.KindHello, d.hello)); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestAHelloDoesNotWaitBehindSilentConnections(t *testing.T) {
	d := newDoor()
	for range 800 {
		d.network.Dial(transport.Link{})
	}
	d.hello.Query = true
	conn := d.sayHello(t)
	d.Admit()
	if _, answered := conn.ReceiveMessage(); !answered {
		t.Error("the hello was not answered in its first tick")
	}
}

func TestVerificationsUnderWayAreBounded(t *testing.T) {
	const hellos, most = 300, 256
	d := newDoor()
	backend, answer := context.WithCancelCause(t.Context())
	started := 0
	d.Policy.Verify = func(*control.Hello, string) context.Context {
		started++
		return backend
	}
	for range hellos {
		d.sayHello(t)
	}
	d.Admit()
	if started != most {
		t.Errorf("%d verifications are under way", started)
	}

	answer(&transport.Closed{Reason: transport.ReasonRefused})
	for range hellos {
		d.Admit()
	}
	if started != hellos || d.Waiting() != 0 {
		t.Errorf("%d hellos were verified, and %d wait", started, d.Waiting())
	}
}

// stallBackend fills the gate with verifications that last until release is called, and then refuse.
func (d door) stallBackend(t *testing.T) (release func()) {
	const most = 256
	backend, answer := context.WithCancelCause(t.Context())
	d.Policy.Verify = func(*control.Hello, string) context.Context { return backend }
	for range most {
		d.sayHello(t)
	}
	d.Admit()
	return func() { answer(&transport.Closed{Reason: transport.ReasonRefused}) }
}

func TestAStalledBackendHoldsUpOnlyHellos(t *testing.T) {
	d := newDoor()
	d.stallBackend(t)
	silent := d.network.Dial(transport.Link{})
	d.hello.Query = true
	query := d.sayHello(t)
	d.Admit()
	if _, answered := query.ReceiveMessage(); !answered {
		t.Error("the query was not answered")
	}

	d.world.SetTick(d.world.Tick() + d.world.Ticks(10*time.Second))
	d.Admit()
	if !closedFor(silent, transport.ReasonTimeout) {
		t.Errorf("a silent connection has %v after 10 s", silent.Err())
	}
}

func TestABanHoldsForAHelloThatWasWaiting(t *testing.T) {
	d := newDoor()
	release := d.stallBackend(t)
	conn := d.sayHello(t)
	d.Admit()

	d.Policy.Admit = func(*control.Hello, string) *transport.Closed {
		return &transport.Closed{Reason: transport.ReasonBanned}
	}
	release()
	for d.Waiting() > 0 {
		d.Admit()
	}
	if !closedFor(conn, transport.ReasonBanned) {
		t.Errorf("the hello has %v", conn.Err())
	}
}

func closedFor(conn *memory.Conn, reason transport.Reason) bool {
	closed, ok := errors.AsType[*transport.Closed](conn.Err())
	return ok && closed.Reason == reason
}
