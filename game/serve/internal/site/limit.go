package site

import (
	"net"
	"net/netip"
	"sync"

	"github.com/hindsight/hindsight/game/serve/internal/access"
)

// limited is a listener that closes the connections beyond its limits. An address is an IPv4 one, or an IPv6 /64.
type limited struct {
	net.Listener
	most, mostEach int

	mutex sync.Mutex
	total int
	open  map[netip.Prefix]int
}

// counted is a connection that gives its place back.
type counted struct {
	*net.TCPConn
	release func()
}

func (c *counted) Close() error {
	c.release()
	return c.TCPConn.Close()
}

func (l *limited) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		address := access.Household(access.Addr(conn.RemoteAddr().String()))
		if l.take(address) {
			return &counted{conn.(*net.TCPConn), sync.OnceFunc(func() { l.release(address) })}, nil
		}
		_ = conn.Close()
	}
}

func (l *limited) take(address netip.Prefix) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.total >= l.most || l.open[address] >= l.mostEach {
		return false
	}
	l.total++
	l.open[address]++
	return true
}

func (l *limited) release(address netip.Prefix) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.total--
	l.open[address]--
	if l.open[address] == 0 {
		delete(l.open, address)
	}
}
