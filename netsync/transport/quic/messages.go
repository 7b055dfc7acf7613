package quic

import (
	"errors"
	"io"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	maxMessages     = 1024
	maxBacklogBytes = 256 << 10
)

// SendMessage implements [transport.Conn].
func (s *session) SendMessage(p []byte) error {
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
func (s *session) ReceiveMessage() (p []byte, ok bool) {
	packet, ok := s.messagesIn.take()
	if ok {
		s.messagesIn.wake()
	}
	return packet.Data, ok
}

func (s *session) readMessages(stream *quicgo.ReceiveStream) {
	var err error
	var kind byte
	var body []byte
	for {
		if kind, body, err = readFrame(stream, body); err != nil {
			if brokeStream(err) {
				s.Close(transport.ReasonProtocol, "the message stream broke: "+err.Error())
			}
			return
		}
		if kind == frameClose {
			s.end(&transport.Closed{Reason: transport.Reason(body[0]), Text: string(body[1:]), Remote: true})
			close(s.peerClosed)
			return
		}
		for !s.messagesIn.offer(body, maxMessages, maxBacklogBytes) && s.messagesIn.wait(s.closing) {
		}
	}
}

// brokeStream tells a peer's misuse of a stream from the connection's end.
func brokeStream(err error) bool {
	_, reset := errors.AsType[*quicgo.StreamError](err)
	return reset || errors.Is(err, errBadFrame) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (s *session) writeMessages(stream *quicgo.SendStream) {
	var frames []byte
	for open := true; open; {
		open = s.messagesOut.wait(s.closing)
		frames = frames[:0]
		for len(frames) < maxBacklogBytes+maxMessages*frameHeaderBytes {
			packet, ok := s.messagesOut.take()
			if !ok {
				break
			}
			frames = appendFrame(frames, frameMessage, packet.Data)
		}
		if closed := s.closed.Load(); !open && !closed.Remote {
			frames = appendFrame(frames, frameClose, append([]byte{byte(closed.Reason)}, closed.Text...))
		}
		if _, err := stream.Write(frames); err != nil {
			if brokeStream(err) {
				s.Close(transport.ReasonProtocol, "the message stream was stopped")
			}
			return
		}
	}
}
