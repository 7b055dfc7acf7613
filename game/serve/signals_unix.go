//go:build unix

package serve

import (
	"os"
	"os/signal"
	"syscall"
)

// watchSignals drains on SIGUSR1 and rereads the ban list on SIGHUP, until the function that it returns is called.
func (h *host) watchSignals() (stop func()) {
	// Neither a log reader that quits nor running in a shell's background may stop the match.
	signal.Ignore(syscall.SIGPIPE, syscall.SIGTTIN)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGHUP)
	go func() {
		for received := range signals {
			if received == syscall.SIGUSR1 {
				h.drain()
			} else if err := h.reloadBans(); err != nil {
				h.log.Error("the bans in force are unchanged", "error", err)
			}
		}
	}()
	return func() {
		signal.Ignore(syscall.SIGUSR1, syscall.SIGHUP)
		signal.Stop(signals)
		close(signals)
	}
}
