package udp

import (
	"net"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// Receiver takes each game packet, which QUIC then never sees, and its time of arrival. It may change the bytes, and
// must not keep them.
type Receiver func(at time.Duration, packet []byte)

// Source returns the control message that sends from one of the machine's addresses. A socket that listens on all
// of them must answer from the one that was dialled.
func Source(ip net.IP) []byte {
	switch {
	case len(ip) == 0 || ip.IsUnspecified():
		return nil
	case ip.To4() != nil:
		return (&ipv4.ControlMessage{Src: ip}).Marshal()
	}
	return (&ipv6.ControlMessage{Src: ip}).Marshal()
}
