package files

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge"))
	if err != nil || file.Truncate(4<<30) != nil {
		t.Skip("no room for a sparse file")
	}
	defer file.Close()
	_, err = ReadAll(file, 1<<20)
	if read, _ := file.Seek(0, io.SeekCurrent); err == nil || read != 0 {
		t.Errorf("read %d bytes: %v", read, err)
	}
	if _, err := ReadAll(strings.NewReader("abc"), 2); err == nil {
		t.Error("a stream passed its limit")
	}
}

func TestText(t *testing.T) {
	for _, saved := range []string{"a\nb", "a\r\nb", "a\rb", "a\r\r\nb", "\ufeffa\nb", "\xff\xfea\x00\r\x00b\x00", "\xfe\xff\x00a\x00\n\x00b"} {
		if got := Text([]byte(saved)); got != "a\nb" {
			t.Errorf("%q became %q", saved, got)
		}
	}
	if got := Text([]byte("\ufeffcaf\xe9")); got != "caf\xe9" {
		t.Errorf("bytes that are not UTF-8 became %q", got)
	}
}
