package site

import (
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/hindsight/hindsight/game/serve/internal/access"
)

const (
	// warningInterval is the least time between two log lines about refused connections.
	warningInterval = 30 * time.Second
	// fallbackBufferBytes bounds what is unsent and what is on its way together, where only that can be limited.
	fallbackBufferBytes = 128 << 10
)

// Stats is a site's open TCP connections, and its totals since it started.
type Stats struct {
	Connections                              int
	Accepted, RefusedFull, RefusedPerAddress int64
}

// limited is a listener that closes the connections beyond its limits. An address is an IPv4 one, or an IPv6 /64.
type limited struct {
	net.Listener
	most, mostEach int
	log            *slog.Logger
	warnings       rate.Sometimes

	mutex sync.Mutex
	stats Stats
	open  map[netip.Prefix]int
}

func newLimited(tcp net.Listener, c Config) *limited {
	return &limited{
		Listener: tcp,
		most:     c.MaxConnections,
		mostEach: c.MaxPerAddress,
		log:      c.Log,
		warnings: rate.Sometimes{Interval: warningInterval},
		open:     map[netip.Prefix]int{},
	}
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
		if exceeded := l.take(address); exceeded != "" {
			l.warnings.Do(func() {
				l.log.Warn("the page is refusing connections", "limit", exceeded, "address", address.String())
			})
			_ = conn.Close()
			continue
		}

		tcp := conn.(*net.TCPConn)
		if limitUnsent(tcp) != nil {
			_ = tcp.SetWriteBuffer(fallbackBufferBytes) // if that fails too, the page is still served
		}
		return &counted{tcp, sync.OnceFunc(func() { l.release(address) })}, nil
	}
}

// take gives an address a place, or names the setting whose limit has been reached.
func (l *limited) take(address netip.Prefix) (exceeded string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.open[address] >= l.mostEach {
		l.stats.RefusedPerAddress++
		return "max-per-address"
	}
	if l.stats.Connections >= l.most {
		l.stats.RefusedFull++
		return "max-connections"
	}
	l.stats.Accepted++
	l.stats.Connections++
	l.open[address]++
	return ""
}

func (l *limited) release(address netip.Prefix) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stats.Connections--
	l.open[address]--
	if l.open[address] == 0 {
		delete(l.open, address)
	}
}
