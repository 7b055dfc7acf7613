//go:build amd64 || arm64

package udp

import (
	"net"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// writer gathers game packets, to send many in one system call.
type writer struct {
	mutex     sync.Mutex
	gathering bool
	filling   *outBatch
	spare     []*outBatch // as many as have been sent at once
}

type outBatch struct {
	count, usedBytes int
	headers          [maxBatch]multiHeader
	buffers          [maxBatch]unix.Iovec
	names            [maxBatch]unix.RawSockaddrInet6
	bytes            [maxBatch * maxPacketBytes]byte
}

// Gather keeps what Send is given until Flush, or until there is a full batch.
func (s *Server) Gather() {
	s.writer.mutex.Lock()
	defer s.writer.mutex.Unlock()
	s.gathering = true
}

// Flush sends what has been gathered, and ends the gathering.
func (s *Server) Flush() {
	s.writer.mutex.Lock()
	batch := s.filling
	s.gathering = false
	s.filling = nil
	s.writer.mutex.Unlock()
	if batch != nil {
		s.sendBatch(batch)
	}
}

// Send sends a copy of a game packet, with a control message from Source, which must not change.
func (s *Server) Send(p, source []byte, to *net.UDPAddr) {
	if ready := s.gather(p, source, to); ready != nil {
		s.sendBatch(ready)
	}
}

func (s *Server) gather(p, source []byte, to *net.UDPAddr) (ready *outBatch) {
	s.writer.mutex.Lock()
	defer s.writer.mutex.Unlock()
	if last := len(s.spare) - 1; s.filling == nil && last >= 0 {
		s.filling = s.spare[last]
		s.spare = s.spare[:last]
	} else if s.filling == nil {
		s.filling = &outBatch{}
	}

	b := s.filling
	i := s.filling.count
	bytes := copy(b.bytes[b.usedBytes:][:maxPacketBytes], p)
	b.buffers[i] = unix.Iovec{Base: &b.bytes[b.usedBytes], Len: uint64(bytes)}
	b.names[i] = unix.RawSockaddrInet6{}
	b.headers[i].Msghdr = unix.Msghdr{
		Name: (*byte)(unsafe.Pointer(&b.names[i])), Namelen: encodeAddress(&b.names[i], to, s.isIPv6),
		Iov: &b.buffers[i], Iovlen: 1,
		Control: unsafe.SliceData(source), Controllen: uint64(len(source)),
	}

	b.usedBytes += bytes
	b.count++
	if s.gathering && b.count < maxBatch {
		return nil
	}
	s.filling = nil
	return b
}

// sendBatch drops each packet that the kernel refuses, and goes on with the rest.
func (s *Server) sendBatch(b *outBatch) {
	s.lifetime.RLock()
	for next := 0; next < b.count && !s.closed; {
		// The call cannot block, so the scheduler need not hear of it.
		count, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG,
			uintptr(s.fd), uintptr(unsafe.Pointer(&b.headers[next])), uintptr(b.count-next), unix.MSG_DONTWAIT, 0, 0)
		if errno != 0 {
			next++
			continue
		}

		bytes := 0
		for _, sent := range b.headers[next:][:count] {
			bytes += int(sent.bytes)
		}
		s.Sent.add(bytes, int(count))
		next += int(count)
	}
	s.lifetime.RUnlock()

	b.count = 0
	b.usedBytes = 0
	s.writer.mutex.Lock()
	defer s.writer.mutex.Unlock()
	s.spare = append(s.spare, b)
}
