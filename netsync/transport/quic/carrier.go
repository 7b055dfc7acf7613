package quic

import (
	"encoding/binary"
	"time"

	quicgo "github.com/quic-go/quic-go"
)

// quic-go adds an acknowledgement to a packet only if that holds stream data, and otherwise sends every second one
// in a packet of its own. So a server writes one byte on a second stream, the carrier, with each of its sends. That
// saves a third of its packets while datagrams go by QUIC. The carrier starts with the number of the lane.

var carrierByte = []byte{0}

const carrierReadInterval = time.Second

// openCarrier returns nil if the peer allows none.
func (s *session) openCarrier() *quicgo.SendStream {
	carrier, err := s.quic.OpenUniStream()
	if err != nil {
		return nil
	}
	_ = carrier.TryWriteAll(binary.BigEndian.AppendUint16(nil, s.number)) // without it, datagrams stay on QUIC
	return carrier
}

// carry makes the next packet take the pending acknowledgement along. It never blocks.
func carry(carrier *quicgo.SendStream) {
	if carrier != nil {
		_ = carrier.TryWriteAll(carrierByte) // if the peer does not read it, acknowledgements go alone
	}
}

// drainCarrier takes the number. After that it reads seldom, and throws the bytes away.
func (s *session) drainCarrier() {
	carrier, err := s.quic.AcceptUniStream(s.quic.Context())
	var number uint16
	if err == nil && binary.Read(carrier, binary.BigEndian, &number) == nil {
		s.joinLane(number)
	}
	for waste := make([]byte, 4096); err == nil; {
		select {
		case <-s.quic.Context().Done():
			return
		case <-time.After(carrierReadInterval):
			_, err = carrier.Read(waste)
		}
	}
}
