package udp

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// Server is a listening socket, with the methods that quic-go looks for.
type Server struct {
	socket
	Sent, Received Traffic
	packetBytes    int
	game           Receiver
}

// Listen opens a socket whose packets are at most packetBytes long. A longer
// write is several packets, which the kernel splits.
func Listen(address string, packetBytes int, game Receiver) (*Server, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, explainListen(err)
	}
	s := &Server{packetBytes: packetBytes, game: game}
	if err := s.open(conn.(*net.UDPConn)); err != nil {
		return nil, err
	}
	return s, nil
}

type listenError struct {
	message string
	cause   error
}

func (e listenError) Error() string { return e.message }
func (e listenError) Unwrap() error { return e.cause }

func explainListen(err error) error {
	const (
		windowsDenied       = syscall.Errno(10013)
		windowsAddressInUse = syscall.Errno(10048)
		windowsNoAddress    = syscall.Errno(10049)
	)
	switch {
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, windowsAddressInUse):
		return listenError{"the UDP port is already in use; stop the other server or choose another port", err}
	case errors.Is(err, syscall.EADDRNOTAVAIL), errors.Is(err, windowsNoAddress):
		return listenError{"this machine has no such address; leave the host out to listen on all of them", err}
	case errors.Is(err, windowsDenied):
		return listenError{"Windows has reserved the port, or another program holds it; choose another", err}
	case errors.Is(err, os.ErrPermission):
		return listenError{"permission denied; choose a port above 1023", err}
	}
	if e, ok := errors.AsType[*net.OpError](err); ok {
		return e.Err
	}
	return err
}

// sent counts a write. A failure is a lost packet, since quic-go would end the
// connection on it, unless it tells quic-go to stop sending several at once.
func (s *Server) sent(bytes int, err error) (int, error) {
	if err == nil {
		s.Sent.add(bytes, (bytes+s.packetBytes-1)/s.packetBytes)
	} else if errors.Is(err, syscall.EIO) || errors.Is(err, net.ErrClosed) {
		return 0, err
	}
	return bytes, nil
}
