//go:build amd64 || arm64

package udp

import (
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"github.com/hindsight/hindsight/internal/plumbing/alarm"
	"github.com/hindsight/hindsight/internal/wire/gamepacket"
)

const (
	maxBatch       = 64
	maxPacketBytes = 1500
	// Collect stops at this many batches, or QUIC packets, so that a flood cannot stall a tick.
	maxCollected, maxWaiting = 128, 256
	controlBytes             = 256
	// The kernel charges about this for a queued packet, on top of its length.
	packetCostBytes = 1024
)

// reader is the state of the one goroutine that reads for QUIC, and of the hold on it.
type reader struct {
	sleeper alarm.Alarm
	armed   bool

	mutex        sync.Mutex // guards this group, which Collect uses too
	asleep       bool       // in a hold
	draining     bool       // the last batch was full, so more may be waiting
	headers      [maxBatch]multiHeader
	buffers      [maxBatch]unix.Iovec
	names        [maxBatch]unix.RawSockaddrInet6
	controls     [maxBatch][controlBytes]byte
	packets      [maxBatch][maxPacketBytes]byte
	waiting      []waitingPacket // for QUIC, from nextWaiting on
	nextWaiting  int
	waitingBytes []byte

	hasDeadline atomic.Bool
	holdFrom    atomic.Int64
	holdUntil   atomic.Int64
	costBytes   atomic.Int64 // of what was read since the last call to Hold
	bufferBytes func() int64 // first asked for once quic-go has set it
	peers       peers
}

// waitingPacket has its bytes, and then its control messages, in reader.waitingBytes.
type waitingPacket struct {
	from                netip.AddrPort
	at                  time.Duration
	start, control, end int
}

// multiHeader is the kernel's mmsghdr.
type multiHeader struct {
	unix.Msghdr
	bytes uint32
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

// Collect reads what a hold has kept back, on the caller's goroutine. Game packets are delivered now, and QUIC's when
// the hold ends.
func (s *Server) Collect() {
	s.reader.mutex.Lock()
	defer s.reader.mutex.Unlock()
	for n := 0; s.asleep && n < maxCollected && len(s.waiting) < maxWaiting; n++ {
		if count, _ := s.receive(); count < maxBatch { // ReadBatch will meet any error too
			return
		}
	}
}

// ReadBatch waits for QUIC packets, and delivers the game packets that come meanwhile.
func (s *Server) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	s.reader.mutex.Lock()
	defer s.reader.mutex.Unlock()
	for idle := false; len(s.waiting) == 0; {
		// quic-go sets a deadline only to stop reading, even under a flood.
		if s.hasDeadline.Load() {
			return 0, os.ErrDeadlineExceeded
		}

		if err := s.pause(idle); err != nil {
			return 0, err
		}
		count, err := s.receive()
		if err != nil {
			return 0, err
		}
		s.draining = count == maxBatch
		idle = count < maxBatch
	}
	return s.handOver(messages), nil
}

// pause sleeps out a hold, or else waits for a packet if the socket is empty. It lets go of the mutex meanwhile.
func (s *Server) pause(idle bool) error {
	now := Now()
	until := time.Duration(s.holdUntil.Load())
	held := !s.draining && now < until && int64(now) >= s.holdFrom.Load()
	s.asleep = held
	s.reader.mutex.Unlock()
	defer func() {
		s.reader.mutex.Lock()
		s.asleep = false
	}()
	if held {
		s.sleeper.Sleep(until - now)
		s.peers.beginBatch()
	} else if idle {
		return s.awaitPacket()
	}
	return nil
}

func (s *Server) handOver(messages []ipv4.Message) int {
	now := Now()
	count := min(len(messages), len(s.waiting)-s.nextWaiting)
	for i, p := range s.waiting[s.nextWaiting:][:count] {
		message := &messages[i]
		message.N = copy(message.Buffers[0], s.waitingBytes[p.start:p.control])
		message.NN = copy(message.OOB, s.waitingBytes[p.control:p.end])
		message.Addr = s.peers.record(p.from, now, now-p.at, message.N)
	}

	s.nextWaiting += count
	if s.nextWaiting == len(s.waiting) {
		s.waiting = s.waiting[:0]
		s.waitingBytes = s.waitingBytes[:0]
		s.nextWaiting = 0
	}
	return count
}

// receive reads as many packets as it can in one system call, and sorts them.
func (s *Server) receive() (int, error) {
	count, err := s.read()
	wall := time.Now()
	bytes := 0

	for i := range count {
		packet := s.packets[i][:s.headers[i].bytes]
		stamp, control := cutTimestamp(s.controls[i][:s.headers[i].Controllen], wall)
		// The stamp is on the wall clock, which can be stepped.
		at := wall.Sub(epoch) - min(max(0, wall.Sub(stamp)), time.Second)
		bytes += len(packet)
		if gamepacket.Is(packet) {
			s.game(at, packet)
			continue
		}

		start := len(s.waitingBytes)
		s.waitingBytes = append(append(s.waitingBytes, packet...), control...)
		s.waiting = append(s.waiting, waitingPacket{
			from:    decodeAddress(&s.names[i]),
			at:      at,
			start:   start,
			control: start + len(packet),
			end:     len(s.waitingBytes),
		})
	}

	s.Received.add(bytes, count)
	s.costBytes.Add(int64(bytes + count*packetCostBytes))
	return count, err
}

func (s *Server) read() (int, error) {
	for i := range s.headers {
		s.buffers[i] = unix.Iovec{Base: &s.packets[i][0], Len: maxPacketBytes}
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

	count, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG,
		uintptr(s.fd), uintptr(unsafe.Pointer(&s.headers)), maxBatch, unix.MSG_DONTWAIT, 0, 0)
	switch errno {
	case 0:
		return int(count), nil
	case unix.EAGAIN, unix.EINTR, unix.ENOMEM, unix.ENOBUFS:
		return 0, nil
	}
	return 0, os.NewSyscallError("recvmmsg", errno)
}

// cutTimestamp takes the time of arrival from the front of a packet's control
// messages, where the kernel puts it.
func cutTimestamp(control []byte, fallback time.Time) (stamp time.Time, rest []byte) {
	if len(control) < unix.SizeofCmsghdr {
		return fallback, control
	}

	const timespecBytes = 16
	header, body, rest, err := unix.ParseOneSocketControlMessage(control)
	isStamp := header.Level == unix.SOL_SOCKET && header.Type == unix.SCM_TIMESTAMPNS
	if err != nil || !isStamp || len(body) < timespecBytes {
		return fallback, control
	}
	return time.Unix(int64(binary.NativeEndian.Uint64(body)), int64(binary.NativeEndian.Uint64(body[8:]))), rest
}
