package site

import (
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

// maxUnsentBytes is how much may wait in the kernel before a write blocks. The kernel may round it up by 64 KiB.
const maxUnsentBytes = 16 << 10

// limitUnsent bounds what the kernel holds for a peer that does not read. Unlike a small send buffer, it leaves the
// bytes in flight alone, so a distant player's download is not slowed.
func limitUnsent(conn *net.TCPConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var refused error
	err = raw.Control(func(fd uintptr) {
		refused = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, maxUnsentBytes)
	})
	return errors.Join(err, refused)
}
