package level

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/wire/control"
)

func TestDownloadsStayWithinTheirSize(t *testing.T) {
	d := &Downloads{Folder: t.TempDir()}
	var paths []string
	for i := range 5 {
		offer := control.Level{SHA256: fmt.Sprint("../", i), PackedBytes: MaxDownloadsBytes / 4}
		paths = append(paths, filepath.Join(d.Folder, downloadName(offer)))
		d.Held(offer)
		err := errors.Join(d.Keep(offer, []byte{1}, 1), os.Truncate(paths[i], int64(offer.PackedBytes)), os.Chtimes(paths[i], time.Time{}, time.Unix(int64(1+i), 0)))
		if err != nil {
			t.Fatal(err)
		}
	}
	for i, path := range paths {
		if _, err := os.Stat(path); (err == nil) != (i > 0) {
			t.Errorf("download %d: %v", i, err)
		}
	}
}
