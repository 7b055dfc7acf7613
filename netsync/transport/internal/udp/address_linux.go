//go:build amd64 || arm64

package udp

import (
	"math/bits"
	"net"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An IPv6 socket address has room for an IPv4 one, with the port in the same
// place. Both processors are little-endian. A zone is an interface's number.

func encodeAddress(name *unix.RawSockaddrInet6, address *net.UDPAddr, isIPv6 bool) (bytes uint32) {
	ip, _ := netip.AddrFromSlice(address.IP)
	name.Port = bits.ReverseBytes16(uint16(address.Port))
	if !isIPv6 {
		name.Family = unix.AF_INET
		(*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr = ip.As4()
		return unix.SizeofSockaddrInet4
	}
	name.Family = unix.AF_INET6
	name.Addr = ip.As16()
	if address.Zone != "" {
		zone, _ := strconv.ParseUint(address.Zone, 10, 32)
		name.Scope_id = uint32(zone)
	}
	return unix.SizeofSockaddrInet6
}

func decodeAddress(name *unix.RawSockaddrInet6) netip.AddrPort {
	port := bits.ReverseBytes16(name.Port)
	if name.Family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr), port)
	}
	ip := netip.AddrFrom16(name.Addr).Unmap()
	if name.Scope_id != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(name.Scope_id), 10))
	}
	return netip.AddrPortFrom(ip, port)
}
