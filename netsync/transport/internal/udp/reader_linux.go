//go:build amd64 || arm64

package udp

import (
	"encoding/binary"
	"net"
	"os"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"github.com/hindsight/hindsight/internal/alarm"
)

const (
	maxBatch     = 8 // as many as quic-go asks for
	controlBytes = 256
	// The kernel charges about this for a queued packet, on top of its length.
	packetCostBytes = 1024
)

// reader is the state of the one goroutine that reads, and of the hold on it.
type reader struct {
	headers  [maxBatch]multiHeader
	buffers  [maxBatch]unix.Iovec
	names    [maxBatch]unix.RawSockaddrInet6
	controls [maxBatch][controlBytes]byte
	sleeper  alarm.Alarm
	armed    bool
	draining bool // the last batch was full, so more may be waiting

	hasDeadline atomic.Bool
	holdFrom    atomic.Int64
	holdUntil   atomic.Int64
	costBytes   atomic.Int64 // of what was read since the last call to Hold
	bufferBytes func() int64 // first asked for once quic-go has set it
	peers       peers
}

// multiHeader is the kernel's mmsghdr.
type multiHeader struct {
	unix.Msghdr
	received uint32
}

// Hold leaves packets in the kernel between two times, so that they are handled
// together. It declines when traffic since the last call would have filled half
// of the socket's buffer, or when their times of arrival would be lost.
func (s *Server) Hold(from, until time.Duration) {
	if s.costBytes.Swap(0) > s.bufferBytes()/2 || !s.stamped {
		until = 0
	}
	s.holdFrom.Store(int64(from))
	s.holdUntil.Store(int64(until))
}

// ReadBatch waits for packets and reads as many as it can in one system call.
func (s *Server) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	messages = messages[:min(len(messages), maxBatch)]
	for {
		// quic-go sets a deadline only to stop reading, even under a flood.
		if s.hasDeadline.Load() {
			return 0, os.ErrDeadlineExceeded
		}
		if !s.draining {
			if now, until := Now(), time.Duration(s.holdUntil.Load()); now < until && int64(now) >= s.holdFrom.Load() {
				s.sleeper.Sleep(until - now)
				s.peers.beginBatch()
			}
		}
		n, err := s.receive(messages)
		s.draining = n == len(messages)
		if n > 0 || err != nil {
			return n, err
		}
		if err := s.awaitPacket(); err != nil {
			return 0, err
		}
	}
}

func (s *Server) receive(messages []ipv4.Message) (int, error) {
	for i := range messages {
		buffer := messages[i].Buffers[0]
		s.buffers[i] = unix.Iovec{Base: &buffer[0], Len: uint64(len(buffer))}
		s.headers[i].Msghdr = unix.Msghdr{
			Name: (*byte)(unsafe.Pointer(&s.names[i])), Namelen: unix.SizeofSockaddrInet6,
			Iov: &s.buffers[i], Iovlen: 1,
			Control: &s.controls[i][0], Controllen: controlBytes,
		}
	}
	s.lifetime.RLock()
	defer s.lifetime.RUnlock()
	if s.closed {
		return 0, net.ErrClosed
	}
	count, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&s.headers)), uintptr(len(messages)), unix.MSG_DONTWAIT, 0, 0)
	switch errno {
	case 0:
	case unix.EAGAIN, unix.EINTR, unix.ENOMEM, unix.ENOBUFS:
		return 0, nil
	default:
		return 0, os.NewSyscallError("recvmmsg", errno)
	}
	wall := time.Now()
	now := wall.Sub(epoch)
	for i := range int(count) {
		message := &messages[i]
		stamp, control := cutTimestamp(s.controls[i][:s.headers[i].Controllen], wall)
		message.N = int(s.headers[i].received)
		message.NN = copy(message.OOB, control)
		// The stamp is on the wall clock, which can be stepped.
		waited := min(max(0, wall.Sub(stamp)), time.Second)
		message.Addr = s.peers.record(decodeAddress(&s.names[i]), now, waited, message.N)
		s.Received.add(message.N, 1)
		s.costBytes.Add(int64(message.N + packetCostBytes))
	}
	return int(count), nil
}

// cutTimestamp takes the time of arrival from the front of a packet's control
// messages, where the kernel puts it.
func cutTimestamp(control []byte, fallback time.Time) (stamp time.Time, rest []byte) {
	if len(control) < unix.SizeofCmsghdr {
		return fallback, control
	}
	header, body, rest, err := unix.ParseOneSocketControlMessage(control)
	if err != nil || header.Level != unix.SOL_SOCKET || header.Type != unix.SCM_TIMESTAMPNS || len(body) < 16 {
		return fallback, control
	}
	return time.Unix(int64(binary.NativeEndian.Uint64(body)), int64(binary.NativeEndian.Uint64(body[8:]))), rest
}
