package admission_test

import (
	"context"
	"testing"

	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/admission"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// door is a gate on virtual time.
type door struct {
	*admission.Gate
	network *memory.Network
	hello   control.Hello
}

func newDoor() door {
	s := bare.Server(server.Config{})
	network := memory.NewNetwork()
	hello := control.Hello{Protocol: control.Protocol, Game: s.World.Def.Name, Types: s.World.Def.Hashes()}
	return door{admission.NewGate(s.World, s.Roster, nil, &link.Clock{}, network), network, hello}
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
