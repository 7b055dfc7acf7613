package quic

import (
	"encoding/binary"
	"time"

	quicgo "github.com/quic-go/quic-go"
)

// quic-go adds an acknowledgement to a packet only if that holds stream data, and otherwise sends every second one
// in a packet of its own. So a server writes one byte on a second stream, the ack stream, with each of its sends. That
// saves a third of its packets while datagrams go by QUIC. The ack stream starts with the number of the lane.

var ackStreamByte = []byte{0}

const ackStreamReadInterval = time.Second

// openAckStream returns nil if the peer allows none.
func (s *session) openAckStream() *quicgo.SendStream {
	ackStream, err := s.quic.OpenUniStream()
	if err != nil {
		return nil
	}
	_ = ackStream.TryWriteAll(binary.BigEndian.AppendUint16(nil, s.number)) // without it, datagrams stay on QUIC
	return ackStream
}

// piggybackAck makes the next packet take the pending acknowledgement along. It never blocks.
func piggybackAck(ackStream *quicgo.SendStream) {
	if ackStream != nil {
		_ = ackStream.TryWriteAll(ackStreamByte) // if the peer does not read it, acknowledgements go alone
	}
}

// drainAckStream takes the number. After that it reads seldom, and throws the bytes away.
func (s *session) drainAckStream() {
	ackStream, err := s.quic.AcceptUniStream(s.quic.Context())
	var number uint16
	if err == nil && binary.Read(ackStream, binary.BigEndian, &number) == nil {
		s.joinLane(number)
	}

	const wasteBytes = 4096
	for waste := make([]byte, wasteBytes); err == nil; {
		select {
		case <-s.quic.Context().Done():
			return
		case <-time.After(ackStreamReadInterval):
			_, err = ackStream.Read(waste)
		}
	}
}
