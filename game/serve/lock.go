package serve

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockState keeps a second server out of the state folder, as each would see only its own bans.
func (h *host) lockState() error {
	folder := h.settings.StateDir
	lock := flock.New(filepath.Join(folder, "lock"))
	_ = os.MkdirAll(folder, 0o700) // if it is still missing, the lock says so
	locked, err := lock.TryLock()
	switch {
	case err != nil: // a folder that cannot be written has no bans to lose
		h.log.Warn("the state folder cannot be locked", "error", err)
	case !locked:
		inUse := fmt.Errorf("another server is using the state folder %s: give each its own --state-dir", folder)
		return h.settings.BlameLine("state-dir", inUse)
	}
	h.closers = append(h.closers, func() { _ = lock.Close() })
	return nil
}
