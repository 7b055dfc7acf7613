package serve

import (
	"net"
	"testing"
)

func TestTheJoinStringPrefersTheLANToTheSharedSpace(t *testing.T) {
	var addresses []net.Addr
	for _, better := range []string{"2001:db8::1", "100.101.1.2", "192.168.1.5", "203.0.113.9"} {
		addresses = append(addresses, &net.IPNet{IP: net.ParseIP(better)})
		if ownAddress(addresses) != better {
			t.Errorf("%s lost to %s", better, ownAddress(addresses))
		}
	}
}
