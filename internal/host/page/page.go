// Package page is the web page of any game: the files around its WebAssembly, and the build that joins them.
package page

import (
	"bytes"
	"compress/gzip"
	"context"
	"embed"
	"fmt"
	"io"
	"io/fs"

	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/andybalholm/brotli"
)

//go:embed files
var files embed.FS

// The files that a build adds. The program is there twice: brotli is smaller, but browsers take it only from a secure
// link, and a static host would not offer it.
const (
	ProgramGzip   = "game.wasm.gz"
	ProgramBrotli = "game.wasm.br"
	loader        = "wasm_exec.js"
)

// Names lists every file of a built page.
func Names() []string {
	names := []string{ProgramGzip, ProgramBrotli, loader}
	entries, _ := files.ReadDir("files") // it is embedded
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Build compiles a main package with the go command, and writes its page to a folder. Other files there are left alone.
func Build(ctx context.Context, pkg, dir string) error {
	work, err := os.MkdirTemp("", "hindsight-web")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	wasm := filepath.Join(work, "game.wasm")
	if _, err := goTool(ctx, "build", "-trimpath", "-ldflags=-s -w", "-o", wasm, "--", pkg); err != nil {
		return fmt.Errorf("%s does not build for the browser: %w", pkg, err)
	}
	program, err := os.ReadFile(wasm)
	if err != nil || !bytes.HasPrefix(program, []byte("\x00asm")) {
		return fmt.Errorf("%s is no program: name the main package that calls window.Main", pkg)
	}

	root, err := goTool(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}

	for _, name := range Names() {
		var data []byte
		switch name {
		case ProgramGzip:
			data = Gzip(program)
		case ProgramBrotli:
			data = pack(program, func(to io.Writer) io.WriteCloser {
				return brotli.NewWriterOptions(to, brotli.WriterOptions{Quality: 7, LGWin: 24})
			})
		case loader:
			data, err = os.ReadFile(filepath.Join(root, "lib", "wasm", loader))
		default:
			data, err = fs.ReadFile(files, "files/"+name)
		}
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Gzip compresses in the way that every browser takes on every kind of link.
func Gzip(data []byte) []byte {
	return pack(data, func(to io.Writer) io.WriteCloser { return gzip.NewWriter(to) })
}

func pack(data []byte, packer func(io.Writer) io.WriteCloser) []byte {
	var packed bytes.Buffer
	w := packer(&packed)
	_, _ = w.Write(data) // a Buffer cannot fail
	_ = w.Close()
	return packed.Bytes()
}

func goTool(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
