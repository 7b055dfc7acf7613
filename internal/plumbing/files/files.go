// Package files is the one way to read input of a bounded size, and to turn a person's file into text.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file of at most limitBytes.
func Read(path string, limitBytes int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadAll(file, limitBytes)
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return data, err
}

// ReadAll returns the rest of a reader, if that is at most limitBytes. A file that is too large is not read at all.
func ReadAll(r io.Reader, limitBytes int) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > int64(limitBytes) {
			return nil, tooLarge(limitBytes)
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(limitBytes)+1))
	if len(data) > limitBytes {
		return nil, tooLarge(limitBytes)
	}
	return data, err
}

func tooLarge(limitBytes int) error {
	switch {
	case limitBytes%(1<<20) == 0:
		return fmt.Errorf("larger than the limit of %d MiB", limitBytes>>20)
	case limitBytes%(1<<10) == 0:
		return fmt.Errorf("larger than the limit of %d KiB", limitBytes>>10)
	}
	return fmt.Errorf("larger than the limit of %d bytes", limitBytes)
}

// Converting a file twice leaves two returns before each line feed.
var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Text decodes by the byte order mark, if there is one, and ends every line with \n. Other bytes stay as they are.
func Text(data []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // these decoders replace, and never fail
	return lineEnds.Replace(text)
}

// ReadText is Read, then Text.
func ReadText(path string, limitBytes int) (string, error) {
	data, err := Read(path, limitBytes)
	return Text(data), err
}
