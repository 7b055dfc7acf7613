package quic

import (
	"time"

	quicgo "github.com/quic-go/quic-go"
)

// quic-go adds an acknowledgement to a packet only if that holds stream data, and otherwise sends every second one
// in a packet of its own. So a server writes one byte on a second stream, the carrier, with each of its sends. That
// saves a third of its packets.

var carrierByte = []byte{0}

const carrierReadInterval = time.Second

// carry makes the next packet take the pending acknowledgement along. It never blocks.
func carry(carrier *quicgo.SendStream) {
	if carrier != nil {
		_ = carrier.TryWriteAll(carrierByte) // if the peer does not read it, acknowledgements go alone
	}
}

// drainCarrier reads seldom, and throws the bytes away.
func (s *session) drainCarrier() {
	carrier, err := s.quic.AcceptUniStream(s.quic.Context())
	for waste := make([]byte, 4096); err == nil; {
		select {
		case <-s.quic.Context().Done():
			return
		case <-time.After(carrierReadInterval):
			_, err = carrier.Read(waste)
		}
	}
}
