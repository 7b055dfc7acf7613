// Package site is the public web server of a game's page. It serves that page and the way to join, and nothing else.
package site

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/page"
)

// maxFileBytes bounds each file of a page, as all are held in memory.
const maxFileBytes = 256 << 20

// policy lets the page run its own code and no other. The audio worklet is a blob, and WebTransport has another port.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' blob:; style-src 'self'; img-src data:; " +
	"connect-src 'self' https: ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Page is a built page, read once, so that no request names a path on the disk.
type Page map[string]file

type file struct {
	plain, packed []byte // packed is nil if the file is compressed already
	tag           string
}

// ReadPage reads the folder that cmd/hindsight-web has written.
func ReadPage(dir string) (Page, error) {
	p := Page{}
	for _, name := range page.Names() {
		data, err := readFile(filepath.Join(dir, name))
		if err != nil {
			return nil, fmt.Errorf("there is no page in %s (build it with hindsight-web, or name its folder with --web-dir): %w", dir, err)
		}
		f := file{plain: data, tag: fmt.Sprintf("%x", sha256.Sum256(data))[:32]}
		if name != page.Program {
			f.packed = page.Compress(data)
		}
		p[name] = f
	}
	return p, nil
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileBytes) {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".gz": "application/gzip",
}

func (p Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	f, found := p[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[filepath.Ext(name)])
	header.Set("Cache-Control", "no-cache") // so that a reload finds a new build
	header.Set("Vary", "Accept-Encoding")
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	// These two give the page a finer clock.
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Embedder-Policy", "require-corp")
	data, tag := f.plain, f.tag
	if f.packed != nil && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		data, tag = f.packed, tag+"-gzip"
	}
	header.Set("ETag", strconv.Quote(tag))
	r.Header.Del("Range") // no page asks for one, and many would cost more than the whole
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
