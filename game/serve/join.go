package serve

import (
	"cmp"
	"net"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/game/serve/internal/access"
)

// joinString returns HOST:PORT#FINGERPRINT.
func joinString(advertise string, bound *net.UDPAddr, fingerprint string) string {
	host, port := publicHost(advertise, bound.IP)
	return net.JoinHostPort(host, cmp.Or(port, strconv.Itoa(bound.Port))) + "#" + fingerprint
}

// publicHost returns the host to give to players, and the port if one is advertised.
func publicHost(advertise string, bound net.IP) (host, port string) {
	host, port, err := net.SplitHostPort(advertise)
	if err != nil {
		host = strings.Trim(advertise, "[]")
	}
	if host == "" && bound.IsUnspecified() {
		addresses, _ := net.InterfaceAddrs() // without them, loopback is all that is known
		host = ownAddress(addresses)
	}
	return cmp.Or(host, bound.String()), port
}

// sharedSpace is that of carriers' NAT and of private overlay networks.
var sharedSpace = net.IPNet{IP: net.IP{100, 64, 0, 0}, Mask: net.CIDRMask(10, 32)}

// ownAddress guesses how others reach this machine: by IPv4 before IPv6, and then by a public address, the LAN's, or
// one in the shared space.
func ownAddress(addresses []net.Addr) string {
	best := "127.0.0.1"
	bestRank := 0
	for _, address := range addresses {
		network, ok := address.(*net.IPNet)
		if !ok || !network.IP.IsGlobalUnicast() {
			continue
		}
		if rank := addressRank(network.IP); rank > bestRank {
			best = network.IP.String()
			bestRank = rank
		}
	}
	return best
}

// addressRank is higher for an address that players are more likely to reach.
func addressRank(ip net.IP) int {
	const shared, private, public = 1, 2, 3
	rank := public
	if ip.IsPrivate() {
		rank = private
	} else if sharedSpace.Contains(ip) {
		rank = shared
	}

	if ip.To4() != nil {
		rank += public // so that any IPv4 address beats any IPv6 one
	}
	return rank
}

func isLoopback(hostPort string) bool {
	return strings.HasPrefix(hostPort, "localhost:") || access.Addr(hostPort).IsLoopback()
}
