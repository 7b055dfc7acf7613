//go:build amd64 || arm64

package udp

import (
	"errors"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hindsight/hindsight/internal/plumbing/alarm"
)

// socket is kept out of Go's poller, which wakes a thread for every packet that
// comes or goes, even while no goroutine is waiting for one. The poller watches
// a private epoll instead, which is armed only when the reader wants waking.
type socket struct {
	local *net.UDPAddr
	file  *os.File

	lifetime sync.RWMutex // keeps the descriptors valid during a system call
	closed   bool
	fd       int
	epollFD  int
	isIPv6   bool
	stamped  bool // the kernel says when each packet arrived

	epoll      *os.File
	epollConn  syscall.RawConn
	onReadable func(fd uintptr) bool

	reader
	writer
}

func (s *Server) open(conn *net.UDPConn) (err error) {
	defer conn.Close()
	s.local = conn.LocalAddr().(*net.UDPAddr)
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}

	var dupErr error
	err = raw.Control(func(fd uintptr) { s.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	err = errors.Join(err, dupErr)
	if err != nil {
		return err
	}

	s.sleeper = alarm.New()
	s.bufferBytes = sync.OnceValue(func() int64 {
		bytes, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF) // zero turns holding off
		return int64(max(bytes, 0))
	})

	// os.NewFile gives the poller only descriptors that do not block.
	blockErr := unix.SetNonblock(s.fd, false)
	s.file = os.NewFile(uintptr(s.fd), "udp")
	name, nameErr := unix.Getsockname(s.fd)
	_, s.isIPv6 = name.(*unix.SockaddrInet6)
	s.stamped = unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) == nil // emulators may lack it
	err = errors.Join(blockErr, nameErr, s.openEpoll())
	if err != nil {
		_ = s.Close()
	}
	return err
}

func (s *Server) openEpoll() (err error) {
	s.epollFD, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	blockErr := unix.SetNonblock(s.epollFD, true)
	s.epoll = os.NewFile(uintptr(s.epollFD), "epoll")
	s.epollConn, err = s.epoll.SyscallConn()
	s.onReadable = s.readyOrArmed
	return errors.Join(blockErr, err, unix.EpollCtl(s.epollFD, unix.EPOLL_CTL_ADD, s.fd, &unix.EpollEvent{Events: unix.EPOLLONESHOT}))
}

// awaitPacket returns when the socket may be readable, or at the read deadline.
func (s *Server) awaitPacket() error {
	s.armed = false
	return s.epollConn.Read(s.onReadable)
}

// readyOrArmed arms the epoll on its first call. On the next, it takes the event,
// which disarms the epoll.
func (s *Server) readyOrArmed(uintptr) bool {
	s.lifetime.RLock()
	defer s.lifetime.RUnlock()
	if s.closed {
		return true
	}
	events := [1]unix.EpollEvent{{Events: unix.EPOLLIN | unix.EPOLLONESHOT}}
	if !s.armed {
		s.armed = true
		return unix.EpollCtl(s.epollFD, unix.EPOLL_CTL_MOD, s.fd, &events[0]) != nil
	}
	_, _, _ = unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(s.epollFD), uintptr(unsafe.Pointer(&events)), 1, 0, 0, 0)
	return true
}

// Close frees the port.
func (s *Server) Close() error {
	s.lifetime.Lock()
	s.closed = true
	s.lifetime.Unlock()
	s.sleeper.Close()
	_ = s.epoll.Close()
	return s.file.Close()
}

// LocalAddr implements net.PacketConn.
func (s *Server) LocalAddr() net.Addr { return s.local }

// SyscallConn lets quic-go set socket options.
func (s *Server) SyscallConn() (syscall.RawConn, error) { return s.file.SyscallConn() }

// SetReadBuffer asks for a receive buffer.
func (s *Server) SetReadBuffer(bytes int) error {
	return unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF, bytes)
}

// SetWriteBuffer asks for a send buffer.
func (s *Server) SetWriteBuffer(bytes int) error {
	return unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_SNDBUF, bytes)
}

// SetDeadline applies to reads, since writes never wait.
func (s *Server) SetDeadline(t time.Time) error { return s.SetReadDeadline(t) }

// SetReadDeadline implements net.PacketConn.
func (s *Server) SetReadDeadline(t time.Time) error {
	s.hasDeadline.Store(!t.IsZero())
	return s.epoll.SetReadDeadline(t)
}

// SetWriteDeadline does nothing, since writes never wait.
func (*Server) SetWriteDeadline(time.Time) error { return nil }

// ReadFrom is not supported: quic-go uses ReadBatch.
func (*Server) ReadFrom([]byte) (int, net.Addr, error) { return 0, nil, errors.ErrUnsupported }

// ReadMsgUDP is not supported: quic-go uses ReadBatch.
func (*Server) ReadMsgUDP(_, _ []byte) (n, controlBytes, flags int, from *net.UDPAddr, err error) {
	return 0, 0, 0, nil, errors.ErrUnsupported
}

// WriteTo implements net.PacketConn.
func (s *Server) WriteTo(p []byte, to net.Addr) (int, error) {
	n, _, err := s.WriteMsgUDP(p, nil, to.(*net.UDPAddr))
	return n, err
}

// WriteMsgUDP sends a packet, or drops it if the kernel has no room.
func (s *Server) WriteMsgUDP(p, control []byte, to *net.UDPAddr) (n, controlBytes int, err error) {
	var name unix.RawSockaddrInet6
	data := unix.Iovec{Base: unsafe.SliceData(p), Len: uint64(len(p))}
	header := unix.Msghdr{
		Name: (*byte)(unsafe.Pointer(&name)), Namelen: encodeAddress(&name, to, s.isIPv6),
		Iov: &data, Iovlen: 1,
		Control: unsafe.SliceData(control), Controllen: uint64(len(control)),
	}

	s.lifetime.RLock()
	defer s.lifetime.RUnlock()
	if s.closed {
		return 0, 0, net.ErrClosed
	}
	// The call cannot block, so the scheduler need not hear of it.
	_, _, errno := unix.RawSyscall(unix.SYS_SENDMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&header)), unix.MSG_DONTWAIT)
	if errno != 0 {
		err = os.NewSyscallError("sendmsg", errno)
	}
	n, err = s.sent(len(p), err)
	return n, len(control), err
}
