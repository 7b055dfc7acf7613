package quic_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

func Example() {
	identity, err := quic.NewIdentity() // a real server keeps one, with LoadIdentity
	if err != nil {
		log.Fatal(err)
	}
	listener, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{Identity: identity})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	client, err := quic.Dial(context.Background(), listener.Addr().String(), quic.DialConfig{Fingerprint: identity.Fingerprint()})
	if err != nil {
		log.Fatal(err)
	}
	for client.Err() == nil { // the server's ticks
		if conn, ok := listener.Accept(); ok {
			conn.Close(transport.ReasonFull, "16 of 16 players")
		}
		listener.ExpectTick(time.Second / 60)
		time.Sleep(time.Second / 60)
	}
	<-client.Done()
	fmt.Println(client.Err())
	// Output: the server is full: 16 of 16 players
}
