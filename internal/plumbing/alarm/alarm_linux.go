package alarm

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// kernel is a timerfd in Go's poller.
type kernel struct {
	file       *os.File
	conn       syscall.RawConn
	onReadable func(fd uintptr) bool
	setting    unix.ItimerSpec
	until      time.Time
	armed      bool
}

// New returns an alarm, which must be closed.
func New() Alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return newPortable()
	}
	a := &kernel{file: os.NewFile(uintptr(fd), "timer")}
	a.conn, err = a.file.SyscallConn()
	if err != nil || a.file.SetReadDeadline(time.Time{}) != nil { // it is not in the poller
		a.Close()
		return newPortable()
	}
	a.onReadable = a.armOrCheck
	return a
}

func (a *kernel) Sleep(d time.Duration) bool {
	a.setting.Value = unix.NsecToTimespec(int64(max(d, 1))) // zero would disarm the timer
	a.until = time.Now().Add(d)
	a.armed = false
	return a.conn.Read(a.onReadable) == nil
}

// armOrCheck sets the timer on its first call, and then reports whether it has run out. Setting it also clears
// the last expiry, and cannot block, so the scheduler need not hear of it.
func (a *kernel) armOrCheck(fd uintptr) bool {
	if !a.armed {
		a.armed = true
		_, _, errno := unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&a.setting)), 0, 0, 0)
		return errno != 0
	}
	return !time.Now().Before(a.until)
}

func (a *kernel) Close() { _ = a.file.Close() }
