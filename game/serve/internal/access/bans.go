package access

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	atomicfile "github.com/natefinch/atomic"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/netsync"
)

const (
	maxBans         = 10_000
	maxBanFileBytes = 8 << 20
)

// Ban keeps a range of addresses out.
type Ban struct {
	Range  netip.Prefix
	Until  time.Time // zero is for ever
	Reason string
}

func (b Ban) expired(now time.Time) bool { return !b.Until.IsZero() && !now.Before(b.Until) }

// Terms is what a banned player is told.
func (b Ban) Terms() string {
	if b.Until.IsZero() {
		return b.Reason
	}
	until := "until " + b.Until.UTC().Format(time.DateTime) + " UTC"
	if b.Reason == "" {
		return until
	}
	return b.Reason + ", " + until
}

// Bans is a ban list and its file. It is safe for concurrent use, and reading it never waits for the disk.
type Bans struct {
	path    string
	writing sync.Mutex
	list    atomic.Pointer[[]Ban]
}

// OpenBans reads bans.toml in a folder. No file is no bans; a damaged one is an error, and is never replaced.
func OpenBans(dir string) (*Bans, error) {
	b := &Bans{path: filepath.Join(dir, "bans.toml")}
	return b, b.Reload()
}

// Reload takes up changes that were made to the file. After an error the list is as it was.
func (b *Bans) Reload() error {
	b.writing.Lock()
	defer b.writing.Unlock()
	list, err := b.read()
	if err == nil {
		b.list.Store(&list)
	}
	return err
}

func (b *Bans) read() ([]Ban, error) {
	text, err := files.ReadText(b.path, maxBanFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the ban list: %w", err)
	}
	list, err := decodeBans([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("cannot use the ban list %s: %w", b.path, err)
	}
	return list, nil
}

// Find returns the ban that keeps an address out.
func (b *Bans) Find(ip netip.Addr, now time.Time) (Ban, bool) {
	for _, ban := range *b.list.Load() {
		if ban.Range.Contains(ip) && !ban.expired(now) {
			return ban, true
		}
	}
	return Ban{}, false
}

// List returns the bans in force, oldest first.
func (b *Bans) List(now time.Time) []Ban {
	return slices.DeleteFunc(slices.Clone(*b.list.Load()), func(ban Ban) bool { return ban.expired(now) })
}

// Add saves a ban, in place of any other of the same range. After an error nothing has changed.
func (b *Bans) Add(ban Ban, now time.Time) error {
	ban.Reason = netsync.NewText(ban.Reason).String()
	ban.Until = ban.Until.UTC().Truncate(time.Second)
	return b.change(now, func(list []Ban) ([]Ban, error) {
		list = without(list, ban.Range)
		if len(list) >= maxBans {
			return nil, fmt.Errorf("the ban list holds at most %d: lift some, or ban a range", maxBans)
		}
		return append(list, ban), nil
	})
}

// Remove lifts the ban of exactly this range.
func (b *Bans) Remove(banned netip.Prefix, now time.Time) error {
	return b.change(now, func(list []Ban) ([]Ban, error) {
		if rest := without(list, banned); len(rest) < len(list) {
			return rest, nil
		}
		return nil, fmt.Errorf("there is no ban of exactly %v: bans lists them", banned)
	})
}

func without(list []Ban, banned netip.Prefix) []Ban {
	return slices.DeleteFunc(list, func(ban Ban) bool { return ban.Range == banned })
}

// change starts from the file, so that edits by hand or by another server are kept.
func (b *Bans) change(now time.Time, edit func([]Ban) ([]Ban, error)) error {
	b.writing.Lock()
	defer b.writing.Unlock()

	list, err := b.read()
	if err != nil {
		return err
	}
	list, err = edit(slices.DeleteFunc(list, func(ban Ban) bool { return ban.expired(now) }))
	if err != nil {
		return err
	}

	if err := os.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
		return fmt.Errorf("cannot save the ban list: %w", err)
	}
	if err := atomicfile.WriteFile(b.path, bytes.NewReader(encodeBans(list))); err != nil {
		return fmt.Errorf("cannot save the ban list: %w", err)
	}
	b.list.Store(&list)
	return nil
}
