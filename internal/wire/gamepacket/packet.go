// Package gamepacket is the format and the logic of the datagrams that go beside QUIC, on its socket and under keys
// from its handshake. It reads no clock and no socket.
//
// A packet of version 1 is a header, which is authenticated, then a sealed body and a 16-byte tag:
//
//	2 bits    zero, which no QUIC packet starts with
//	2 bits    the kind
//	12 bits   the low bits of the counter
//	16 bits   towards a server, the connection's number; a client's socket has only one
//	48 bits   in a probe, the rest of the counter
//	body      a report, unless the kind is plain; then the datagram, unless it is a probe
package gamepacket

import (
	"encoding/binary"
	"time"
)

// ExporterLabel names the version. Ends that differ in it open none of each other's packets, and so stay on QUIC.
const ExporterLabel = "EXPORTER-hindsight game packets 1"

// The kinds of packet.
const (
	plain = iota
	reporting
	probe
)

const (
	counterBits  = 12
	leadBytes    = 2
	numberBytes  = 2
	counterBytes = 6
	tagBytes     = 16

	// DownOverheadBytes and UpOverheadBytes are what a packet adds to a datagram, from a server and to one.
	DownOverheadBytes = leadBytes + tagBytes
	UpOverheadBytes   = DownOverheadBytes + numberBytes
	// MaxOverheadBytes is the most that a packet of any kind adds.
	MaxOverheadBytes = UpOverheadBytes + counterBytes + reportBytes

	// QUIC's own keep-alive is a packet a second, and sometimes the answer to the peer's.
	keepAliveBytesPerSecond = 40
)

// DownOverheadPerSecond is the UDP payload that a server sends a client each second beyond the game's own bytes:
// headers, tags, reports and QUIC's keep-alive.
func DownOverheadPerSecond(datagramsPerSecond float64) float64 {
	return DownOverheadBytes*datagramsPerSecond + reportBytes*float64(time.Second)/float64(reportInterval) + keepAliveBytesPerSecond
}

// Is tells a game packet from a QUIC one.
func Is(packet []byte) bool { return len(packet) > 0 && packet[0]>>6 == 0 }

// Number is the connection that a packet to a server claims to be of, or zero.
func Number(packet []byte) uint16 {
	if len(packet) < UpOverheadBytes {
		return 0
	}
	return binary.BigEndian.Uint16(packet[leadBytes:])
}

type header struct {
	kind    int
	counter uint64
}

// appendTo writes no number if that is zero.
func (h header) appendTo(packet []byte, number uint16) []byte {
	packet = binary.BigEndian.AppendUint16(packet, uint16(h.kind<<counterBits)|uint16(h.counter%(1<<counterBits)))
	if number != 0 {
		packet = binary.BigEndian.AppendUint16(packet, number)
	}
	if h.kind == probe {
		packet = binary.BigEndian.AppendUint16(packet, uint16(h.counter>>(counterBits+32)))
		packet = binary.BigEndian.AppendUint32(packet, uint32(h.counter>>counterBits))
	}
	return packet
}

// readHeader widens a short counter to the first value, from oldest on, that ends in those bits.
func readHeader(packet []byte, numbered bool, oldest uint64) (h header, bytes int, ok bool) {
	bytes = leadBytes
	if numbered {
		bytes += numberBytes
	}
	if len(packet) < bytes+tagBytes {
		return h, 0, false
	}

	lead := uint64(binary.BigEndian.Uint16(packet))
	h = header{kind: int(lead >> counterBits), counter: oldest + (lead-oldest)%(1<<counterBits)}
	if h.kind == probe {
		high := uint64(binary.BigEndian.Uint16(packet[bytes:]))<<32 | uint64(binary.BigEndian.Uint32(packet[bytes+2:]))
		h.counter = high<<counterBits | lead%(1<<counterBits)
		bytes += counterBytes
	}

	leastBytes := bytes + tagBytes
	if h.kind != plain {
		leastBytes += reportBytes
	}
	return h, bytes, h.kind <= probe && len(packet) >= leastBytes
}

// report tells a sender what has arrived. Both counts are modulo 65,536.
type report struct {
	newest, arrived uint16
	heldMillis      uint8 // since the newest arrived
}

const (
	reportBytes = 5
	heldTooLong = 255
)

func (r report) appendTo(body []byte) []byte {
	body = binary.BigEndian.AppendUint16(body, r.newest)
	body = binary.BigEndian.AppendUint16(body, r.arrived)
	return append(body, r.heldMillis)
}

func readReport(body []byte) report {
	return report{binary.BigEndian.Uint16(body), binary.BigEndian.Uint16(body[2:]), body[4]}
}
