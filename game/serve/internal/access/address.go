// Package access decides who may join a server: its ban list and its password.
package access

import (
	"fmt"
	"net/netip"
)

// Addr returns the IP of a connection's HOST:PORT, or the zero Addr.
func Addr(hostPort string) netip.Addr {
	address, _ := netip.ParseAddrPort(hostPort)
	return address.Addr().Unmap().WithZone("")
}

// Household returns what one subscriber is given: an IPv4 address or an IPv6 /64.
func Household(ip netip.Addr) netip.Prefix {
	return netip.PrefixFrom(ip, min(ip.BitLen(), 64)).Masked()
}

// ParseRange reads an address, which stands for its household, or a range such as 192.0.2.0/24.
func ParseRange(text string) (netip.Prefix, error) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return Household(ip.Unmap().WithZone("")), nil
	}
	if ip := Addr(text); ip.IsValid() {
		return Household(ip), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil || prefix.Addr().Is4In6() {
		return netip.Prefix{}, fmt.Errorf("%.60q is not an address such as 192.0.2.7 or a range such as 192.0.2.0/24", text)
	}
	return prefix.Masked(), nil
}
