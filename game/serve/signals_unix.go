//go:build unix

package serve

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// watchSignals drains on SIGUSR1 and reloads on SIGHUP, until the function that it returns is called.
func (h *host) watchSignals() (stop func()) {
	// Neither a log reader that quits nor running in a shell's background may stop the match.
	signal.Ignore(syscall.SIGPIPE, syscall.SIGTTIN)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGHUP)
	go func() {
		for received := range signals {
			if received == syscall.SIGUSR1 {
				h.drain()
			} else {
				h.reload()
			}
		}
	}()
	return func() {
		signal.Ignore(syscall.SIGUSR1, syscall.SIGHUP)
		signal.Stop(signals)
		close(signals)
	}
}

// reload rereads the files that say who may join. A file with a mistake in it changes nothing.
func (h *host) reload() {
	if err := h.reloadBans(); err != nil {
		h.log.Error("the bans in force are unchanged", "error", err)
	}
	if err := h.reloadPassword(); err != nil {
		h.log.Error("the password in force is unchanged", "error", err)
	}
}

// reloadPassword leaves a password from the console in force, unless the file's has changed.
func (h *host) reloadPassword() error {
	password, changed, err := h.settings.RereadPassword()
	if err != nil || !changed {
		return err
	}
	apply := func() error {
		h.settings.Password = password
		h.log.Info("setting changed", "setting", "password", "value", h.settings.Show("password"))
		return nil
	}
	for { // the signal is not sent again, so this outlasts a stall
		if err := h.do(apply); !errors.Is(err, errStalled) {
			return err
		}
	}
}
