package level

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/wire/control"
)

// MaxDownloadsBytes bounds the folder of downloaded maps. Those played longest ago go first.
const MaxDownloadsBytes = 512 << 20

const downloadSuffix = ".v1.deflate"

// Downloads keeps maps as they came from a server, whole or begun, by their hash. The reader checks that hash.
// A nil Downloads keeps nothing.
type Downloads struct {
	// Folder is "" in a browser, which keeps only the newest, until the page closes.
	Folder string

	newestName string
	newest     []byte
	unwritable bool
}

// downloadName is safe as a file's name whatever the server sent.
func downloadName(offer control.Level) string {
	return Digest(fmt.Appendf(nil, "%s %d", offer.SHA256, offer.PackedBytes)) + downloadSuffix
}

// Held returns as much of a download as there is. It is never nil.
func (d *Downloads) Held(offer control.Level) []byte {
	if d == nil {
		return []byte{}
	}
	d.unwritable = false
	if d.newestName == downloadName(offer) {
		return d.newest
	}
	if d.Folder == "" {
		return []byte{}
	}

	path := filepath.Join(d.Folder, downloadName(offer))
	data, err := files.Read(path, offer.PackedBytes)
	if err != nil {
		d.Discard(offer)
		data = []byte{}
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is evicted early
	d.evict(path, int64(offer.PackedBytes))
	return data
}

// Keep stores a download so far, whose last freshBytes are new. After one error it stores no more of that download.
func (d *Downloads) Keep(offer control.Level, sofar []byte, freshBytes int) error {
	if d == nil || d.unwritable {
		return nil
	}
	if d.Folder == "" {
		d.newestName = downloadName(offer)
		d.newest = sofar
		return nil
	}
	at := len(sofar) - freshBytes
	err := writeAt(filepath.Join(d.Folder, downloadName(offer)), sofar[at:], at)
	d.unwritable = err != nil
	return err
}

// writeAt lets two clients fetch one map at once, as they write the same bytes to the same places.
func writeAt(path string, data []byte, at int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, int64(at))
	return errors.Join(err, file.Close())
}

// Discard forgets a download that is damaged.
func (d *Downloads) Discard(offer control.Level) {
	if d == nil {
		return
	}
	d.newestName = ""
	d.newest = nil
	if d.Folder != "" {
		_ = os.Remove(filepath.Join(d.Folder, downloadName(offer))) // one that stays fails its hash again
	}
}

// evict deletes the oldest downloads, until one file, which it spares, has room to grow to a size.
func (d *Downloads) evict(spared string, sparedBytes int64) {
	const leastBytes = 256 << 10       // so that the number of files has a bound too
	entries, _ := os.ReadDir(d.Folder) // there is none before the first download
	var others []fs.FileInfo
	for _, entry := range entries {
		isOther := strings.HasSuffix(entry.Name(), downloadSuffix) && entry.Name() != filepath.Base(spared)
		if info, err := entry.Info(); err == nil && isOther {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	total := sparedBytes
	for _, info := range others {
		total += max(info.Size(), leastBytes)
		if total > MaxDownloadsBytes {
			_ = os.Remove(filepath.Join(d.Folder, info.Name())) // the next download tries again
		}
	}
}
