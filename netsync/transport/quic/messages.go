package quic

import (
	"errors"
	"io"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/frame"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

const (
	maxMessages     = 1024
	maxBacklogBytes = 256 << 10
)

// SendMessage implements [transport.Conn].
func (s *connQueues) SendMessage(p []byte) error {
	if err := s.Err(); err != nil {
		return err
	}
	if len(p) > transport.MaxMessageBytes {
		return transport.ErrTooLarge
	}
	if !s.messagesOut.offer(p, maxMessages, maxBacklogBytes) {
		return transport.ErrBacklog
	}
	s.messagesOut.wake()
	return nil
}

// ReceiveMessage implements [transport.Conn].
func (s *connQueues) ReceiveMessage() (p []byte, ok bool) {
	packet, ok := s.messagesIn.take()
	if ok {
		s.messagesIn.wake()
	}
	return packet.Data, ok
}

func (s *connQueues) readMessages(stream io.Reader) {
	var err error
	var kind byte
	var body []byte
	for {
		kind, body, err = frame.Read(stream, body)
		if err != nil {
			if brokeStream(err) {
				s.Close(transport.ReasonProtocol, "the message stream broke: "+err.Error())
			}
			return
		}
		switch kind {
		case frame.Close:
			s.end(frame.Closed(body))
			close(s.peerClosed)
			return
		case frame.Datagram:
			s.datagramsIn.displace(udp.Now(), body, maxDatagramsIn)
		default:
			// While the game is behind, this stops reading, which holds the peer back.
			for !s.messagesIn.offer(body, maxMessages, maxBacklogBytes) {
				if !s.messagesIn.wait(s.closing) {
					break
				}
			}
		}
	}
}

// brokeStream tells a peer's misuse of a stream from the connection's end.
func brokeStream(err error) bool {
	_, reset := errors.AsType[*quicgo.StreamError](err)
	return reset || errors.Is(err, frame.ErrBad) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (s *connQueues) writeMessages(stream io.Writer) {
	var frames []byte
	for open := true; open; {
		open = s.messagesOut.wait(s.closing)
		frames = frames[:0]
		for len(frames) < maxBacklogBytes+maxMessages*frame.HeaderBytes {
			packet, ok := s.messagesOut.take()
			if !ok {
				break
			}
			frames = frame.Append(frames, frame.Message, packet.Data)
		}
		if closed := s.closed.Load(); !open && !closed.Remote {
			frames = frame.AppendClose(frames, closed)
		}
		if _, err := stream.Write(frames); err != nil {
			if brokeStream(err) {
				s.Close(transport.ReasonProtocol, "the message stream was stopped")
			}
			return
		}
	}
}
