package site

import (
	"log/slog"
	"net"
	"runtime"
	"testing"
	"time"
)

func TestLittleIsHeldForAPeerThatDoesNotRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows takes a whole write, whatever its size")
	}
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer tcp.Close()
	peer, err := net.Dial("tcp", tcp.Addr().String())
	check(t, err)
	defer peer.Close()
	conn, err := newLimited(tcp, Config{MaxConnections: 1, MaxPerAddress: 1, Log: slog.Default()}).Accept()
	check(t, err)
	defer conn.Close()

	// What is written includes the peer's own receive buffer.
	const mostBytes = 512 << 10
	check(t, conn.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
	written, _ := conn.Write(make([]byte, 16*mostBytes))
	t.Log(written, "bytes were written")
	if written > mostBytes {
		t.Error("that is too many")
	}
}
