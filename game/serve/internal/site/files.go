// Package site is the public web server of a game's page. It serves that page and the way to join, and nothing else.
package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/hindsight/hindsight/internal/host/page"
)

// maxFileBytes bounds each file of a page, as all are held in memory.
const maxFileBytes = 256 << 20

// policy lets the page run its own code and no other. The audio worklet is a blob, and WebTransport has another port.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' blob:; style-src 'self'; img-src data:; " +
	"connect-src 'self' https: ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Page is a built page, read once, so that no request names a path on the disk.
type Page map[string]file

// file is one file in each encoding that it has, the smallest first.
type file struct {
	forms []form
	bytes int // unpacked
}

type form struct {
	encoding, tag string
	data          []byte
}

func formOf(encoding string, data []byte) form {
	return form{encoding, fmt.Sprintf(`"%.16x"`, sha256.Sum256(data)), data}
}

// ReadPage reads the folder that cmd/hindsight-web has written.
func ReadPage(dir string) (Page, error) {
	p := Page{}
	packed := map[string][]byte{}
	for _, name := range page.Names() {
		data, err := readFile(filepath.Join(dir, name))
		if err != nil {
			return nil, fmt.Errorf("there is no page in %s (build it with hindsight-web, or name its folder with --web-dir): %w", dir, err)
		}
		if len(data) == 0 {
			return nil, fmt.Errorf("%s in %s is empty: build the page again", name, dir)
		}
		if name == page.ProgramGzip || name == page.ProgramBrotli {
			packed[name] = data
		} else {
			p[name] = file{[]form{formOf("gzip", page.Gzip(data)), formOf("", data)}, len(data)}
		}
	}

	program, err := programOf(packed[page.ProgramGzip], packed[page.ProgramBrotli])
	if err != nil {
		return nil, fmt.Errorf("the page in %s must be built or copied again: %w", dir, err)
	}
	p["game.wasm"] = program
	return p, nil
}

// programOf unpacks both forms of the program, to be sure that they are whole and of the same build.
func programOf(gzipped, brotlied []byte) (file, error) {
	var fromGzip digest
	unzipper, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err == nil {
		fromGzip, err = digestOf(unzipper)
	}
	if err != nil {
		return file{}, fmt.Errorf("%s is damaged: %w", page.ProgramGzip, err)
	}

	fromBrotli, err := digestOf(brotli.NewReader(bytes.NewReader(brotlied)))
	if err != nil {
		return file{}, fmt.Errorf("%s is damaged: %w", page.ProgramBrotli, err)
	}
	if fromBrotli != fromGzip {
		return file{}, fmt.Errorf("%s does not hold the same program as %s", page.ProgramBrotli, page.ProgramGzip)
	}
	return file{[]form{formOf("br", brotlied), formOf("gzip", gzipped)}, int(fromGzip.bytes)}, nil
}

// digest tells one program from another.
type digest struct {
	bytes    int64
	checksum uint32
}

func digestOf(unpacked io.Reader) (digest, error) {
	checksum := crc32.NewIEEE()
	length, err := io.Copy(checksum, io.LimitReader(unpacked, maxFileBytes+1))
	if err == nil && (length == 0 || length > maxFileBytes) {
		err = fmt.Errorf("it unpacks to nothing, or to more than %d MiB", maxFileBytes>>20)
	}
	return digest{length, checksum.Sum32()}, err
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileBytes) {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".wasm": "application/wasm",
}

func (p Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	f, found := p[name]
	if !found {
		http.NotFound(w, r)
		return
	}

	accepted := r.Header.Get("Accept-Encoding")
	best := slices.IndexFunc(f.forms, func(f form) bool { return strings.Contains(accepted, f.encoding) })
	if best < 0 {
		http.Error(w, "this file is sent only as gzip or br", http.StatusNotAcceptable)
		return
	}
	sent := f.forms[best]

	header := w.Header()
	header.Set("Content-Type", contentTypes[filepath.Ext(name)])
	header.Set("Cache-Control", "no-cache") // so that a reload finds a new build
	header.Set("Vary", "Accept-Encoding")
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	// These two give the page a finer clock.
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Embedder-Policy", "require-corp")
	if sent.encoding != "" {
		header.Set("Content-Encoding", sent.encoding)
	}
	header.Set("Unpacked-Length", strconv.Itoa(f.bytes)) // for the progress bar
	header.Set("ETag", sent.tag)

	r.Header.Del("Range") // the page asks for no ranges, and a request for many would cost more than the whole file
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(sent.data))
}
